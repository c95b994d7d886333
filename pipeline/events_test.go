package pipeline_test

import (
	"slices"
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/pipeline"
)

func TestAnEventFromExamplesIsJudgedAndMakesAnIncident(t *testing.T) {
	cfg, err := config.Load("", config.Override{Key: "events_file", Value: "../samples/events.yaml"}, config.Override{Key: "causalgf.starter", Value: "false"})
	if err != nil {
		t.Fatal(err)
	}
	p, err := pipeline.Open(cfg)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	doc := &document.Document{
		Text:      "Toyota recalled 5,000 cars in Canada on Tuesday. Honda did not recall its cars.",
		Published: time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC),
	}
	err = p.Analyse(t.Context(), func(yield func(*document.Document, error) bool) { yield(doc, nil) }, func(*document.Document) error { return nil })
	if err != nil || len(doc.Incidents) != 1 {
		t.Fatalf("got the incidents %+v, and %v", doc.Incidents, err)
	}
	got := doc.Incidents[0]
	if got.Type != "Recall" || got.Date != "2026-03-03" || got.Place == nil || got.Place.Country != "CA" || !slices.Equal(got.Roles["maker"], []string{"Toyota"}) {
		t.Errorf("got %+v", got)
	}
	if denied := doc.Sentences[1].Events; len(denied) != 1 || denied[0].Factuality != document.Negated {
		t.Errorf("the denial gave %+v", denied)
	}
}
