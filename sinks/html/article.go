package html

import (
	"cmp"
	"slices"
	"strings"

	"factmill/document"
	"factmill/sinks/html/shell"
)

// article is a document as the page shows it: each paragraph beside its facts.
type article struct {
	ID, Link string
	Details  []string
	Notes    []string
	Rows     []*row
}

type row struct {
	Heading, Quoted bool
	Sentences       []sentence
	Events          []eventCard
	Relations       []relationCard
}

// sentence is the text of one, and the white space before it.
type sentence struct {
	Gap  string
	Runs []run
}

// run is a stretch of text. Mention and Trigger number those of the article from 1; 0 is neither.
type run struct {
	Text             string
	Mention, Trigger int
	Type, Tip        string
	// Canonical is the name that a mention stands for, if that is not its text.
	Canonical string
}

type eventCard struct {
	// Sentence is an index into the row's Sentences.
	Sentence                  int
	Type, Subtype, Word, Date string
	Trigger                   int
	Confidence                float64
	// Counted is set for an event that the dashboard counts by default.
	Counted   bool
	Badges    []string
	Arguments []argument
}

type argument struct {
	Role, Name, Type string
	Mention          int
}

type relationCard struct {
	Sentence   int
	Type       string
	Head, Tail argument
	Confidence float64
	Badges     []string
}

// builder walks a document's text once.
type builder struct {
	doc  *document.Document
	rows []*row
	// done is where the text that no row has yet starts.
	done               int
	mentions, triggers int
}

func articleOf(doc *document.Document) article {
	a := article{ID: doc.ID, Link: shell.WebLink(doc.URL), Notes: doc.Notes}
	if !doc.Published.IsZero() {
		a.Details = append(a.Details, doc.Published.UTC().Format("2 Jan 2006, 15:04 UTC"))
	}
	a.Details = slices.DeleteFunc(append(a.Details, doc.Site, doc.Author), func(detail string) bool { return detail == "" })
	if doc.Deleted {
		a.Details = append(a.Details, "deleted")
	}

	b := builder{doc: doc}
	for _, s := range doc.Sentences {
		if len(b.rows) == 0 || strings.Contains(doc.Text[min(b.done, s.Start):s.Start], "\n") {
			b.startRow(s.Start)
		}
		b.addSentence(s)
	}
	if strings.TrimSpace(doc.Text[b.done:]) != "" {
		if len(b.rows) == 0 {
			b.startRow(0)
		}
		b.startSentence(b.done)
		b.add(run{}, len(doc.Text))
	}
	a.Rows = b.rows
	return a
}

func (b *builder) startRow(start int) {
	gap := b.doc.Text[min(b.done, start):start]
	b.done += len(gap) - len(strings.TrimLeft(gap, " \n"))
	b.rows = append(b.rows, &row{Heading: len(b.rows) == 0 && b.doc.Title != "" && len(b.doc.Sentences) > 0})
}

// startSentence adds one to the last row, and returns its index there.
func (b *builder) startSentence(start int) int {
	row := b.rows[len(b.rows)-1]
	start = max(start, b.done)
	row.Sentences, b.done = append(row.Sentences, sentence{Gap: b.doc.Text[b.done:start]}), start
	return len(row.Sentences) - 1
}

// add gives the last sentence the text up to end, marked as r is.
func (b *builder) add(r run, end int) {
	if end > b.done {
		sentences := b.rows[len(b.rows)-1].Sentences
		last := &sentences[len(sentences)-1]
		r.Text = b.doc.Text[b.done:end]
		last.Runs, b.done = append(last.Runs, r), end
	}
}

func (b *builder) addSentence(s *document.Sentence) {
	// A word can be both a mention and a trigger, so marks are laid token by token.
	marks := make([]run, len(s.Tokens))
	for i, m := range s.Mentions {
		mark := run{Mention: b.mentions + i + 1, Type: m.Type, Tip: b.name(s, m) + ": " + cmp.Or(meaningOf(m.Type), m.Type)}
		if m.Canonical != b.doc.Slice(s.SpanOf(m.Words)) {
			mark.Canonical = m.Canonical
		}
		for t := m.First; t < m.End; t++ {
			marks[t] = mark
		}
	}
	row := b.rows[len(b.rows)-1]
	row.Quoted = s.Quoted
	index := b.startSentence(s.Start)
	for _, e := range s.Events {
		b.triggers++
		trigger := cmp.Or(marks[e.Trigger.First].Trigger, b.triggers)
		for t := e.Trigger.First; t < e.Trigger.End; t++ {
			marks[t].Trigger, marks[t].Tip = trigger, strings.TrimSpace(marks[t].Tip+"\n"+e.Type)
		}
		row.Events = append(row.Events, b.eventCard(s, e, index, trigger))
	}
	for _, r := range s.Relations {
		row.Relations = append(row.Relations, b.relationCard(s, r, index))
	}
	for t, mark := range marks {
		if mark == (run{}) {
			continue
		}
		if t == 0 || marks[t-1] != mark {
			b.add(run{}, s.Tokens[t].Start)
		}
		if t+1 == len(marks) || marks[t+1] != mark {
			b.add(mark, s.Tokens[t].End)
		}
	}
	b.add(run{}, s.End)
	b.mentions += len(s.Mentions)
}

func (b *builder) eventCard(s *document.Sentence, e document.Event, sentence, trigger int) eventCard {
	card := eventCard{
		Sentence: sentence, Type: e.Type, Subtype: e.Subtype, Word: b.doc.Slice(s.SpanOf(e.Trigger)), Date: e.Date, Trigger: trigger, Confidence: e.Confidence,
		Counted: e.Factuality == document.Asserted && !s.Quoted && !e.Repeat,
	}
	badge := func(name string, earned bool) {
		if earned && name != "" {
			card.Badges = append(card.Badges, name)
		}
	}
	badge(string(e.Factuality), e.Factuality != document.Asserted)
	badge("quoted", s.Quoted)
	badge("attributed", e.Attributed)
	badge("repeat", e.Repeat)
	for _, a := range e.Arguments {
		card.Arguments = append(card.Arguments, b.argument(s, a.Role, a.Mention))
	}
	return card
}

func (b *builder) relationCard(s *document.Sentence, r document.Relation, sentence int) relationCard {
	card := relationCard{Sentence: sentence, Type: r.Type, Head: b.argument(s, "", r.Head), Tail: b.argument(s, "", r.Tail), Confidence: r.Confidence}
	if r.Factuality != "" && r.Factuality != document.Asserted {
		card.Badges = append(card.Badges, string(r.Factuality))
	}
	if r.Former {
		card.Badges = append(card.Badges, "former")
	}
	return card
}

func (b *builder) argument(s *document.Sentence, role string, mention int) argument {
	m := s.Mentions[mention]
	return argument{role, b.name(s, m), m.Type, b.mentions + mention + 1}
}

func (b *builder) name(s *document.Sentence, m document.Mention) string {
	return cmp.Or(m.Canonical, m.Phrase, b.doc.Slice(s.SpanOf(m.Words)))
}
