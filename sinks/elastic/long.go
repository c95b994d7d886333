package elastic

import (
	"context"
	"slices"
	"sync"

	"factmill/sinks"
)

// longText is the length from which a document's rows take the server long enough to hold others up.
const longText = 100 << 10

func isLong(item sinks.Item) bool { return len(item.Document.Text) >= longText }

// longWrite is the one long document that is being written beside the batches.
type longWrite struct {
	running sync.WaitGroup
	keys    []string
}

func (l *longWrite) wait() {
	l.running.Wait()
	l.keys = nil
}

// holdsUp reports whether an item may be an edit or a deletion of the long document.
func (l *longWrite) holdsUp(item sinks.Item) bool {
	return l.keys != nil && slices.ContainsFunc(item.Document.OrderKeys(), func(key string) bool { return slices.Contains(l.keys, key) })
}

// writeBeside writes a batch, and does not wait for a long document at its end.
func (s *Sink) writeBeside(ctx context.Context, batch []sinks.Item, long *longWrite) error {
	if slices.ContainsFunc(batch, long.holdsUp) {
		long.wait()
	}
	short, last := batch[:len(batch)-1], batch[len(batch)-1:]
	if !isLong(last[0]) {
		return s.write(ctx, batch)
	}
	if len(short) > 0 {
		if err := s.write(ctx, short); err != nil {
			return err
		}
	}
	long.wait()
	second := &Sink{indices: s.indices, roles: s.roles, checked: s.checked, hasFormat1: s.hasFormat1}
	second.bulk.Store(s.bulk.Load())
	long.keys = last[0].Document.OrderKeys()
	long.running.Go(func() { _ = second.write(ctx, last) }) // It fails only when ctx ends, which Run reports.
	return nil
}
