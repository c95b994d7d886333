package elastic

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"factmill/document"
)

// state says what a row of the documents index stands for. The public alias shows only live rows.
type state string

const (
	live state = "live"
	// deleted is the marker of one document.
	deleted state = "deleted"
	// tombstone is the marker of a Kafka key: it covers every version under that key up to its own.
	tombstone state = "tombstone"
	// withdrawn stands for a version of which the server rejected a row. That version may be sent again.
	withdrawn state = "withdrawn"
)

// syncState is the part of a document's row that orders its writers.
type syncState struct {
	State   state `json:"state"`
	Version int64 `json:"version"` // in microseconds since 1970
	// Ahead is how far Version lies after the time of its record.
	Ahead int64 `json:"ahead,omitempty"`
	// Key is the id of the marker that a tombstone for this document would leave.
	Key string `json:"key,omitempty"`
	// Rows counts the facts of this version. Highest counts those that any
	// version ever set out to write, and so bounds the rows that can exist.
	Rows    counts `json:"rows,omitzero"`
	Highest counts `json:"highest,omitzero"`
	// Carried marks a copy from another generation.
	Carried bool `json:"carried,omitempty"`
}

type counts struct {
	Entities  int `json:"entities"`
	Relations int `json:"relations"`
	Events    int `json:"events"`
}

func (c counts) of(k kind) int { return [...]int{c.Entities, c.Relations, c.Events}[k] }

func (c counts) atLeast(other counts) counts {
	return counts{max(c.Entities, other.Entities), max(c.Relations, other.Relations), max(c.Events, other.Events)}
}

// outranks reports whether what is stored must stay. A marker wins a tie. An
// equal version of a document is written again, since the first write may have
// been cut short, but never from another generation's copy.
func (l syncState) outranks(other syncState) bool {
	switch {
	case l.State == "":
		return false
	case l.Version != other.Version:
		return l.Version > other.Version
	case l.State == live:
		return other.State == live && other.Carried && !l.Carried
	}
	return l.State != withdrawn
}

// sentBy reports whether a version had been sent by the time of a tombstone.
func (l syncState) sentBy(tombstone int64) bool { return l.Version-l.Ahead <= tombstone }

// outcome is a label of the documents metric.
type outcome string

const (
	outcomeIndexed  outcome = "indexed"
	outcomeDeleted  outcome = "deleted"
	outcomeOutdated outcome = "outdated"
	outcomeRejected outcome = "rejected"
)

// change is what one record does to one row of the documents index and to its facts.
type change struct {
	id        string
	syncState syncState
	// row is the document's own, less the syncState. Shared is what each of the facts repeats.
	row, shared []byte
	facts       [len(factKinds)][][]byte

	// revision is the version that the server gave the row when this change
	// claimed it, or 0. It fences the facts: a later claim always has a higher one.
	revision int64
	// factConflict is set when a fact had a higher revision. If no rival explains that,
	// someone deleted the document's row by hand, and claiming again catches up.
	factConflict bool
	outcome      outcome
	err          error
}

func (c *change) countFacts() {
	c.syncState.Rows = counts{len(c.facts[entities]), len(c.facts[relations]), len(c.facts[events])}
}

// identity hashes, because an id over 512 bytes fails a whole bulk request.
func identity(sort, topic, value string) string {
	sum := sha256.Sum256([]byte(sort + "\x00" + topic + "\x00" + value))
	return hex.EncodeToString(sum[:16])
}

func factID(document string, ordinal int) string { return document + "-" + strconv.Itoa(ordinal) }

func (l layout) changeOf(d *document.Document) *change {
	// A document that came without a key answers to a tombstone with its id.
	key := identity("key", d.Topic, cmp.Or(d.Key, d.ID))
	c := &change{id: identity("id", d.Topic, d.ID), syncState: syncState{State: live, Version: d.Version.UnixMicro(), Key: key}}
	switch {
	case d.Deleted && d.ByKey:
		return &change{id: key, syncState: syncState{State: tombstone, Version: c.syncState.Version}}
	case d.Deleted:
		c.syncState.State = deleted
	default:
		if !d.Received.IsZero() {
			c.syncState.Ahead = max(0, c.syncState.Version-d.Received.UnixMicro())
		}
		l.fill(c, d)
	}
	return c
}
