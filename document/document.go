// Package document holds the data that flows through factmill. A document goes
// one way and gathers annotations; this package imports nothing else of ours.
package document

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Document is one article or post.
type Document struct {
	// ID is the source's own id, else the Kafka key, the URL or a content hash.
	// Documents may share it: see Identity.
	ID string
	// CanonicalID, if set, stands for ID in comparisons: see Name.
	CanonicalID string
	Scope       Scope
	// Unnamed is set when the source gave no id of its own.
	Unnamed bool
	// EarlierIDs are the other ids under which indices of format 1 may hold the document.
	EarlierIDs []string
	// Topic, Key and Domain are empty for a document that was read from a file.
	Topic  string
	Key    string
	Domain string
	// Origin is the file and line of a document that was read from one.
	Origin string
	// Deleted marks a tombstone or a delete event, which has no text.
	Deleted bool
	// ByKey marks a deletion that gave no id and no URL: it stands for every document under Key.
	ByKey bool

	// The rest of this group orders the versions of a document. Each time comes from
	// another clock, and is zero when unknown. docs/indices.md has the rules.

	// Updated is the source's update time. UpdatedDay says that it gave only the day.
	Updated    time.Time
	UpdatedDay bool
	// Changed is when a database made the change that Debezium reports.
	Changed time.Time
	// Received is the Kafka record's timestamp, and Position its place, which a file's documents lack.
	Received time.Time
	Position *Position
	// Checksum is a hash of the title and body as the source sent them.
	Checksum string

	// Stored is set on a document that was read back from the index, to be analysed again.
	Stored *Stored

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
	Incidents []Incident
	// Story is shared by near-duplicate articles.
	Story string
	// Model is the version of the model that annotated the sentences.
	Model string
	// Notes say what was skipped or capped, and why.
	Notes []string
}

// MaxAhead is how far in the future a source's date may lie and be believed.
const MaxAhead = 31 * 24 * time.Hour

// Position is a record's place in its Kafka topic.
type Position struct {
	Partition int   `json:"partition"`
	Offset    int64 `json:"offset"`
}

// Stored is a document's place in the index, and the Version and Revision that its row had when it was read.
type Stored struct {
	Row, Identity, Version string
	Revision               int64
}

// Version is the best time there is for this version of the document. It may
// come from any clock, so it cannot order two versions.
func (d *Document) Version() time.Time {
	return cmp.Or(d.Changed.UTC(), d.Updated.UTC(), d.Received.UTC())
}

// Timestamp is the time by which a document is listed and ages.
func (d *Document) Timestamp() time.Time { return cmp.Or(d.Published.UTC(), d.Version()) }

// Note records something that was skipped or capped, once.
func (d *Document) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(d.Notes, note) {
		d.Notes = append(d.Notes, note)
	}
}

// Slice returns the text that a span covers.
func (d *Document) Slice(s Span) string { return d.Text[s.Start:s.End] }
