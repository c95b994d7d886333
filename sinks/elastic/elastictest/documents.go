package elastictest

import (
	"slices"
	"strings"
	"time"

	"factmill/config"
	"factmill/document"
)

// Schema is a part of the default model's.
var Schema = document.Schema{
	Entities:  []string{"PER", "ORG", "GPE"},
	Relations: []string{"Leads", "Affiliation"},
	Events: []document.EventType{
		{Name: "Arrest", Roles: []string{"agent", "person", "place"}},
		{Name: "Attack", Roles: []string{"attacker", "target", "place"}},
		{Name: "Die", Roles: []string{"victim", "place"}},
	},
}

// Topics pass one field through.
var Topics = config.Topics{{Name: "news", Fields: map[string]string{"desk": "meta.desk"}}, {Name: "forum"}}

// Places that the annotated documents name.
var (
	Lagos   = &document.Place{Country: "NG", Lat: 6.45, Lon: 3.4}
	Nigeria = &document.Place{Country: "NG", Lat: 9.08, Lon: 8.68}
	Porto   = &document.Place{Country: "PT", Lat: 41.15, Lon: -8.61}
)

// Sentence is a sentence that a test annotates.
type Sentence struct{ *document.Sentence }

// Add appends a sentence, whose tokens are set apart by spaces, to a document.
func Add(d *document.Document, text string) Sentence {
	s := &document.Sentence{Span: document.Span{Start: len(d.Text), End: len(d.Text) + len(text)}}
	at := s.Start
	for word := range strings.SplitSeq(text, " ") {
		s.Tokens = append(s.Tokens, document.Token{Span: document.Span{Start: at, End: at + len(word)}, Text: word})
		at += len(word) + 1
	}
	d.Text += text + "\n"
	d.Sentences = append(d.Sentences, s)
	return Sentence{s}
}

// Find returns the first tokens that spell a phrase.
func (s Sentence) Find(phrase string) document.Words {
	words, wanted := s.Words(), strings.Split(phrase, " ")
	for i := 0; i+len(wanted) <= len(words); i++ {
		if slices.Equal(words[i:i+len(wanted)], wanted) {
			return document.Words{First: i, End: i + len(wanted)}
		}
	}
	panic("the sentence does not hold " + phrase)
}

// Mention adds a mention of a phrase and returns its index.
func (s Sentence) Mention(phrase string, m document.Mention) int {
	m.Words = s.Find(phrase)
	if m.Confidence == 0 {
		m.Confidence = 0.9
	}
	s.Mentions = append(s.Mentions, m)
	return len(s.Mentions) - 1
}

// Name adds a mention that is its own canonical name. The place may be nil.
func (s Sentence) Name(name, label string, place *document.Place) int {
	return s.Mention(name, document.Mention{Type: label, Kind: document.Name, Canonical: name, Place: place})
}

// Event adds an event, asserted unless it says otherwise, with a mention for each role.
func (s Sentence) Event(trigger string, e document.Event, roles ...document.Argument) {
	e.Trigger, e.Arguments = s.Find(trigger), roles
	if e.Factuality == "" {
		e.Factuality = document.Asserted
	}
	if e.Confidence == 0 {
		e.Confidence = 0.95
	}
	s.Events = append(s.Events, e)
}

// Role gives a mention a role.
func Role(role string, mention int) document.Argument {
	return document.Argument{Role: role, Mention: mention, Confidence: 0.8}
}

// Stories returns a few invented articles and posts, published around a time,
// with one of each thing that an analyst must be able to tell apart.
func Stories(now time.Time) []*document.Document {
	var all []*document.Document
	day := func(ago int) string { return now.AddDate(0, 0, -ago).Format(time.DateOnly) }
	story := func(id, topic, story string, ago int) *document.Document {
		d := &document.Document{
			ID: id, Topic: topic, Domain: topic, Story: story, Model: "test-1", Title: "About " + id,
			Site: id + ".example", URL: "https://" + id + ".example/1", Published: now.AddDate(0, 0, -ago), Version: now,
		}
		all = append(all, d)
		return d
	}
	arrest := func(d *document.Document, person, place string, at *document.Place, e document.Event) Sentence {
		s := Add(d, "Police arrested "+person+" in "+place+" .")
		e.Type = "Arrest"
		police := s.Mention("Police", document.Mention{Type: "PER", Kind: document.Nominal})
		s.Event("arrested", e, Role("agent", police), Role("person", s.Name(person, "PER", nil)), Role("place", s.Name(place, "GPE", at)))
		return s
	}
	attack := func(d *document.Document, text string, e document.Event) {
		s := Add(d, text)
		e.Type = "Attack"
		s.Event("bombed", e, Role("attacker", s.Name("Red Dawn", "ORG", nil)), Role("place", s.Name("Porto", "GPE", Porto)))
	}

	wire := story("wire", "news", "s1", 2)
	arrest(wire, "Chidi Okafor", "Lagos", Lagos, document.Event{Date: day(3)})
	arrest(wire, "Chidi Okafor", "Nigeria", Nigeria, document.Event{Date: day(3), Repeat: true})
	arrest(story("reprint", "news", "s1", 2), "Chidi Okafor", "Lagos", Lagos, document.Event{Date: day(3)})
	arrest(story("local", "news", "s2", 1), "Chidi Okafor", "Lagos", Lagos, document.Event{Confidence: 0.6})
	arrest(story("archive", "news", "s3", 40), "Bola Eze", "Lagos", Lagos, document.Event{})
	arrest(story("abroad", "news", "s4", 1), "Ana Silva", "Porto", Porto, document.Event{})
	arrest(story("reply", "forum", "s5", 1), "Tunde Bello", "Lagos", Lagos, document.Event{}).Quoted = true

	attack(story("anniversary", "news", "s6", 1), "Red Dawn bombed Porto in 1998 .", document.Event{Date: "1998"})
	attack(story("denial", "news", "s7", 1), "Red Dawn never bombed Porto .", document.Event{Factuality: document.Negated})
	attack(story("claim", "news", "s8", 1), "Officials said Red Dawn bombed Porto .", document.Event{Attributed: true})
	attack(story("threat", "forum", "s9", 1), "Porto will be bombed by Red Dawn .", document.Event{Factuality: document.Future})

	s := Add(story("flood", "news", "s10", 1), "Three farmers died near Lagos .")
	farmers := s.Mention("farmers", document.Mention{Type: "PER", Kind: document.Nominal, Phrase: "three farmers"})
	s.Event("died", document.Event{Type: "Die"}, Role("victim", farmers), Role("place", s.Name("Lagos", "GPE", Lagos)))

	s = Add(story("profile", "news", "s11", 1), "Ana Silva leads Norvik Bank , which sponsors Riga United .")
	silva, bank, club := s.Name("Ana Silva", "PER", nil), s.Name("Norvik Bank", "ORG", nil), s.Name("Riga United", "ORG", nil)
	s.Relations = []document.Relation{
		{Type: "Leads", Head: silva, Tail: bank, Stage: document.DA4JIE, Confidence: 0.9},
		{Type: "sponsors", Head: bank, Tail: club, Stage: document.CausalGF, Confidence: 0.7},
	}

	foreign := story("foreign", "forum", "s12", 1)
	foreign.Text, foreign.Foreign = "Das ist kein Englisch.", true
	foreign.Note("the text is not English")
	return all
}
