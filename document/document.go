// Package document holds the data that flows through factmill. A document goes
// one way and gathers annotations; this package imports nothing else of ours.
package document

import (
	"fmt"
	"slices"
	"time"
)

// Document is one article or post.
type Document struct {
	// ID is the source's own id, else the Kafka key, the URL or a content hash.
	ID string
	// Topic, Key and Domain are empty for a document that was read from a file.
	Topic  string
	Key    string
	Domain string
	// Origin is the file and line of a document that was read from one.
	Origin string
	// Version orders the edits of a document: its update time, else the record's time.
	Version time.Time
	// Deleted marks a tombstone or a delete event, which has no text.
	Deleted bool
	// ByKey marks a deletion that gave no source id: it stands for every document under Key.
	ByKey bool
	// Received is the record's own time. A later tombstone wins, even over a Version from a clock that runs ahead.
	Received time.Time

	URL       string
	Author    string
	Site      string
	Published time.Time // zero when unknown
	// Fields are the values that a topic passes through, by their configured name.
	Fields map[string]string

	// Title and Body are as the source sent them until cleaning, which leaves
	// a clean Title, an empty Body, and Text.
	Title string
	Body  string
	// Text is the cleaned text, title first. Every Span points into it.
	Text string
	// Quotes are the parts of Text that quote another post.
	Quotes []Span
	// Foreign is set when Text is not English: it is indexed but not analysed.
	Foreign bool

	Sentences []*Sentence
	// Story is shared by near-duplicate articles.
	Story string
	// Model is the version of the model that annotated the sentences.
	Model string
	// Notes say what was skipped or capped, and why.
	Notes []string
}

// Note records something that was skipped or capped, once.
func (d *Document) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(d.Notes, note) {
		d.Notes = append(d.Notes, note)
	}
}

// Slice returns the text that a span covers.
func (d *Document) Slice(s Span) string { return d.Text[s.Start:s.End] }
