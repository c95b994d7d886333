package elastic

import (
	"crypto/rand"
	"slices"
	"time"

	"factmill/document"
	"factmill/incidents"
)

// This file is the writers' part in merging. They keep a document's reports in its row, and
// leave a note that the row has changed. Both are in the documents index, so no writer needs the merger's.

// mostReports bounds those of one document, and so its row.
const mostReports = 256

// report is one of a document's incidents, as its row keeps it.
type report struct {
	incidents.Report
	// Events are the ordinals of the event rows that mention it.
	Events []int `json:"events"`
}

func reportsOf(d *document.Document) (reports []report) {
	ordinals, next := map[string][]int{}, 0
	for _, s := range d.Sentences {
		for _, e := range s.Events {
			ordinals[e.Incident] = append(ordinals[e.Incident], next)
			next++
		}
	}
	for i, r := range incidents.ReportsOf(d) {
		r.Confidence, r.Published = rounded(r.Confidence), r.Published.UTC()
		reports = append(reports, report{r, ordinals[d.Incidents[i].ID]})
	}
	slices.SortStableFunc(reports, func(a, b report) int {
		return map[bool]int{true: 1}[b.Main] - map[bool]int{true: 1}[a.Main]
	})
	return reports[:min(len(reports), mostReports)]
}

// note is a row that says: look at this document again.
type note struct {
	ID      string    `json:"document"`
	Row     string    `json:"id"`
	Written time.Time `json:"indexed_at"`
	// News is when the row's record was sent. It is zero for a backfill's change, and for a copy.
	News time.Time `json:"@timestamp,omitzero"`
	Sync noteState `json:"sync"`
}

type noteState struct {
	State state `json:"state"`
	// Highest is the row's.
	Highest counts `json:"highest"`
	// Erases, unless it is 0, is a revision of the row that is about to become a marker.
	Erases int64 `json:"version,omitempty"`
}

// noteOn returns the note for a row that has, or ever had, reports.
func (w *writer) noteOn(row stored, erases int64) []*action {
	if row.Highest.Reports == 0 {
		return nil
	}
	n := note{ID: "note-" + rand.Text(), Row: row.id, Written: time.Now().UTC().Truncate(time.Millisecond), Sync: noteState{pending, row.Highest, erases}}
	if sent := row.order().Sent; !w.quiet && sent > 0 {
		n.News = time.UnixMicro(sent).UTC()
	} else if !w.quiet {
		n.News = n.Written
	}
	return []*action{{kind: notes, target: target{Index: w.generation.writeAlias(documents), ID: n.ID}, row: [][]byte{encode(n)}}}
}

// withdrawFacts takes a row's facts and reports away ahead of its marker.
func (w *writer) withdrawFacts(row stored) []*action {
	return append(w.deleteSurplusFacts(row.id, syncState{Highest: row.Highest}, row.revision), w.noteOn(row, row.revision)...)
}
