package kafka

import (
	"container/list"
	"sync"
	"time"
)

// unknown is the position of a partition before its first fetch.
const unknown = -1

// ledger tracks the unfinished records of one partition during one generation.
type ledger struct {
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

func newLedger() *ledger { return &ledger{next: unknown} }

// open enters a page's records, and returns what finish needs for each.
func (l *ledger) open(p page) []*list.Element {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries, now := make([]*list.Element, len(p.records)), time.Now()
	for i, r := range p.records {
		entries[i] = l.unfinished.PushBack(entry{r.Offset, r.Time, now})
	}
	l.next = p.next
	return entries
}

func (l *ledger) finish(e *list.Element) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unfinished.Remove(e)
}

// position is the offset that is safe to commit: every record before it is finished.
func (l *ledger) position() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.oldest().offset
}

func (l *ledger) oldest() entry {
	if first := l.unfinished.Front(); first != nil {
		oldest, _ := first.Value.(entry)
		return oldest
	}
	return entry{offset: l.next}
}

// held returns how long ago the oldest unfinished record was fetched.
func (l *ledger) held() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unfinished.Len() == 0 {
		return 0
	}
	return time.Since(l.oldest().fetched)
}

func (l *ledger) setHighWater(offset int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.highWater = offset
}

// lag returns how far the position is from the end of the log, and the age of the oldest unfinished record.
func (l *ledger) lag() (records int64, age time.Duration, known bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	oldest := l.oldest()
	if !oldest.time.IsZero() {
		age = max(time.Since(oldest.time), 0)
	}
	return max(l.highWater, l.next) - oldest.offset, age, l.next != unknown
}
