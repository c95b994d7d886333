package elastictest

import (
	"slices"
	"strings"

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
