package brief

import (
	"cmp"
	_ "embed" // for the page's parts
	"html/template"
	"io"
	"slices"
	"time"

	"factmill/incidents"
	"factmill/sinks/html/shell"
)

var (
	//go:embed page.tmpl
	pageSource string
	//go:embed page.css
	style string
	//go:embed page.js
	pageScript string
	//go:embed charts.js
	chartsScript string

	page = template.Must(template.New("page").Funcs(template.FuncMap{
		"link": shell.WebLink, "figure": figure, "count": count, "counted": Count, "country": countryName, "runs": runsOf, "shown": shownSources,
		"published": func(t time.Time) string { return t.UTC().Format("2 Jan 2006") },
	}).Parse(pageSource))
)

// WriteHTML writes one page, with a table, a timeline and a map, that needs no network.
func (b Brief) WriteHTML(w io.Writer) error {
	land, err := outline()
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Brief
		Head template.HTML
		Land string
	}{b, shell.Head("Incidents · "+b.Scope(), style, `"use strict";`+chartsScript+pageScript), land})
}

// mostSources keeps a page small enough to send.
const mostSources = 30

// shownSources returns the latest of the documents that are about an incident, and then of the others.
func shownSources(e Entry) []incidents.Source {
	sources := slices.Clone(e.Documents)
	rank := func(s incidents.Source) int {
		if s.Main {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(sources, func(a, b incidents.Source) int { return cmp.Or(rank(a)-rank(b), b.Published.Compare(a.Published)) })
	return sources[:min(len(sources), mostSources)]
}

// run is a stretch of a sentence.
type run struct {
	Text   string
	Marked bool
}

func runsOf(s incidents.Sentence) (runs []run) {
	text, done := []rune(s.Text), 0
	for _, mark := range s.Marks {
		runs = append(runs, run{string(text[done:mark[0]]), false}, run{string(text[mark[0]:mark[1]]), true})
		done = mark[1]
	}
	return append(runs, run{Text: string(text[done:])})
}
