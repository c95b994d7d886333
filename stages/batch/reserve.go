package batch

import (
	"cmp"
	"slices"
	"time"
)

// shareBatches is how many batches' worth of one document's sentences wait in a pool.
// A short document that comes after a book waits for that much of it.
const shareBatches = 2

// reserve holds back the sentences of a long document, and gives them out as fast as the model takes them.
type reserve[T any] struct {
	// entries are sorted by cost, so that those in the pool need little padding.
	entries []Entry[T]
	// room is the word pieces that the document may still put in the pool.
	room int
}

func newReserve[T any](entries []Entry[T], limits Limits) *reserve[T] {
	r := &reserve[T]{slices.Clone(entries), shareBatches * max(limits.Tokens, 1)}
	if used, _ := Batch[T](entries).Tokens(); used > r.room {
		slices.SortStableFunc(r.entries, func(a, b Entry[T]) int { return cmp.Compare(a.Cost, b.Cost) })
	}
	return r
}

// fill moves sentences into a pool until the document has its share there.
func (r *reserve[T]) fill(p *pool[T], now time.Time) {
	for ; r.room > 0 && len(r.entries) > 0; r.entries = r.entries[1:] {
		entry := r.entries[0]
		entry.Cost, entry.Added, entry.reserve = max(entry.Cost, 1), now, r
		r.room -= entry.Cost
		p.add(entry)
	}
}
