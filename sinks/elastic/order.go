package elastic

import (
	"cmp"
	"slices"
	"time"

	"factmill/document"
)

// Times in this file are microseconds since 1970, and 0 when unknown.
const (
	day = int64(24 * time.Hour / time.Microsecond)
	// clockSlack is how far a producer's clock may run ahead of ours and be believed.
	clockSlack = int64(time.Minute / time.Microsecond)
	// rememberedVersions bounds the replaced versions whose copies a row can recognise.
	rememberedVersions = 8
)

func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

// order places a version among the others of its document. A time is only ever
// compared with one from the same clock: the source's, the database's or Kafka's.
type order struct {
	Position *document.Position `json:"position,omitempty"`
	// Received is the record's timestamp. Sent is the same, or the time of writing if that was in the future.
	Received int64 `json:"received,omitempty"`
	Sent     int64 `json:"sent,omitempty"`
	Changed  int64 `json:"changed,omitempty"`
	Updated  int64 `json:"updated,omitempty"`
	// Day says that Updated is the start of a day, and stands for any time in it.
	Day bool `json:"day,omitempty"`
	// Inherited says that Updated is an earlier version's, since this one has none.
	Inherited bool `json:"inherited,omitempty"`

	// Fingerprint is shared by the copies of a version. Replaced has those of the last versions to go.
	Fingerprint string   `json:"fingerprint,omitempty"`
	Replaced    []string `json:"replaced,omitempty"`
	// Removed is the timestamp of the tombstone that deleted this version.
	Removed int64 `json:"removed,omitempty"`
	// Erased is when `factmill delete` last erased the document.
	Erased int64 `json:"erased,omitempty"`
	// Horizon is a timestamp that no record before this one in its partition should exceed.
	Horizon int64 `json:"horizon,omitempty"`
}

func orderOf(d *document.Document) order {
	o := order{Position: d.Position, Received: micros(d.Received), Changed: micros(d.Changed), Updated: micros(d.Updated), Day: d.UpdatedDay}
	now := time.Now().UnixMicro()
	if o.Sent, o.Horizon = o.Received, max(now, o.Received); o.Sent > now+clockSlack {
		o.Sent = now
	}
	// A database may well write one row twice in an instant, and its log sends no late copies.
	if d.Changed.IsZero() && (d.Checksum != "" || d.Deleted) {
		o.Fingerprint = fingerprint(d.Checksum, d.Version())
	}
	return o
}

// compareSending orders two records: by offset within a partition, else by timestamp.
func (held order) compareSending(next order) int {
	a, b := held.Position, next.Position
	switch {
	case a == nil || b == nil || a.Partition != b.Partition:
		return cmp.Compare(held.Sent, next.Sent)
	case b.Offset < a.Offset && next.Sent == next.Received && next.Received > held.Horizon:
		return -1 // It was sent after the other was indexed, so the topic was created anew.
	}
	return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(held.Received, next.Received))
}

func (held order) isOf(next order) bool {
	return held.Position != nil && next.Position != nil && *held.Position == *next.Position && held.Received == next.Received
}

// compareUpdates is 0 unless both have update times, and those settle it.
func (held order) compareUpdates(next order) int {
	switch {
	case held.Updated == 0 || next.Updated == 0 || next.Inherited:
		return 0
	case held.Updated > next.lastUpdate():
		return 1
	case held.lastUpdate() < next.Updated && !held.Inherited:
		return -1
	}
	return 0
}

func (o order) lastUpdate() int64 {
	if o.Day {
		return o.Updated + day - 1
	}
	return o.Updated
}

// replacedCopy reports whether next repeats a version that is gone. Without an
// update time, the copy must also be stamped before what took its place: when a
// producer sends a whole run of records again, the last of them has to win again.
func (held order) replacedCopy(next order) bool {
	return slices.Contains(held.Replaced, next.Fingerprint) &&
		(next.Updated != 0 || next.Received < max(held.Received, held.Removed) || next.Sent != next.Received)
}

// after returns the order of a row once next has taken the place of held.
func (next order) after(held order, deletes bool) order {
	if (next.Updated == 0 || next.Inherited) && held.Updated > next.Updated {
		next.Updated, next.Day, next.Inherited = held.Updated, held.Day, true
	}
	if held.isOf(next) {
		next.Sent = min(next.Sent, held.Sent)
	}
	next.Erased, next.Horizon = max(next.Erased, held.Erased), max(next.Horizon, held.Horizon)
	gone := slices.Concat(held.Replaced, next.Replaced, []string{held.Fingerprint})
	if deletes {
		gone = append(gone, next.Fingerprint)
	}
	next.Replaced = nil
	for _, fingerprint := range gone {
		if deletes || fingerprint != next.Fingerprint {
			next.Replaced = appendNew(next.Replaced, fingerprint)
		}
	}
	next.Replaced = next.Replaced[max(0, len(next.Replaced)-rememberedVersions):]
	return next
}

// outranks reports whether what is stored must stay. docs/indices.md has the rules as a table.
func (s syncState) outranks(incoming syncState) bool {
	held, next := s.order(), incoming.order()
	switch {
	case s.State == "":
		return false
	case incoming.State == deleted && next.Erased > held.Erased && s.Version <= next.Erased:
		return false
	case incoming.State == live && held.Erased != 0 && incoming.Version <= held.Erased:
		return true
	case incoming.State == live && s.repeatsDeleted(next), !held.isOf(next) && s.isCopiedBy(incoming):
		return true
	}
	byChange := 0
	if held.Changed != 0 && next.Changed != 0 {
		byChange = cmp.Compare(held.Changed, next.Changed)
	}
	if c := cmp.Or(byChange, held.compareUpdates(next), held.compareSending(next)); c != 0 {
		return c > 0
	}
	// A marker wins a tie. A document is written again, since the first write
	// may have been cut short, but never from another generation's copy.
	if s.State == live {
		return incoming.State == live && incoming.Carried && !s.Carried
	}
	return s.State != withdrawn
}

// repeatsDeleted reports whether next has the very update time of a version that was deleted or replaced.
func (s syncState) repeatsDeleted(next order) bool {
	held := s.order()
	return (s.State == deleted || held.Inherited) && next.Updated != 0 && next.Updated == held.Updated && !next.Inherited && !next.Day
}

// isCopiedBy spares a deletion that has the update time of the version that it deletes.
func (s syncState) isCopiedBy(incoming syncState) bool {
	next := incoming.order()
	if incoming.State != live && next.Updated != 0 && s.order().compareUpdates(next) <= 0 {
		return false
	}
	return s.order().replacedCopy(next)
}

// covers reports whether a row is a tombstone's marker, and a version was sent before it.
func (s syncState) covers(version syncState) bool {
	return s.State == tombstone && s.order().compareSending(version.order()) >= 0
}

// ofRecord keeps only what Kafka says, which is all that a tombstone goes by.
func (o order) ofRecord() order {
	return order{Position: o.Position, Received: o.Received, Sent: o.Sent, Horizon: o.Horizon}
}
