// Package geoparsing scores the places that the pipeline finds against corpora of
// toponyms with coordinates: LGL, GeoWebNews and GeoVirus.
package geoparsing

import (
	"cmp"
	"compress/gzip"
	"encoding/xml"
	"fmt"
	"os"
	"strings"

	"factmill/document"
)

// Article is a text as its source gave it, with its labelled toponyms.
type Article struct {
	URL, Text string
	Toponyms  []Toponym
}

// Toponym is a name with its true point.
type Toponym struct {
	Name string
	// Occurrence counts the earlier ones of Name in the text. Unlike an offset, it outlasts cleaning.
	Occurrence int
	Lat, Lon   float64
	// Class is GeoNames' feature class, "P" for a town, where the corpus gives it.
	Class string
}

// Document returns the article as a source would hand it over.
func (a Article) Document(id string) *document.Document {
	return &document.Document{ID: id, URL: a.URL, Body: a.Text}
}

// xmlToponym has the elements of all three corpora.
type xmlToponym struct {
	Start     int     `xml:"start"`
	Phrase    string  `xml:"phrase"`
	Extracted string  `xml:"extractedName"`
	Name      string  `xml:"name"`
	Class     string  `xml:"gaztag>fclass"`
	TagLat    float64 `xml:"gaztag>lat"`
	TagLon    float64 `xml:"gaztag>lon"`
	Latitude  float64 `xml:"latitude"`
	Longitude float64 `xml:"longitude"`
	Lat       float64 `xml:"lat"`
	Lon       float64 `xml:"lon"`
}

type xmlArticle struct {
	URL       string       `xml:"url"`
	Link      string       `xml:"link"`
	Text      string       `xml:"text"`
	Toponyms  []xmlToponym `xml:"toponyms>toponym"`
	Locations []xmlToponym `xml:"locations>location"`
}

// Read reads a gzipped corpus. It leaves out the toponyms that have no point.
func Read(path string) ([]Article, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var corpus struct {
		Articles []xmlArticle `xml:"article"`
	}
	if err := xml.NewDecoder(unpacked).Decode(&corpus); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	articles := make([]Article, len(corpus.Articles))
	for i, a := range corpus.Articles {
		articles[i] = a.article()
	}
	return articles, nil
}

func (a xmlArticle) article() Article {
	article, letters := Article{URL: cmp.Or(a.URL, a.Link), Text: a.Text}, []rune(a.Text)
	for _, t := range append(a.Toponyms, a.Locations...) {
		name := cmp.Or(t.Phrase, t.Extracted, t.Name)
		lat, lon := cmp.Or(t.TagLat, t.Latitude, t.Lat), cmp.Or(t.TagLon, t.Longitude, t.Lon)
		if name == "" || lat == 0 && lon == 0 {
			continue
		}
		before := string(letters[:min(max(t.Start, 0), len(letters))])
		article.Toponyms = append(article.Toponyms, Toponym{name, strings.Count(before, name), lat, lon, t.Class})
	}
	return article
}
