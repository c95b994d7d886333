package terminal

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"factmill/document"
	"factmill/stages/segment"
)

func shown(t *testing.T, doc *document.Document, options Options) string {
	t.Helper()
	var out strings.Builder
	if err := NewWriter(&out, options).Write(doc); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func arrest() *document.Document {
	doc := &document.Document{
		ID: "a1", Site: "news.example", Published: time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC),
		Text: "Police did not arrest her in Porto, despite everything said before. Fine.",
	}
	segment.Document(doc)
	s := doc.Sentences[0]
	s.Mentions = []document.Mention{
		{Words: document.Words{First: 4, End: 5}, Type: "PER", Canonical: "Ana Silva"},
		{Words: document.Words{First: 6, End: 7}, Type: "GPE", Canonical: "Porto"},
	}
	s.Mentions = append(s.Mentions, s.Mentions[1]) // listed once
	s.Relations = []document.Relation{{Type: "LocatedIn", Head: 0, Tail: 1, Confidence: 0.71, Status: document.Status{Former: true}}}
	s.Events = []document.Event{{
		Type: "Arrest", Subtype: "raid", Trigger: document.Words{First: 3, End: 4}, Confidence: 0.98, Factuality: document.Negated, Date: "2026-03",
		Arguments: []document.Argument{{Role: "person", Mention: 0, Confidence: 0.96}},
	}}
	return doc
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]+m")

func TestFactsStandUnderTheirSentence(t *testing.T) {
	want := `━━ a1 · 2026-03-04 · news.example

  Police did not arrest her in Porto, despite everything
  said before.
    entities  her = Ana Silva (PER), Porto (GPE)
    relation  her = Ana Silva –LocatedIn→ Porto 71% · former
    event     Arrest (raid) “arrest” 98% · negated · 2026-03
                person       her = Ana Silva 96%

  Fine.

`
	if got := shown(t, arrest(), Options{Width: 60}); got != want {
		t.Errorf("got\n%s", got)
	}
	coloured := shown(t, arrest(), Options{Width: 60, Colour: true})
	if !strings.Contains(coloured, "in \x1b[36mPorto\x1b[0m,") || colours.ReplaceAllString(coloured, "") != want {
		t.Errorf("in colour, got\n%q", coloured)
	}
}

func TestTextCannotCommandTheTerminal(t *testing.T) {
	const hostile = "a\x1b]0;title\a\u009b2J\u202e\r\x9bb"
	doc := arrest()
	doc.ID, doc.Author, doc.Notes = hostile, hostile, []string{hostile}
	doc.Sentences[0].Mentions[0].Canonical, doc.Sentences[0].Events[0].Arguments[0].Role = hostile, hostile
	body := &document.Document{Text: hostile}
	segment.Document(body)
	for _, each := range []*document.Document{doc, body, {Text: hostile, Foreign: true}} {
		got := colours.ReplaceAllString(shown(t, each, Options{Colour: true}), "")
		if strings.ContainsAny(got, "\x1b\a\u009b\u202e\r") || strings.ToValidUTF8(got, "") != got || !strings.Contains(got, "title") {
			t.Errorf("got %q", got)
		}
	}
}
