package jsonl

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"factmill/document"
	"factmill/stages/segment"
)

func expectLine(t *testing.T, doc *document.Document, wantJSON string) {
	t.Helper()
	var out strings.Builder
	if err := NewWriter(&out).Write(doc); err != nil {
		t.Fatal(err)
	}
	var got, want any
	if err := json.Unmarshal([]byte(wantJSON), &want); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil || !reflect.DeepEqual(got, want) || strings.Count(out.String(), "\n") != 1 {
		t.Errorf("got %s", &out)
	}
}

func TestOffsetsCountCodePointsAndIDsRunAcrossSentences(t *testing.T) {
	doc := &document.Document{
		ID: "a1", Text: "Zoë 😀\n\nPolice arrested her in Porto.", Model: "base-1", Notes: []string{"capped"},
		Published: time.Date(2026, 3, 4, 10, 0, 0, 0, time.FixedZone("", 3600)),
		Title:     "Zoë 😀", URL: "https://news.example/1", Author: "A", Site: "news.example", Topic: "wire", Domain: "news",
		Fields: map[string]string{"desk": "crime"}, Story: "s1",
	}
	segment.Document(doc)
	word := func(i int) document.Words { return document.Words{First: i, End: i + 1} }
	doc.Sentences[0].Mentions = []document.Mention{{Words: word(0), Type: "PER", Kind: document.Name, Canonical: "Zoë", Confidence: 0.98765}}
	s := doc.Sentences[1]
	s.Quoted = true
	s.Mentions = []document.Mention{
		{Words: word(2), Type: "PER", Kind: document.Pronoun, Confidence: 0.5},
		{Words: word(4), Type: "GPE", Kind: document.Name, Confidence: 1, Place: &document.Place{Country: "PT", Lat: 41.1, Lon: -8.6}},
	}
	s.Relations = []document.Relation{{Type: "LocatedIn", Head: 0, Tail: 1, Stage: document.DA4JIE, Confidence: 0.71,
		Status: document.Status{Factuality: document.Asserted, Former: true}}}
	s.Events = []document.Event{
		{Type: "Arrest", Trigger: word(1), Confidence: 0.9, Factuality: document.Asserted, Date: "2026-03", Attributed: true, Subtype: "raid", Incident: "i0",
			Arguments: []document.Argument{{Role: "person", Mention: 0, Confidence: 0.8}}},
		{Type: "Charge", Trigger: word(1), Confidence: 0.6, Factuality: document.Negated, Repeat: true},
	}
	doc.Incidents = []document.Incident{
		{ID: "i0", Main: true, Type: "Arrest", Subtype: "raid", Confidence: 0.9444, Date: "2026-03", PlaceName: "Ribeira",
			Place:  &document.Place{Country: "PT", Region: "Norte", Town: "Porto", Lat: 41.1, Lon: -8.6},
			Killed: &document.Toll{}, Injured: &document.Toll{Count: 24, Bound: document.AtLeast},
			Roles: map[string][]string{"person": {"Zoë"}}, ClaimedBy: []string{"Red Dawn"}, Evidence: map[string]document.Span{"place": s.Span}},
		{ID: "i1", Type: "Charge", Confidence: 0.6},
	}

	expectLine(t, doc, `{"id": "a1", "text": "Zoë 😀\n\nPolice arrested her in Porto.", "published": "2026-03-04T09:00:00Z",
	"model": "base-1", "notes": ["capped"], "title": "Zoë 😀", "url": "https://news.example/1", "author": "A",
	"site": "news.example", "topic": "wire", "domain": "news", "fields": {"desk": "crime"}, "story": "s1",
	"entities": [
		{"id": "e0", "type": "PER", "kind": "name", "text": "Zoë", "start": 0, "end": 3, "canonical": "Zoë", "confidence": 0.988},
		{"id": "e1", "type": "PER", "kind": "pronoun", "text": "her", "start": 23, "end": 26, "confidence": 0.5},
		{"id": "e2", "type": "GPE", "kind": "name", "text": "Porto", "start": 30, "end": 35, "confidence": 1,
			"country": "PT", "location": {"lat": 41.1, "lon": -8.6}}],
	"relations": [{"type": "LocatedIn", "head": "e1", "tail": "e2", "stage": "da4jie", "confidence": 0.71,
		"factuality": "asserted", "former": true, "quoted": true, "sentence": {"start": 7, "end": 36}}],
	"events": [
		{"type": "Arrest", "trigger": {"text": "arrested", "start": 14, "end": 22}, "confidence": 0.9, "factuality": "asserted",
			"quoted": true, "date": "2026-03", "attributed": true, "repeat": false, "subtype": "raid", "incident": "i0", "sentence": {"start": 7, "end": 36},
			"arguments": [{"role": "person", "entity": "e1", "confidence": 0.8}]},
		{"type": "Charge", "trigger": {"text": "arrested", "start": 14, "end": 22}, "confidence": 0.6, "factuality": "negated",
			"quoted": true, "attributed": false, "repeat": true, "sentence": {"start": 7, "end": 36}, "arguments": []}],
	"incidents": [
		{"id": "i0", "main": true, "type": "Arrest", "subtype": "raid", "confidence": 0.944, "date": "2026-03",
			"place": {"name": "Ribeira", "town": "Porto", "region": "Norte", "country": "PT", "location": {"lat": 41.1, "lon": -8.6}, "precision": "town"},
			"killed": 0, "injured": 24, "injured_bound": "at_least", "roles": {"person": ["Zoë"]}, "claimed_by": ["Red Dawn"],
			"evidence": {"place": {"start": 7, "end": 36}}},
		{"id": "i1", "main": false, "type": "Charge", "confidence": 0.6, "evidence": {}}]}`)
}

func TestADocumentWithoutFactsHasEmptyLists(t *testing.T) {
	expectLine(t, &document.Document{ID: "a2", Deleted: true}, `{"id": "a2", "text": "", "published": null, "model": "",
		"notes": [], "entities": [], "relations": [], "events": [], "incidents": [], "deleted": true}`)
}
