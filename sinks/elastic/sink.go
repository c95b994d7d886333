// Package elastic keeps documents and their facts in Elasticsearch or
// OpenSearch. docs/indices.md describes the rows and the rules that make
// edits, deletes and replays safe.
package elastic

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"factmill/config"
	"factmill/document"
	"factmill/sinks"
)

// Options say where rows go and which fields they have.
type Options struct {
	Search config.Search
	// Schema gives the event roles, and Topics the passed-through fields.
	Schema document.Schema
	Topics config.Topics
	// Follower, unless it is nil, mirrors the live generation. Analyse serves it when two writers race.
	Follower sinks.Follower
	Analyse  Analyse
	// Quiet says that what is written is no news, as in a backfill. The incidents' follower is told so.
	Quiet bool
	// Registerer and Logger may be nil.
	Registerer prometheus.Registerer
	Logger     *slog.Logger
}

// Sink writes documents. Any number of sinks may share the same indices.
//
// A version carries its offset, so most records may come in any order. Those of
// one partition that share a Name, or a Kafka key, must keep theirs: a deletion
// learns from the version before it which late copies to hold back.
type Sink struct {
	indices *Indices
	bulk    atomic.Pointer[config.Bulk]
	// roles is the layout's, with those that documents have brought since.
	roles map[string]string
	// checked is the generation whose mappings were last found to fit.
	checked generation
	// hasFormat1 says whether it then held documents of format 1.
	hasFormat1 bool
}

var _ sinks.Sink = (*Sink)(nil)

// idleProbe is how often a sink with nothing to write looks at the server, to keep Ready true to life.
const idleProbe = 5 * time.Second

// New makes a sink without contacting the server.
func New(o Options) (*Sink, error) {
	indices, err := newIndices(o, forever)
	if err != nil {
		return nil, err
	}
	s := &Sink{indices: indices, roles: indices.layout.roles}
	s.SetBulk(o.Search.Bulk)
	return s, nil
}

// Indices returns the sink's indices, for reads that do not wait for a server in trouble.
func (s *Sink) Indices() *Indices { return s.indices.retryingFor(noRetry) }

// SetBulk resizes the writes that follow. It is safe to call while Run runs.
func (s *Sink) SetBulk(b config.Bulk) { s.bulk.Store(&b) }

// Ready returns nil after Prepare, for as long as the server takes writes, and
// otherwise what the sink is waiting for. It does not block.
func (s *Sink) Ready() error { return s.indices.client.health.get() }

// Check tests the connection, the mappings and the permission to read and
// write. It changes nothing, does not wait for a server that is down, and
// returns a line that describes what it found.
func (s *Sink) Check(ctx context.Context) (string, error) {
	return s.indices.retryingFor(noRetry).check(ctx)
}

// Prepare creates the indices, unless one of them was deleted, and checks their
// mappings against the schema.
// Call it before consuming. It waits for a server that is
// down or refuses the credentials, and fails if the mappings cannot be used.
func (s *Sink) Prepare(ctx context.Context) error {
	return s.indices.client.retryUntilFixed(ctx, func() error {
		g, err := s.indices.ensure(ctx, refuseLost)
		if err == nil {
			err = s.adopt(ctx, g)
		}
		return permanentIfUnfit(err)
	})
}

// Run writes items in bulk until the channel is closed and all are
// acknowledged. It reads no more while the server is in trouble, and keeps
// trying without limit. It fails only when ctx ends; what was not acknowledged
// by then is safe to send again.
func (s *Sink) Run(ctx context.Context, items <-chan sinks.Item) error {
	var long longWrite
	defer long.wait()
	for open := true; open; {
		var batch []sinks.Item
		if batch, open = s.gather(ctx, items); len(batch) > 0 {
			if err := s.writeBeside(ctx, batch, &long); err != nil {
				return err
			}
		} else if open {
			_, err := s.indices.retryingFor(noRetry).target(ctx)
			_ = s.indices.client.health.set(err) // it returns the previous state
		}
	}
	long.wait()
	return ctx.Err()
}

// gather returns the next batch, which is empty after an idle spell. A long document ends its batch.
func (s *Sink) gather(ctx context.Context, items <-chan sinks.Item) (batch []sinks.Item, open bool) {
	deadline := time.NewTimer(idleProbe)
	defer deadline.Stop()
	for text := 0; len(batch) < s.bulk.Load().Documents && text < int(s.bulk.Load().Size); {
		select {
		case item, open := <-items:
			if !open {
				return batch, false
			}
			if len(batch) == 0 {
				deadline.Reset(s.bulk.Load().Wait)
			}
			if batch = append(batch, item); isLong(item) {
				return batch, true
			}
			text += len(item.Document.Text)
		case <-deadline.C:
			return batch, true
		case <-ctx.Done():
			return nil, false
		}
	}
	return batch, true
}

func (s *Sink) write(ctx context.Context, batch []sinks.Item) error {
	client := s.indices.client
	start := time.Now()
	s.learnRoles(batch)
	var changes, own []*change
	for _, item := range batch {
		all := s.withRoles().layout.changesOf(item.Document)
		changes, own = append(changes, all...), append(own, all[0])
	}
	if err := client.retryUntilFixed(ctx, func() error { return s.applyToTarget(ctx, changes) }); err != nil {
		return err
	}
	client.metrics.batchSeconds.Observe(time.Since(start).Seconds())
	client.metrics.batchDocuments.Observe(float64(len(batch)))
	for i, item := range batch {
		client.metrics.documents.WithLabelValues(string(own[i].outcome)).Inc()
		item.Ack(errors.Join(own[i].err, own[i].unfollowed))
	}
	return nil
}

// applyToTarget writes the changes again if another generation went live meanwhile.
func (s *Sink) applyToTarget(ctx context.Context, changes []*change) error {
	var written generation
	for {
		target, err := s.indices.target(ctx)
		if err != nil || target == written {
			return err
		}
		if err := s.applyTo(ctx, target, changes); err != nil {
			s.checked = generation{}
			return err
		}
		written = target
	}
}

func (s *Sink) adopt(ctx context.Context, g generation) (err error) {
	if s.hasFormat1, err = s.indices.hasFormat1Documents(ctx, g); err == nil {
		s.checked = g
	}
	return err
}

func (s *Sink) applyTo(ctx context.Context, target generation, changes []*change) error {
	if target != s.checked {
		if err := s.withRoles().fitMappings(ctx, target); err != nil {
			return err
		}
		if err := s.adopt(ctx, target); err != nil {
			return err
		}
		s.shareRoles(ctx, target)
	}
	w := s.indices.writer(target, s.bulk.Load().Size)
	w.hasFormat1 = s.hasFormat1
	if err := w.apply(ctx, changes); err != nil {
		return err
	}
	if slices.ContainsFunc(changes, func(c *change) bool { return c.err != nil }) {
		// A document is blamed only if the indices are sound and take a sound row.
		if _, err := s.withRoles().missingFields(ctx, target); err != nil {
			return err
		}
		if err := w.probe(ctx, allKinds[:]...); err != nil {
			return err
		}
	}
	if follows, err := s.indices.follows(ctx, target); err != nil || !follows {
		return err
	}
	return s.indices.tell(ctx, w, noticesOf(changes))
}
