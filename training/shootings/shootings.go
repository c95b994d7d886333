// Package shootings reads the local news of SemEval-2018 task 5, with the Gun Violence Archive's record of each
// article's incident. A record can be later than the article, and so can tell what the text does not.
package shootings

import (
	"strings"
	"time"

	"factmill/document"
	"factmill/training/corpus"
)

// The splits. Dev is for scoring only.
const (
	Train = "train"
	Dev   = "dev"
)

// Article is one report. Date is the day of its publication.
type Article struct {
	ID, Date, URL, Title, Text string
	Gold                       Record
}

// Record is the archive's. Incident is shared by the articles on one shooting.
type Record struct {
	Incident, Date, State, Town string
	Killed, Injured             int
}

// Towns returns the names that the record gives its town. "Dayton (Trotwood)" has two, and "Rock (county)" is Rock County.
func (r Record) Towns() []string {
	town, part, found := strings.Cut(strings.TrimSuffix(r.Town, ")"), " (")
	switch {
	case !found:
		return []string{town}
	case part == "county":
		return []string{town + " County"}
	}
	return []string{town, part}
}

// Read returns a split from the corpora in dir.
func Read(dir, split string) ([]Article, error) {
	return corpus.ReadJSON[Article](dir, "shootings/"+split+".jsonl.gz", corpus.JSONLines)
}

// Document returns the article as a source would send it.
func (a Article) Document() *document.Document {
	published, _ := time.Parse(time.DateOnly, a.Date) // zero for an undated article
	return &document.Document{ID: a.ID, URL: a.URL, Published: published, Title: a.Title, Body: a.Text}
}
