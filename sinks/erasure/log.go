package erasure

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v4"

	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/ingest/record"
)

const (
	followInterval = 2 * time.Second
	// recordsPerEntry keeps an entry under the 1 MB that brokers take by default.
	recordsPerEntry = 2000
)

var topicSettings = map[string]string{"retention.ms": "-1", "retention.bytes": "-1", "cleanup.policy": "delete"}

// errUnreadable stops a start, since going on without an erasure would revive its documents.
var errUnreadable = errors.New("an erasure cannot be read")

// Log is the erasures on a topic, which the first one creates.
type Log struct {
	cluster  *kafka.Cluster
	topic    string
	sources  []string
	failures kafka.Failures

	erasures atomic.Pointer[[]Erasure]
	// next belongs to the goroutine of Load and Follow.
	next map[kafka.Partition]int64
}

// Open returns an empty log without contacting the cluster. If it creates the topic, that has the replicas of the sources.
func Open(cluster *kafka.Cluster, topic string, sources ...string) *Log {
	l := &Log{cluster: cluster, topic: topic, sources: sources, next: map[kafka.Partition]int64{}}
	l.erasures.Store(new([]Erasure))
	return l
}

// Covers reports whether any erasure that was read covers a document. It is safe to call while Follow runs.
func (l *Log) Covers(d *document.Document) bool {
	return slices.ContainsFunc(*l.erasures.Load(), func(e Erasure) bool { return e.Covers(d) })
}

// Load reads all erasures. It waits for a cluster that is down, and fails on wrong settings.
func (l *Log) Load(ctx context.Context) error {
	return backoff.Retry(func() error {
		err := l.readNew(ctx)
		if kafka.IsMisconfigured(err) || errors.Is(err, errUnreadable) {
			return backoff.Permanent(fmt.Errorf("kafka.erasure_topic: %w", err))
		}
		l.failures.Set("read erasures", err)
		return err
	}, kafka.BackOffUntilDone(ctx))
}

// WarnIfHidden says so if this login may not see the topic, which then looks as if nothing was ever erased.
func (l *Log) WarnIfHidden(ctx context.Context, group string) {
	if l.cluster.IsHidden(ctx, group, l.topic) {
		slog.Warn("this login may not read the erasures, so filling new indices would revive erased documents: grant it Read", "topic", l.topic)
	}
}

// Follow reads new erasures until ctx ends, and calls erased when there were some. Call it after Load.
func (l *Log) Follow(ctx context.Context, erased func()) {
	ticks := time.NewTicker(followInterval)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
			known := l.erasures.Load()
			if err := l.readNew(ctx); ctx.Err() == nil {
				l.failures.Set("read erasures", err)
			}
			if l.erasures.Load() != known {
				erased()
			}
		}
	}
}

func (l *Log) readNew(ctx context.Context) error {
	starts, ends, err := l.cluster.Bounds(ctx, l.topic)
	if errors.Is(err, kafka.ErrNoTopic) {
		clear(l.next)
		return nil
	} else if err != nil {
		return err
	}
	for p, end := range ends {
		err := l.cluster.Read(ctx, p, max(starts[p], l.next[p]), end, func(r kafka.Stored) error {
			e, err := parse(r.Value)
			if err != nil {
				return fmt.Errorf("%w at offset %d of %s: %w", errUnreadable, r.Offset, p, err)
			}
			l.erasures.Store(new(append(slices.Clip(*l.erasures.Load()), e)))
			l.next[p] = r.Offset + 1
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Append returns nil once every in-sync replica holds the erasure.
func (l *Log) Append(ctx context.Context, e Erasure) error {
	e.Format = Format
	entries := []Erasure{{Format: Format, Selected: e.Selected, Ends: e.Ends, Until: e.Until}}
	for chunk := range slices.Chunk(e.Records, recordsPerEntry) {
		entries = append(entries, Erasure{Format: Format, Until: e.Until, Records: chunk})
	}
	var records []record.Record
	for _, entry := range entries {
		value, err := json.Marshal(entry)
		if err != nil {
			return err
		}
		records = append(records, record.Record{Value: value, Time: time.Now()})
	}
	if err := l.cluster.EnsureTopic(ctx, l.topic, topicSettings, l.sources...); err != nil {
		return err
	}
	producer := l.cluster.Producer(l.topic)
	defer producer.Close()
	const attempts = 8 // A new topic takes a moment to get its leader.
	return backoff.Retry(func() error {
		tooLarge, err := producer.Send(ctx, records)
		if len(tooLarge) > 0 {
			return backoff.Permanent(fmt.Errorf("the selection is too large for topic %q: erase fewer ids at a time", l.topic))
		}
		return err
	}, backoff.WithMaxRetries(kafka.BackOffUntilDone(ctx), attempts))
}
