// Package terminal shows documents and their facts to a person: each sentence,
// and under it its entities, relations and events.
package terminal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"factmill/document"
)

// Options describe the destination. The zero value suits a file or a pipe.
type Options struct {
	Colour bool
	// Width is the column to wrap at; 0 leaves lines whole.
	Width int
}

// Writer writes documents as they come.
type Writer struct {
	out     io.Writer
	options Options
}

// NewWriter returns a Writer on w.
func NewWriter(w io.Writer, options Options) *Writer { return &Writer{w, options} }

// Write shows one document.
func (w *Writer) Write(doc *document.Document) error {
	p := &page{Options: w.options}
	p.heading(doc)
	for _, incident := range doc.Incidents {
		p.incident(incident)
	}
	for _, s := range doc.Sentences {
		p.sentence(doc, s)
	}
	p.WriteString("\n")
	_, err := io.WriteString(w.out, p.String())
	return err
}

const separator = " · "

// label fills the margin beside a fact.
func label(text string) piece { return piece{fmt.Sprintf("    %-10s", text), dim} }

func (p *page) heading(doc *document.Document) {
	details := []string{"", doc.Site, doc.Author}
	if !doc.Published.IsZero() {
		details[0] = doc.Published.UTC().Format(time.DateOnly)
	}
	p.line(piece{"━━ ", dim}, piece{doc.ID, bold}, piece{listed(details), dim})
	for _, note := range doc.Notes {
		p.line(label("note"), piece{note, warning})
	}
	switch {
	case doc.Deleted:
		p.line(label("note"), piece{"the source deleted this document", warning})
	case len(doc.Sentences) == 0 && doc.Text != "":
		p.WriteString("\n")
		p.line(piece{"  ", plain}, piece{doc.Text, dim})
	}
}

// listed puts a separator before each detail that is not empty.
func listed(details []string) string {
	details = slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
	return strings.Join(append([]string{""}, details...), separator)
}

func (p *page) sentence(doc *document.Document, s *document.Sentence) {
	margin := piece{"  ", plain}
	if s.Quoted {
		margin = piece{"  > ", dim}
	}
	p.WriteString("\n")
	p.line(margin, highlighted(doc, s)...)

	// name is a mention as the text has it, and who that is where the text leaves it open.
	name := func(mention int) []piece {
		m := s.Mentions[mention]
		text := cmp.Or(m.Phrase, doc.Slice(s.SpanOf(m.Words)))
		if m.Canonical == "" || strings.EqualFold(m.Canonical, text) {
			return []piece{{text, entity}}
		}
		return []piece{{text, entity}, {" = " + m.Canonical, plain}}
	}
	var entities []piece
	shown := map[string]bool{}
	for i, m := range s.Mentions {
		entry := append(name(i), piece{" (" + m.Type + ")", dim})
		if key := fmt.Sprint(entry); !shown[key] {
			shown[key] = true
			entities = append(append(entities, piece{", ", dim}), entry...)
		}
	}
	if len(entities) > 0 {
		p.line(label("entities"), entities[1:]...)
	}
	for _, r := range s.Relations {
		p.line(label("relation"), slices.Concat(
			name(r.Head), []piece{{" –" + r.Type + "→ ", relation}}, name(r.Tail),
			[]piece{sureness(r.Confidence), {listed(status(r.Status)), warning}})...)
	}
	for _, e := range s.Events {
		p.line(label("event"), piece{e.Type, trigger}, piece{bracketed(e.Subtype) + " “" + doc.Slice(s.SpanOf(e.Trigger)) + "”", plain},
			sureness(e.Confidence), piece{listed(qualifiers(e)), warning})
		for _, a := range e.Arguments {
			role := piece{fmt.Sprintf("%s  %-12s ", label("").text, a.Role), dim}
			p.line(role, append(name(a.Mention), sureness(a.Confidence))...)
		}
	}
}

func sureness(confidence float64) piece { return piece{fmt.Sprintf(" %.0f%%", 100*confidence), dim} }

func bracketed(subtype string) string {
	if subtype == "" {
		return ""
	}
	return " (" + subtype + ")"
}

// status is empty for a fact that simply holds.
func status(s document.Status) (all []string) {
	if s.Factuality != document.Asserted {
		all = append(all, string(s.Factuality))
	}
	if s.Former {
		all = append(all, "former")
	}
	return all
}

// qualifiers are what a reader must know before counting an event.
func qualifiers(e document.Event) []string {
	all := status(document.Status{Factuality: e.Factuality})
	if e.Attributed {
		all = append(all, "attributed")
	}
	if e.Repeat {
		all = append(all, "reported above")
	}
	return append(all, e.Date)
}

// highlighted returns a sentence with its mentions and triggers marked.
func highlighted(doc *document.Document, s *document.Sentence) []piece {
	styles := make([]style, len(s.Tokens))
	mark := func(words document.Words, with style) {
		for i := words.First; i < words.End; i++ {
			styles[i] = with
		}
	}
	for _, m := range s.Mentions {
		mark(m.Words, entity)
	}
	for _, e := range s.Events {
		mark(e.Trigger, trigger)
	}
	pieces := make([]piece, len(s.Tokens))
	start := s.Start
	for i, token := range s.Tokens {
		pieces[i], start = piece{doc.Text[start:token.End], styles[i]}, token.End
	}
	return pieces
}
