package batch

import (
	"cmp"
	"slices"
	"time"
)

// paddingShare is the part of the token budget that a batch may spend on
// padding. Beyond it, a second model call is cheaper than the wasted work.
const paddingShare = 16

// pool holds the waiting sentences by length. Forming a batch takes time in
// proportion to the distinct lengths and the batch, not to the sentences waiting.
type pool[T any] struct {
	// buckets are sorted by cost; each holds one cost, oldest first, and is never empty.
	buckets   [][]Entry[T]
	sentences int
	tokens    int
	arrivals  uint64
}

func (p *pool[T]) add(entry Entry[T]) {
	entry.Cost = max(entry.Cost, 1)
	entry.arrival = p.arrivals
	p.arrivals++
	p.sentences++
	p.tokens += entry.Cost

	i, found := slices.BinarySearchFunc(p.buckets, entry.Cost, func(bucket []Entry[T], cost int) int {
		return cmp.Compare(bucket[0].Cost, cost)
	})
	if !found {
		p.buckets = slices.Insert(p.buckets, i, nil)
	}
	p.buckets[i] = append(p.buckets[i], entry)
}

// oldest returns the bucket of the sentence that has waited longest.
func (p *pool[T]) oldest() int {
	oldest := 0
	for i, bucket := range p.buckets {
		if bucket[0].arrival < p.buckets[oldest][0].arrival {
			oldest = i
		}
	}
	return oldest
}

// due returns when a batch should be formed from a pool that is not empty.
func (p *pool[T]) due(limits Limits) time.Time {
	added := p.buckets[p.oldest()][0].Added
	if p.tokens >= limits.Tokens || p.sentences >= limits.Sentences {
		return added
	}
	return added.Add(limits.MaxWait)
}

// take forms a batch from a pool that is not empty. It starts with the oldest
// sentence, so that none starves, and grows by whichever neighbour in length
// adds the least padding.
func (p *pool[T]) take(limits Limits) Batch[T] {
	var (
		batch         Batch[T]
		used, longest int
	)
	// padding is what the batch would waste with a bucket's next sentence, if that is allowed.
	padding := func(bucket int) (waste int, allowed bool) {
		if bucket < 0 || bucket >= len(p.buckets) {
			return 0, false
		}
		cost := p.buckets[bucket][0].Cost
		padded := max(longest, cost) * (len(batch) + 1)
		waste = padded - used - cost
		return waste, padded <= limits.Tokens && waste <= limits.Tokens/paddingShare
	}

	next := p.oldest()
	shorter, longer := next, next+1
	for {
		entry := p.pop(next)
		batch, used, longest = append(batch, entry), used+entry.Cost, max(longest, entry.Cost)
		if len(p.buckets[next]) == 0 {
			if next == shorter {
				shorter--
			} else {
				longer++
			}
		}
		down, downAllowed := padding(shorter)
		up, upAllowed := padding(longer)
		if len(batch) >= limits.Sentences || !downAllowed && !upAllowed {
			break
		}
		next = longer
		if downAllowed && (!upAllowed || down <= up) {
			next = shorter
		}
	}
	p.buckets = slices.DeleteFunc(p.buckets, func(bucket []Entry[T]) bool { return len(bucket) == 0 })
	return batch
}

func (p *pool[T]) pop(bucket int) Entry[T] {
	entry := p.buckets[bucket][0]
	p.buckets[bucket][0] = Entry[T]{} // or the bucket's array would keep the document alive
	p.buckets[bucket] = p.buckets[bucket][1:]
	p.sentences--
	p.tokens -= entry.Cost
	return entry
}
