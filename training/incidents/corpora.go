// Package incidents trains and scores the stage that finds a document's incidents.
package incidents

import (
	"strings"

	"factmill/document"
	"factmill/training/labels"
	"factmill/training/shootings"
)

// Analyse takes documents through every stage before the one that finds incidents.
type Analyse func(docs []*document.Document) error

// A few articles on each shooting teach more than many on the few that made national news.
const (
	articlesPerShooting = 1
	mostArticles        = 1400
)

// DistantArticles returns the part of the shootings corpus that training reads.
func DistantArticles(dir string) (chosen []shootings.Article, err error) {
	articles, err := shootings.Read(dir, shootings.Train)
	taken := map[string]int{}
	for _, a := range articles {
		if taken[a.Gold.Incident]++; taken[a.Gold.Incident] <= articlesPerShooting && len(chosen) < mostArticles {
			chosen = append(chosen, a)
		}
	}
	return chosen, err
}

// Raw returns the labelled part of a text as a source would send it.
func Raw(d labels.Document) *document.Document {
	t := d.Text
	return &document.Document{ID: t.Key(), URL: t.URL, Published: t.Published, Title: t.Title, Body: strings.TrimPrefix(t.Body[:d.End], t.Title)}
}
