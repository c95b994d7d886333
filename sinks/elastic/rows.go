package elastic

import (
	"cmp"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"factmill/document"
)

// Every fact repeats its document's values and its sentence. Bounding those
// keeps the rows of a huge title or sentence from growing with its square; the
// document's own row has them whole.
const (
	maxRepeatedLength = 2048 // code points
	evidenceReach     = 600  // bytes on each side of a fact's words
)

// origin is what every row says of its document. The writer adds Document, once the row is placed.
type origin struct {
	Timestamp string            `json:"@timestamp,omitempty"`
	Document  string            `json:"document,omitempty"`
	ID        string            `json:"id"`
	URL       string            `json:"url,omitempty"`
	Title     string            `json:"title,omitempty"`
	Author    string            `json:"author,omitempty"`
	Site      string            `json:"site,omitempty"`
	Topic     string            `json:"topic,omitempty"`
	Domain    string            `json:"domain,omitempty"`
	Story     string            `json:"story,omitempty"`
	Model     string            `json:"model,omitempty"`
	Fields    map[string]string `json:"fields,omitempty"`
}

type documentRow struct {
	origin
	Key     string   `json:"key,omitempty"`
	Text    string   `json:"text"`
	Foreign bool     `json:"foreign"`
	Notes   []string `json:"notes,omitempty"`
	// Input is nil in a row of format 1.
	Input   *input   `json:"input"`
	Reports []report `json:"incident_reports,omitempty"`
}

// fact is what entities, relations and events have in common.
type fact struct {
	Type          string  `json:"type"`
	Confidence    float64 `json:"confidence"`
	Quoted        bool    `json:"quoted"`
	Evidence      string  `json:"evidence"`
	EvidenceStart int     `json:"evidence_start"`
	EvidenceEnd   int     `json:"evidence_end"`
}

type offsets struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

type point struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

type relationRow struct {
	fact
	Stage     document.Stage `json:"stage,omitempty"`
	Head      string         `json:"head,omitempty"`
	HeadType  string         `json:"head_type"`
	HeadText  string         `json:"head_text"`
	HeadStart int            `json:"head_start"`
	HeadEnd   int            `json:"head_end"`
	Tail      string         `json:"tail,omitempty"`
	TailType  string         `json:"tail_type"`
	TailText  string         `json:"tail_text"`
	TailStart int            `json:"tail_start"`
	TailEnd   int            `json:"tail_end"`

	Factuality document.Factuality `json:"factuality,omitempty"`
	Former     bool                `json:"former"`
	Shares     *document.Shares    `json:"shares,omitempty"`
}

// source is a document that is being turned into rows.
type source struct {
	*document.Document
	points document.CodePoints
}

// fill gives a change the rows of a document.
func (l layout) fill(c *change, d *document.Document) {
	src := source{d, document.NewCodePoints(d.Text)}
	reports := reportsOf(d)
	c.row, c.Rows.Reports = encode(documentRow{l.origin(d, math.MaxInt), d.Key, d.Text, d.Foreign, d.Notes, inputOf(d), reports}), len(reports)
	c.shared = encode(l.origin(d, maxRepeatedLength))
	for _, row := range src.entityRows() {
		c.facts[entities] = append(c.facts[entities], encode(row))
	}
	for _, s := range d.Sentences {
		for _, r := range s.Relations {
			c.facts[relations] = append(c.facts[relations], encode(src.relationRow(s, r)))
		}
		for _, e := range s.Events {
			c.facts[events] = append(c.facts[events], encode(src.eventRow(s, e, l.roles)))
		}
	}
	c.countFacts()
}

func (l layout) origin(d *document.Document, limit int) origin {
	o := origin{
		ID: clip(d.ID, limit), URL: clip(d.URL, limit), Title: clip(d.Title, limit),
		Author: clip(d.Author, limit), Site: clip(d.Site, limit),
		Topic: d.Topic, Domain: d.Domain, Story: d.Story, Model: d.Model, Fields: map[string]string{},
	}
	// Kibana never shows a row without a time.
	if when := d.Timestamp(); !when.IsZero() {
		o.Timestamp = when.Format(time.RFC3339Nano)
	}
	for name, value := range d.Fields {
		if d.Stored != nil || slices.Contains(l.passed, name) { // A stored field is mapped already.
			o.Fields[name] = clip(value, limit)
		}
	}
	return o
}

func (src source) text(s *document.Sentence, w document.Words) string { return src.Slice(s.SpanOf(w)) }

func (src source) offsets(s *document.Sentence, w document.Words) offsets {
	start, end := src.points.Of(s.SpanOf(w))
	return offsets{start, end}
}

// name is what a mention goes by in a search. An unresolved pronoun has none.
func (src source) name(s *document.Sentence, m document.Mention) string {
	if m.Kind == document.Pronoun {
		return m.Canonical
	}
	return cmp.Or(m.Canonical, m.Phrase, src.text(s, m.Words))
}

// fact takes the sentence as evidence, or from a very long one the part around the given words.
func (src source) fact(s *document.Sentence, around document.Words, label string, confidence float64) fact {
	focus := s.SpanOf(around)
	span := document.Span{Start: max(s.Start, focus.Start-evidenceReach), End: min(s.End, focus.End+evidenceReach)}
	for span.Start < focus.Start && !utf8.RuneStart(src.Text[span.Start]) {
		span.Start++
	}
	for span.End < s.End && !utf8.RuneStart(src.Text[span.End]) {
		span.End++
	}
	start, end := src.points.Of(span)
	return fact{label, rounded(confidence), s.Quoted, src.Slice(span), start, end}
}

func (src source) relationRow(s *document.Sentence, r document.Relation) relationRow {
	head, tail := s.Mentions[r.Head], s.Mentions[r.Tail]
	headAt, tailAt := src.offsets(s, head.Words), src.offsets(s, tail.Words)
	return relationRow{
		src.fact(s, head.Words, r.Type, r.Confidence), r.Stage,
		src.name(s, head), head.Type, src.text(s, head.Words), headAt.Start, headAt.End,
		src.name(s, tail), tail.Type, src.text(s, tail.Words), tailAt.Start, tailAt.End,
		r.Factuality, r.Former, r.Shares.Rounded(rounded),
	}
}

// rounded keeps four decimals, and turns what JSON cannot hold into 0.
func rounded(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return math.Round(x*1e4) / 1e4
}

func pointOf(p *document.Place) *point { return &point{rounded(p.Lat), rounded(p.Lon)} }

// clip shortens text to a number of code points, and shows that it did.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for i := range text {
		if limit == 0 {
			return text[:i] + "…"
		}
		limit--
	}
	return text
}

func appendNew(list []string, value string) []string {
	if value == "" || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}
