package files

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/net/html/charset"
)

var feedStart = regexp.MustCompile(`(?s)^(<\?.*?\?>\s*|<!--.*?-->\s*)*<(rss|feed|rdf:RDF)[\s>]`)

// feedItem is an RSS item or an Atom entry.
type feedItem struct {
	Elements []struct {
		XMLName xml.Name
		Href    string `xml:"href,attr"`
		Rel     string `xml:"rel,attr"`
		Type    string `xml:"type,attr"`
		Name    string `xml:"name"`
		Text    string `xml:",chardata"`
		Markup  string `xml:",innerxml"`
	} `xml:",any"`
}

// readFeed makes a JSON record of each item in an RSS or Atom file.
func readFeed(in io.Reader, emit emitter) error {
	limited := &io.LimitedReader{R: in, N: maxPageBytes}
	decoder := xml.NewDecoder(limited)
	decoder.Entity, decoder.CharsetReader = xml.HTMLEntity, charset.NewReaderLabel
	for {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok && (start.Name.Local == "item" || start.Name.Local == "entry") {
			line, _ := decoder.InputPos()
			var item feedItem
			if err = decoder.DecodeElement(&item, &start); err == nil {
				if value, err := objectJSON(item.fields()); !emit(line, value, err) {
					return nil
				}
			}
		}
		switch {
		case err != nil && limited.N == 0:
			return fmt.Errorf("the feed is over the limit of %d MiB, and the rest was not read: split it", maxPageBytes>>20)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("the rest of the feed was not read: %w", err)
		}
	}
}

func (item feedItem) fields() map[string]string {
	const mediaRSS = "http://search.yahoo.com/mrss/"
	fields := map[string]string{}
	for _, element := range item.Elements {
		name, value := element.XMLName.Local, cmp.Or(element.Href, element.Name, element.Text)
		switch {
		case element.XMLName.Space == mediaRSS, element.Rel != "" && element.Rel != "alternate":
			continue
		case element.Type == "xhtml":
			value = element.Markup
		case name == "encoded":
			name = "content:encoded"
		}
		fields[name] = cmp.Or(fields[name], value)
	}
	return fields
}
