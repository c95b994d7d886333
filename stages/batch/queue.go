package batch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// Queue hands sentences to model workers. A batch is formed only when a worker
// asks for one, so it is as full and as even as the wait for that worker made
// possible. The caller bounds what it adds. A Queue is safe for concurrent use.
type Queue[T any] struct {
	mu sync.Mutex
	// pools has one for each group with sentences waiting.
	pools  map[string]*pool[T]
	limits Limits
	closed bool
	// changed is closed, and replaced, when a waiting worker should look again.
	changed chan struct{}
}

// NewQueue returns an empty queue.
func NewQueue[T any](limits Limits) *Queue[T] {
	return &Queue[T]{pools: map[string]*pool[T]{}, limits: limits, changed: make(chan struct{})}
}

// Add queues the sentences of one document, which share a Group. It never blocks.
func (q *Queue[T]) Add(entries ...Entry[T]) {
	if len(entries) == 0 {
		return
	}
	q.change(func() {
		group := entries[0].Group
		if q.pools[group] == nil {
			q.pools[group] = &pool[T]{}
		}
		newReserve(entries, q.limits).fill(q.pools[group], time.Now())
	})
}

// take forms a batch, and lets its documents put more sentences behind those that wait.
func (q *Queue[T]) take(p *pool[T]) Batch[T] {
	batch, now := p.take(q.limits), time.Now()
	for _, entry := range batch {
		entry.reserve.room += entry.Cost
		entry.reserve.fill(p, now)
	}
	if p.sentences == 0 {
		delete(q.pools, batch[0].Group)
	}
	return batch
}

// SetLimits applies to every batch formed from now on.
func (q *Queue[T]) SetLimits(limits Limits) { q.change(func() { q.limits = limits }) }

// Close says that nothing more will be added, so what is left goes out without waiting.
func (q *Queue[T]) Close() { q.change(func() { q.closed = true }) }

func (q *Queue[T]) change(apply func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	apply()
	close(q.changed)
	q.changed = make(chan struct{})
}

// Next blocks until enough sentences wait to fill a batch, or the oldest has
// waited MaxWait. It returns nil once the queue is closed and empty, or ctx ends.
func (q *Queue[T]) Next(ctx context.Context) Batch[T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	for ctx.Err() == nil {
		var due <-chan time.Time
		if len(q.pools) > 0 {
			first := slices.MinFunc(slices.Collect(maps.Values(q.pools)), func(a, b *pool[T]) int { return a.due(q.limits).Compare(b.due(q.limits)) })
			wait := time.Until(first.due(q.limits))
			if q.closed || wait <= 0 {
				return q.take(first)
			}
			due = time.After(wait)
		} else if q.closed {
			break
		}
		changed := q.changed
		q.mu.Unlock()
		select {
		case <-changed:
		case <-due:
		case <-ctx.Done():
		}
		q.mu.Lock()
	}
	return nil
}
