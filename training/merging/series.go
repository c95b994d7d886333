package merging

import (
	_ "embed" // for the labels
	"encoding/json"
	"fmt"
	"strings"

	"factmill/document"
	"factmill/incidents"
	"factmill/training/labels"
)

//go:embed series.jsonl
var seriesFile string

// article is one of a few on a running story. Its labels are model-labelled: docs/incidents.md says how.
type article struct {
	Format                  int
	Split, Corpus, ID, Hash string
	// End is where the part that is read ends, in bytes of the text's Body.
	End int
	// Incidents has the triggers of each, by a name that all articles share.
	Incidents map[string][]labels.Bytes
}

// readSeries labels each report by the first of its triggers that has a label.
func readSeries(dir, split string, analyse Analyse) (s set, err error) {
	texts := map[string]labels.Text{}
	for _, name := range []string{"wikinews", "us-outlets"} {
		all, err := labels.Texts(dir, name)
		if err != nil {
			return s, err
		}
		for _, text := range all {
			texts[text.Key()] = text
		}
	}
	var docs []*document.Document
	var truths []map[occurrence]string
	for line := range strings.Lines(seriesFile) {
		var a article
		if err := json.Unmarshal([]byte(line), &a); err != nil {
			return s, err
		}
		t := texts[a.Corpus+"/"+a.ID]
		if t.Hash() != a.Hash {
			return s, fmt.Errorf("%s/%s is not the text that was labelled", a.Corpus, a.ID)
		}
		if a.Split != split {
			continue
		}
		truth := map[occurrence]string{}
		for name, triggers := range a.Incidents {
			for _, at := range triggers {
				truth[occurrenceOf(t.Body, at[0], at[1])] = name
			}
		}
		truths = append(truths, truth)
		docs = append(docs, &document.Document{ID: t.Key(), URL: t.URL, Published: t.Published, Title: t.Title, Body: strings.TrimPrefix(t.Body[:a.End], t.Title)})
	}
	if err := analyse(docs); err != nil {
		return s, err
	}
	for i, doc := range docs {
		names := trueNames(doc, truths[i])
		for at, r := range incidents.ReportsOf(doc) {
			if s.reports = append(s.reports, r); names[doc.Incidents[at].ID] != "" {
				s.labelled = append(s.labelled, incidents.Labelled{Report: r, Incident: names[doc.Incidents[at].ID]})
			}
		}
	}
	s.documents = len(docs)
	return s, nil
}

// occurrence finds a word both in a source text and in its cleaned form, whose offsets differ.
type occurrence struct {
	word   string
	before int
}

func occurrenceOf(text string, start, end int) occurrence {
	return occurrence{text[start:end], strings.Count(text[:start], text[start:end])}
}

func trueNames(doc *document.Document, truth map[occurrence]string) map[string]string {
	names := map[string]string{}
	for _, s := range doc.Sentences {
		for _, e := range s.Events {
			if span := s.SpanOf(e.Trigger); names[e.Incident] == "" {
				names[e.Incident] = truth[occurrenceOf(doc.Text, span.Start, span.End)]
			}
		}
	}
	return names
}
