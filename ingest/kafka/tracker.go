package kafka

import (
	"container/list"
	"sync"
	"time"
)

// unknown is the position of a partition before its first fetch.
const unknown = -1

// tracker follows the unfinished records of one partition during one assignment.
type tracker struct {
	mu sync.Mutex
	// unfinished holds an entry for each record, in offset order.
	unfinished list.List
	next       int64
	highWater  int64
}

type entry struct {
	offset int64
	// time is the record's own.
	time, fetched time.Time
}

func newTracker() *tracker { return &tracker{next: unknown} }

// open enters the next record, and returns what finish needs.
func (t *tracker) open(r Stored, fetched time.Time) *list.Element {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.next = r.Offset + 1
	return t.unfinished.PushBack(entry{r.Offset, r.Time, fetched})
}

// reach notes that every record before an offset has been entered.
func (t *tracker) reach(next int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.next = next
}

func (t *tracker) finish(e *list.Element) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unfinished.Remove(e)
}

// position is the offset that is safe to commit: every record before it is finished.
func (t *tracker) position() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.oldest().offset
}

func (t *tracker) oldest() entry {
	if first := t.unfinished.Front(); first != nil {
		oldest, _ := first.Value.(entry)
		return oldest
	}
	return entry{offset: t.next}
}

// held returns how long ago the oldest unfinished record was fetched.
func (t *tracker) held() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unfinished.Len() == 0 {
		return 0
	}
	return time.Since(t.oldest().fetched)
}

func (t *tracker) setHighWater(offset int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.highWater = offset
}

// lag returns how far the position is from the end of the log, and the age of the oldest unfinished record.
func (t *tracker) lag() (records int64, age time.Duration, known bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	oldest := t.oldest()
	if !oldest.time.IsZero() {
		age = max(time.Since(oldest.time), 0)
	}
	return max(t.highWater, t.next) - oldest.offset, age, t.next != unknown
}
