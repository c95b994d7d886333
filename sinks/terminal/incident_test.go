package terminal

import (
	"testing"

	"factmill/document"
)

func TestEachIncidentHasALineUnderTheHeading(t *testing.T) {
	doc := &document.Document{ID: "a1", Incidents: []document.Incident{
		{Main: true, Type: "Attack", Subtype: "bombing", Confidence: 0.94, Date: "2026-03-03", PlaceName: "Quetta",
			Place:  &document.Place{Country: "PK", Region: "Balochistan", Town: "Quetta"},
			Killed: &document.Toll{Count: 11, Bound: document.AtLeast}, Injured: &document.Toll{Count: 40}, ClaimedBy: []string{"Red Dawn"}},
		{Type: "Arrest", Confidence: 0.8},
	}}
	want := `━━ a1
    incident  Attack (bombing) 94% · main · 2026-03-03 · Quetta, Balochistan, PK · at least 11 killed · 40 injured · claimed by Red Dawn
    incident  Arrest 80%

`
	if got := shown(t, doc, Options{}); got != want {
		t.Errorf("got\n%s", got)
	}
}
