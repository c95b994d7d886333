// Package stories indexes a few invented articles and posts for tests, with one
// of each thing that an analyst must be able to tell apart.
package stories

import (
	"testing"
	"time"

	"factmill/document"
	"factmill/sinks"
	"factmill/sinks/elastic"
	et "factmill/sinks/elastic/elastictest"
)

// Index writes the stories through a real sink, and makes them searchable.
func Index(t *testing.T, cluster *et.Cluster) {
	t.Helper()
	sink, err := elastic.New(elastic.Options{Search: cluster.Search, Schema: et.Schema, Topics: et.Topics})
	if err != nil {
		t.Fatal(err)
	}
	if err := sink.Prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	docs := published(time.Now())
	items := make(chan sinks.Item, len(docs))
	for _, d := range docs {
		items <- sinks.Item{Document: d, Ack: func(err error) {
			if err != nil {
				t.Error(err)
			}
		}}
	}
	close(items)
	if err := sink.Run(t.Context(), items); err != nil {
		t.Fatal(err)
	}
	if err := sink.Indices().Merger(nil).Drain(t.Context()); err != nil {
		t.Fatal(err)
	}
	cluster.Do("POST", "~-*/_refresh", nil)
}

func published(now time.Time) []*document.Document {
	var all []*document.Document
	day := func(ago int) string { return now.AddDate(0, 0, -ago).Format(time.DateOnly) }
	story := func(id, topic, story string, ago int) *document.Document {
		d := &document.Document{
			ID: id, Topic: topic, Domain: topic, Story: story, Model: "test-1", Title: "About " + id,
			Site: id + ".example", URL: "https://" + id + ".example/1", Published: now.AddDate(0, 0, -ago), Received: now,
		}
		all = append(all, d)
		return d
	}
	arrest := func(d *document.Document, person, place string, at *document.Place, e document.Event) et.Sentence {
		s := et.Add(d, "Police arrested "+person+" in "+place+" .")
		e.Type = "Arrest"
		police := s.Mention("Police", document.Mention{Type: "PER", Kind: document.Nominal})
		s.Event("arrested", e, et.Role("agent", police), et.Role("person", s.Name(person, "PER", nil)), et.Role("place", s.Name(place, "GPE", at)))
		return s
	}
	attack := func(d *document.Document, text string, e document.Event) {
		s := et.Add(d, text)
		e.Type = "Attack"
		s.Event("bombed", e, et.Role("attacker", s.Name("Red Dawn", "ORG", nil)), et.Role("place", s.Name("Porto", "GPE", et.Porto)))
	}

	wire := story("wire", "news", "s1", 2)
	arrest(wire, "Chidi Okafor", "Lagos", et.Lagos, document.Event{Date: day(3)})
	arrest(wire, "Chidi Okafor", "Nigeria", et.Nigeria, document.Event{Date: day(3), Repeat: true})
	arrest(story("reprint", "news", "s1", 2), "Chidi Okafor", "Lagos", et.Lagos, document.Event{Date: day(3)})
	arrest(story("local", "news", "s2", 1), "Chidi Okafor", "Lagos", et.Lagos, document.Event{Confidence: 0.6})
	arrest(story("archive", "news", "s3", 40), "Bola Eze", "Lagos", et.Lagos, document.Event{})
	arrest(story("abroad", "news", "s4", 1), "Ana Silva", "Porto", et.Porto, document.Event{})
	arrest(story("reply", "forum", "s5", 1), "Tunde Bello", "Lagos", et.Lagos, document.Event{}).Quoted = true

	attack(story("anniversary", "news", "s6", 1), "Red Dawn bombed Porto in 1998 .", document.Event{Date: "1998"})
	attack(story("denial", "news", "s7", 1), "Red Dawn never bombed Porto .", document.Event{Factuality: document.Negated})
	attack(story("claim", "news", "s8", 1), "Officials said Red Dawn bombed Porto .", document.Event{Attributed: true})
	attack(story("threat", "forum", "s9", 1), "Porto will be bombed by Red Dawn .", document.Event{Factuality: document.Future})

	s := et.Add(story("flood", "news", "s10", 1), "Three farmers died near Lagos .")
	farmers := s.Mention("farmers", document.Mention{Type: "PER", Kind: document.Nominal, Phrase: "three farmers"})
	s.Event("died", document.Event{Type: "Die"}, et.Role("victim", farmers), et.Role("place", s.Name("Lagos", "GPE", et.Lagos)))

	s = et.Add(story("recalled", "news", "s13", 1), "The war has killed 9,000 in Nigeria .")
	s.Event("killed", document.Event{Type: "Die"}, et.Role("place", s.Name("Nigeria", "GPE", et.Nigeria)))

	s = et.Add(story("profile", "news", "s11", 1), "Ana Silva leads Norvik Bank , which sponsors Riga United .")
	silva, bank, club := s.Name("Ana Silva", "PER", nil), s.Name("Norvik Bank", "ORG", nil), s.Name("Riga United", "ORG", nil)
	s.Relations = []document.Relation{
		{Type: "Leads", Head: silva, Tail: bank, Stage: document.DA4JIE, Confidence: 0.9},
		{Type: "sponsors", Head: bank, Tail: club, Stage: document.CausalGF, Confidence: 0.7},
	}

	foreign := story("foreign", "forum", "s12", 1)
	foreign.Text, foreign.Foreign = "Das ist kein Englisch.", true
	foreign.Note("the text is not English")

	okafor := document.Incident{Type: "Arrest", Date: day(3), Roles: map[string][]string{"person": {"Chidi Okafor"}}}
	told := map[string]document.Incident{
		"wire": okafor, "reprint": okafor, "local": okafor,
		"archive":     {Type: "Arrest", Date: day(40)},
		"abroad":      {Type: "Arrest"},
		"anniversary": {Type: "Attack", Subtype: "bombing", Date: "1998", Killed: &document.Toll{Count: 40}, Roles: map[string][]string{"attacker": {"Red Dawn"}}},
		"claim":       {Type: "Attack", Subtype: "bombing", Date: day(2), Killed: &document.Toll{Count: 11}, ClaimedBy: []string{"Red Dawn"}},
		"recalled":    {Type: "Die", Killed: &document.Toll{Count: 9000}},
		"flood":       {Type: "Disaster", Subtype: "flood", Killed: &document.Toll{Count: 3}},
	}
	for _, d := range all {
		if incident, tells := told[d.ID]; tells {
			makeAbout(d, incident)
			d.Incidents[0].Main = d.ID != "recalled"
		}
	}
	return all
}

// makeAbout makes all of a document's events one incident, at the last place in its first sentence.
func makeAbout(d *document.Document, incident document.Incident) {
	mentions := d.Sentences[0].Mentions
	town := mentions[len(mentions)-1]
	incident.ID, incident.Main, incident.Confidence = "i0", true, 0.9
	incident.PlaceName, incident.Place = town.Canonical, new(*town.Place)
	incident.Place.Town = town.Canonical
	d.Incidents = []document.Incident{incident}
	for _, s := range d.Sentences {
		for i := range s.Events {
			s.Events[i].Incident = incident.ID
		}
		for i := range s.Tokens {
			s.Tokens[i].POS = "NOUN"
		}
	}
}
