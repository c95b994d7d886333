package resolve

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/training/corpus"
)

// The files under testdata hold cases, parted by blank lines. A case has sentences in
// the training markup, each followed by its parse, and then what some words should get:
//
//	Nobody {died/Die}.
//		NN/nsubj/2 VBD/root/0 ./punct/2
//	= died: negated
//
// A parse gives each token's Penn tag, relation and head, counted from 1. Most are the
// model's own parses, mistakes included. "-" stands for no value, and "Paris#2" for the
// second token that is spelled so.

var marks = regexp.MustCompile(`[\[{]([^\]}]*)/[^/\]}]*[\]}]`)

var partsOfSpeech = map[string]string{"NN": "NOUN", "NNS": "NOUN", "NNP": "PROPN", "NNPS": "PROPN", "JJ": "ADJ", "MD": "AUX"}

func newResolver(t testing.TB, settings config.Resolve) *Resolver {
	t.Helper()
	r, err := New(settings)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// annotated builds the document that the models would hand over.
func annotated(t testing.TB, lines ...string) *document.Document {
	t.Helper()
	doc := &document.Document{Published: time.Date(2026, time.March, 4, 9, 0, 0, 0, time.UTC)}
	for _, line := range lines {
		switch {
		case line == "", line[0] == '#', line[0] == '=':
		case line[0] == '\t':
			addParse(t, doc.Sentences[len(doc.Sentences)-1], strings.Fields(line))
		default:
			addSentence(t, doc, line)
		}
	}
	return doc
}

func addSentence(t testing.TB, doc *document.Document, line string) {
	t.Helper()
	example, err := corpus.ParseMarkup(line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	at := len(doc.Text)
	marked, _, _ := strings.Cut(line, " |")
	doc.Text += marks.ReplaceAllString(marked, "$1") + " "
	s := &document.Sentence{Span: document.Span{Start: at, End: len(doc.Text) - 1}}
	for _, word := range example.Words {
		start := at + strings.Index(doc.Text[at:], word)
		at = start + len(word)
		s.Tokens = append(s.Tokens, document.Token{Span: document.Span{Start: start, End: at}, Text: word})
	}
	for _, e := range example.Entities {
		s.Mentions = append(s.Mentions, document.Mention{Words: e.Words, Type: e.Types[0], Kind: e.Kind})
	}
	for _, r := range example.Relations {
		s.Relations = append(s.Relations, document.Relation{Type: r.Type, Head: r.Head, Tail: r.Tail, Confidence: 0.9})
	}
	for _, e := range example.Events {
		event := document.Event{Trigger: e.Trigger, Type: e.Type, Confidence: 1}
		for _, a := range e.Arguments {
			event.Arguments = append(event.Arguments, document.Argument{Role: a.Role, Mention: a.Entity, Confidence: 1})
		}
		s.Events = append(s.Events, event)
	}
	doc.Sentences = append(doc.Sentences, s)
}

func addParse(t testing.TB, s *document.Sentence, arcs []string) {
	t.Helper()
	if len(arcs) != len(s.Tokens) {
		t.Fatalf("%d arcs for the %d words %q", len(arcs), len(s.Tokens), s.Words())
	}
	for i, arc := range arcs {
		parts := strings.Split(arc, "/")
		head, err := strconv.Atoi(parts[2])
		if err != nil {
			t.Fatal(err)
		}
		token := &s.Tokens[i]
		token.Tag, token.Dep, token.Head, token.POS = parts[0], parts[1], head-1, partsOfSpeech[parts[0]]
		if strings.HasPrefix(token.Tag, "VB") {
			token.POS = "VERB"
		}
	}
}

// lookUp returns the mention and the event at a word, either of which may be missing.
func lookUp(doc *document.Document, word string) (*document.Mention, *document.Event) {
	word, nth, _ := strings.Cut(word, "#")
	skip, _ := strconv.Atoi(nth)
	for _, s := range doc.Sentences {
		for i, token := range s.Tokens {
			if token.Text != word {
				continue
			}
			if skip--; skip <= 0 {
				return factsAt(s, document.Words{First: i, End: i + 1})
			}
		}
	}
	return nil, nil
}

func factsAt(s *document.Sentence, w document.Words) (mention *document.Mention, event *document.Event) {
	for m := range s.Mentions {
		if s.Mentions[m].Overlaps(w) {
			mention = &s.Mentions[m]
		}
	}
	for e := range s.Events {
		if s.Events[e].Trigger.Overlaps(w) {
			event = &s.Events[e]
		}
	}
	return mention, event
}

// fields has an item per file of cases.
var fields = map[string]func(*document.Mention, *document.Event) any{
	"canonical":  func(m *document.Mention, _ *document.Event) any { return m.Canonical },
	"phrase":     func(m *document.Mention, _ *document.Event) any { return m.Phrase },
	"factuality": func(_ *document.Mention, e *document.Event) any { return e.Factuality },
	"attributed": func(_ *document.Mention, e *document.Event) any { return e.Attributed },
	"date":       func(_ *document.Mention, e *document.Event) any { return e.Date },
	"address": func(m *document.Mention, _ *document.Event) any {
		if m.Place == nil {
			return ""
		}
		return m.Place.Town + "/" + m.Place.Region + "/" + m.Place.Country
	},
	"place": func(m *document.Mention, _ *document.Event) any {
		if m.Place == nil {
			return ""
		}
		return fmt.Sprintf("%s %.0f %.0f", m.Place.Country, m.Place.Lat, m.Place.Lon)
	},
}
