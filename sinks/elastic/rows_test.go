package elastic

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"factmill/document"
	et "factmill/sinks/elastic/elastictest"
)

var testLayout = newLayout(et.Schema, et.Topics)

func decoded(t *testing.T, parts ...[]byte) (row et.Row) {
	t.Helper()
	for _, part := range parts {
		if err := json.Unmarshal(part, &row); err != nil {
			t.Fatal(err)
		}
	}
	return row
}

func factsOf(t *testing.T, d *document.Document, k kind) (rows []et.Row) {
	t.Helper()
	c := testLayout.changesOf(d)[0]
	for _, own := range c.facts[k] {
		rows = append(rows, decoded(t, c.shared, own))
	}
	return rows
}

// expectFields compares the fields that want names; null stands for one that is absent.
func expectFields(t *testing.T, row et.Row, want string) {
	t.Helper()
	for name, value := range decoded(t, []byte(want)) {
		if !reflect.DeepEqual(row[name], value) {
			t.Errorf("%s is %v, want %v", name, row[name], value)
		}
	}
}

func TestAnEventRowHoldsWhatAnAnalystAsksFor(t *testing.T) {
	d := &document.Document{
		ID: "a1", Topic: "news", Domain: "wire", URL: "https://x.example/a1", Title: "Raid", Author: "Desk", Site: "x.example",
		Story: "s1", Model: "m1", Published: time.Date(2026, 3, 4, 10, 0, 0, 0, time.FixedZone("", 3600)),
		Fields: map[string]string{"desk": "world", "unconfigured": "x"},
	}
	et.Add(d, "Café 😀 .")
	s := et.Add(d, "They and officers arrested him and two men in Lagos , Nigeria .")
	s.Quoted = true
	s.Event("arrested", document.Event{Type: "Arrest", Subtype: "raid", Date: "1998-03", Factuality: document.Negated, Attributed: true, Repeat: true},
		et.Role("agent", s.Mention("They", document.Mention{Kind: document.Pronoun})),
		et.Role("agent", s.Mention("officers", document.Mention{Kind: document.Nominal})),
		et.Role("person", s.Mention("him", document.Mention{Kind: document.Pronoun, Canonical: "Chidi Okafor"})),
		et.Role("person", s.Mention("men", document.Mention{Kind: document.Nominal, Phrase: "two men"})),
		et.Role("place", s.Name("Nigeria", "GPE", et.Nigeria)),
		et.Role("place", s.Name("Lagos", "GPE", et.Lagos)))

	expectFields(t, factsOf(t, d, events)[0], `{
		"@timestamp": "2026-03-04T09:00:00Z", "id": "a1", "topic": "news", "domain": "wire", "url": "https://x.example/a1",
		"title": "Raid", "author": "Desk", "site": "x.example", "story": "s1", "model": "m1", "fields": {"desk": "world"},
		"type": "Arrest", "subtype": "raid", "trigger": "arrested", "start": 27, "end": 35, "confidence": 0.95,
		"factuality": "negated", "quoted": true, "attributed": true, "repeat": true,
		"date": "1998-03-01", "date_precision": "month", "country": ["NG"], "location": {"lat": 6.45, "lon": 3.4},
		"roles": {"agent": ["officers"], "person": ["Chidi Okafor", "two men"], "place": ["Nigeria", "Lagos"]},
		"participants": ["officers", "Chidi Okafor", "two men", "Nigeria", "Lagos"],
		"actors": ["Chidi Okafor"], "places": ["Nigeria", "Lagos"],
		"evidence": "They and officers arrested him and two men in Lagos , Nigeria .", "evidence_start": 9, "evidence_end": 72}`)
}

