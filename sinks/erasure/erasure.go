// Package erasure keeps what `factmill delete` erased on a Kafka topic. That
// outlives the indices, so filling them again revives nothing.
package erasure

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"factmill/document"
	"factmill/ingest/selection"
)

// Format is the version of the entries that this program writes and reads.
const Format = 1

// Erasure is one entry of the log. It holds no names, and stays small however many documents it erased.
type Erasure struct {
	Format int `json:"format"`
	// Selected picks among the records that Kafka held at the time.
	Selected *selection.Matcher `json:"selected,omitempty"`
	// Ends has the next offset of each topic's partitions. Until is the time of the
	// erasure, or an erased record's later timestamp. It keeps an erasure from reaching
	// into a topic that was created anew, and alone bounds one that has no Ends.
	Ends  map[string]map[int]int64 `json:"ends,omitempty"`
	Until time.Time                `json:"until"`
	// Records are erased whatever they hold: they are unusable edits of erased documents.
	Records []Record `json:"records,omitempty"`
}

// Record is a place in a topic.
type Record struct {
	Topic string `json:"topic"`
	document.Position
}

// Covers reports whether a document's record was erased. The document must have a Position.
func (e Erasure) Covers(d *document.Document) bool {
	if d.Received.After(e.Until) {
		return false
	}
	if ends, known := e.Ends[d.Topic]; known && d.Position.Offset >= ends[d.Position.Partition] {
		return false
	}
	return e.Selected != nil && e.Selected.Matches(d) || slices.Contains(e.Records, Record{d.Topic, *d.Position})
}

func parse(value []byte) (Erasure, error) {
	var e Erasure
	err := json.Unmarshal(value, &e)
	switch {
	case e.Format > Format:
		return e, fmt.Errorf("it has format %d and this program reads format %d: use a newer factmill", e.Format, Format)
	case err != nil || e.Format != Format || e.Until.IsZero():
		return e, errors.New("it is not an erasure of factmill: keep other producers off this topic")
	}
	return e, nil
}
