// Package merging trains and scores the model that merges incidents across documents.
package merging

import (
	"slices"

	"factmill/document"
	"factmill/incidents"
	"factmill/training/labels"
	"factmill/training/shootings"
)

// Analyse takes documents through every stage.
type Analyse func(docs []*document.Document) error

// Training reads the shootings from this day on. The corpus is densest there, so that it has the most that look alike.
const firstShooting = "2016-01-01"

// Train learns from the shootings and from the series of world news.
func Train(dir string, analyse Analyse) (*incidents.Matcher, error) {
	var texts []string
	for _, name := range []string{"wikinews", "us-outlets", "shootings"} {
		all, err := labels.Texts(dir, name)
		if err != nil {
			return nil, err
		}
		for _, text := range all {
			texts = append(texts, text.Body)
		}
	}
	articles, err := shootings.Read(dir, shootings.Train)
	if err != nil {
		return nil, err
	}
	local, err := shootingsOf(slices.DeleteFunc(articles, func(a shootings.Article) bool { return a.Gold.Date < firstShooting }), analyse)
	if err != nil {
		return nil, err
	}
	world, err := readSeries(dir, labels.Train, analyse)
	if err != nil {
		return nil, err
	}
	return incidents.Train(texts, courses(local.labelled, world.labelled)...), nil
}

// courses go through world news more often, as there is less of it.
func courses(local, world []incidents.Labelled) []incidents.Course {
	return []incidents.Course{{Reports: local, Rounds: 2}, {Reports: world, Rounds: 6}}
}

// set is all the reports of some documents, with the truth about some.
type set struct {
	documents int
	reports   []incidents.Report
	labelled  []incidents.Labelled
	// missed has the true incident of each document that should have a main report, and has none.
	missed []string
}

// byMain analyses documents that are each about one known incident.
func byMain(docs []*document.Document, truths []string, analyse Analyse) (set, error) {
	s := set{documents: len(docs)}
	if err := analyse(docs); err != nil {
		return s, err
	}
	for i, doc := range docs {
		reports := incidents.ReportsOf(doc)
		s.reports = append(s.reports, reports...)
		if main := slices.IndexFunc(reports, func(r incidents.Report) bool { return r.Main }); main >= 0 {
			s.labelled = append(s.labelled, incidents.Labelled{Report: reports[main], Incident: truths[i]})
		} else {
			s.missed = append(s.missed, truths[i])
		}
	}
	return s, nil
}

func shootingsOf(articles []shootings.Article, analyse Analyse) (set, error) {
	var docs []*document.Document
	var truths []string
	for _, a := range articles {
		docs, truths = append(docs, a.Document()), append(truths, a.Gold.Incident)
	}
	return byMain(docs, truths, analyse)
}