func TestAnEventIsLocatedByItsSurestPlaceAndNeverByItsAttacker(t *testing.T) {
	d := &document.Document{}
	s := et.Add(d, "Nigeria struck , and Nigeria hit Porto .")
	nigeria := et.Role("attacker", s.Name("Nigeria", "GPE", et.Nigeria))
	s.Event("struck", document.Event{Type: "Attack", Confidence: math.NaN()}, nigeria)
	s.Event("hit", document.Event{Type: "Attack", Date: "1998"}, nigeria, et.Role("target", s.Name("Porto", "GPE", et.Porto)))
	s.Event("hit", document.Event{Type: "Attack"},
		document.Argument{Role: "place", Mention: 0, Confidence: 0.5}, document.Argument{Role: "place", Mention: 1, Confidence: 0.9})
	rows := factsOf(t, d, events)
	expectFields(t, rows[2], `{"country": ["PT", "NG"], "location": {"lat": 41.15, "lon": -8.61}}`)
	expectFields(t, rows[0], `{"country": null, "location": null, "date": null, "date_precision": null, "confidence": 0}`)
	expectFields(t, rows[1], `{"country": ["PT"], "date": "1998-01-01", "date_precision": "year"}`)
}

func TestAnEntityRowIsOneNameInOneDocument(t *testing.T) {
	d := &document.Document{}
	s := et.Add(d, "Police saw Silva .")
	s.Quoted = true
	s.Mention("Police", document.Mention{Type: "PER", Kind: document.Nominal})
	s.Mention("Silva", document.Mention{Type: "ORG", Kind: document.Name, Canonical: "Ana Silva", Confidence: 0.97})
	s = et.Add(d, "She , Ana Silva , told police about it in Porto today .")
	s.Mention("today", document.Mention{Type: "TIME", Kind: document.Nominal})
	s.Mention("She", document.Mention{Type: "PER", Kind: document.Pronoun, Canonical: "Ana Silva"})
	s.Name("Ana Silva", "PER", nil)
	s.Mention("police", document.Mention{Type: "PER", Kind: document.Nominal})
	s.Mention("it", document.Mention{Type: "ORG", Kind: document.Pronoun})
	s.Name("Porto", "GPE", et.Porto)

	rows := factsOf(t, d, entities)
	if len(rows) != 3 {
		t.Fatalf("got %d rows, want 3: %v", len(rows), rows)
	}
	expectFields(t, rows[0], `{"name": "Police", "kind": "nominal", "mentions": 2}`)
	expectFields(t, rows[1], `{"name": "Ana Silva", "kind": "name", "type": "PER", "mentions": 3, "confidence": 0.97,
		"forms": ["Silva", "Ana Silva"], "quoted": false, "start": 25, "end": 34}`)
	expectFields(t, rows[2], `{"name": "Porto", "country": "PT", "location": {"lat": 41.15, "lon": -8.61}}`)
}

func TestARelationKeepsItsTypeAsAValue(t *testing.T) {
	d := &document.Document{}
	s := et.Add(d, "It backs Riga United .")
	head, tail := s.Mention("It", document.Mention{Type: "ORG", Kind: document.Pronoun}), s.Name("Riga United", "ORG", nil)
	s.Relations = []document.Relation{{Type: `pays.for "x"`, Head: head, Tail: tail, Stage: document.CausalGF, Confidence: 0.7,
		Status: document.Status{Factuality: document.Asserted, Former: true}}}
	expectFields(t, factsOf(t, d, relations)[0], `{"type": "pays.for \"x\"", "stage": "causalgf", "head": null, "head_text": "It",
		"tail": "Riga United", "tail_type": "ORG", "tail_start": 9, "tail_end": 20, "factuality": "asserted", "former": true}`)
}

func TestRowsGrowNoFasterThanTheDocument(t *testing.T) {
	size := func(words int) (total int) {
		d := &document.Document{Title: strings.Repeat("é", 10*words)}
		s := et.Add(d, strings.Repeat("détruit ", words)+".")
		for i := range words {
			s.Events = append(s.Events, document.Event{Type: "Attack", Trigger: document.Words{First: i, End: i + 1}})
		}
		c, text := testLayout.changesOf(d)[0], []rune(d.Text)
		for _, own := range c.facts[events] {
			total += len(c.shared) + len(own)
			row := decoded(t, own)
			if got := string(text[int(row["evidence_start"].(float64)):int(row["evidence_end"].(float64))]); got != row["evidence"] {
				t.Fatalf("the evidence's offsets give %q, not %q", got, row["evidence"])
			}
		}
		if decoded(t, c.row)["title"] != d.Title {
			t.Error("the document's own row lost part of its title")
		}
		return total
	}
	if small, large := size(400), size(4000); large > 11*small {
		t.Errorf("ten times the words gave %d bytes after %d", large, small)
	}
}
