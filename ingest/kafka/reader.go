package kafka

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v4"
	kafkago "github.com/segmentio/kafka-go"
)

// unpackers is how many compressed batches a consumer has open at once. Each holds
// a codec's buffers and one record, so memory does not grow with the partitions.
const unpackers = 4

// read sends a partition's records from offset on, until ctx ends or the consumer's end is reached.
func (a *assignment) read(ctx context.Context, p Partition, offset int64, out chan<- *Message) {
	c, activity := a.consumer, "read "+p.String()
	defer c.failures.forget(activity)
	if start, placed := c.starts[p]; placed && offset == unknown {
		offset = start
	}
	for {
		err := backoff.Retry(func() error {
			fetched, err := c.nextPage(ctx, p, offset)
			if err == nil && ctx.Err() == nil {
				c.failures.Set(activity, nil)
				offset, err = a.send(ctx, a.trackers[p], fetched, out)
			}
			if ctx.Err() == nil {
				c.failures.Set(activity, err)
			}
			return err
		}, BackOffUntilDone(ctx))
		if err != nil || ctx.Err() != nil || c.options.UntilEnd && offset >= c.ends[p] {
			return
		}
	}
}

// send returns the offset to go on from, also after an error.
func (a *assignment) send(ctx context.Context, t *tracker, fetched page, out chan<- *Message) (next int64, err error) {
	t.setHighWater(fetched.highWater)
	next, arrived, cost := fetched.first, time.Now(), 0
	for _, b := range fetched.batches {
		t.reach(next)
		err := a.inTurn(ctx, b, func() error {
			return fetched.eachIn(b, func(r Stored) error {
				next, cost = r.Offset+1, cost+len(r.Key)+r.Size()+recordCost
				return a.sendRecord(ctx, t, r, arrived, out)
			})
		})
		if err != nil {
			return next, fmt.Errorf("cannot read %s from offset %d: %w", fetched.partition, next, err)
		}
	}
	if next = fetched.next; a.consumer.allowances[fetched.partition.Topic].spend(ctx, cost) {
		next = max(next, fetched.highWater)
	}
	t.reach(next)
	return next, nil
}

// inTurn waits for one of the unpackers if a batch is compressed.
func (a *assignment) inTurn(ctx context.Context, b batch, read func() error) error {
	if b.attributes().Compression() != 0 {
		if err := a.unpacking.Acquire(ctx, 1); err != nil {
			return err
		}
		defer a.unpacking.Release(1)
	}
	return read()
}

func (a *assignment) sendRecord(ctx context.Context, t *tracker, r Stored, arrived time.Time, out chan<- *Message) error {
	entry := t.open(r, arrived)
	message := &Message{Stored: r, revoked: &a.revoked, done: func() {
		// A revoked message may have been dropped, and must never count as finished.
		if !a.revoked.Load() {
			t.finish(entry)
		}
		a.sent.Done()
	}}
	a.sent.Add(1)
	select {
	case out <- message:
		a.consumer.metrics.records.WithLabelValues(r.Topic).Inc()
	case <-ctx.Done():
		a.sent.Done()
	}
	return ctx.Err()
}

// nextPage returns the records at offset or, if that is not in the log, an empty page that leads back into it.
func (c *Consumer) nextPage(ctx context.Context, p Partition, offset int64) (page, error) {
	if offset == unknown {
		starts, err := c.cluster.listOffsets(ctx, logStart, p)
		return page{next: starts[p]}, err
	}
	wait := fetchWait
	if c.options.UntilEnd && offset >= c.ends[p] {
		wait = 0
	}
	fetched, err := c.cluster.fetch(ctx, p, offset, wait)
	if errors.Is(err, kafkago.OffsetOutOfRange) {
		return c.relocate(ctx, p, offset)
	}
	if c.options.UntilEnd {
		fetched = fetched.before(max(c.ends[p], offset))
	}
	return fetched, err
}

// relocate reports an offset that is outside the log. Starting over is safe,
// because indexing a record again changes nothing.
func (c *Consumer) relocate(ctx context.Context, p Partition, offset int64) (page, error) {
	starts, err := c.cluster.listOffsets(ctx, logStart, p)
	if err != nil {
		return page{}, err
	}
	if c.options.Sample != (Sample{}) {
		return page{next: starts[p]}, nil // It never meant to read every record.
	}
	if lost := starts[p] - offset; lost > 0 {
		slog.Error("Kafka deleted records before they were read; raise the topic's retention or add replicas",
			"partition", p.String(), "from", offset, "records", lost)
		c.metrics.expired.WithLabelValues(p.Topic).Add(float64(lost))
	} else {
		slog.Error("the group's offset is past the end of the partition, which was truncated or created anew; reading it from the start",
			"partition", p.String(), "offset", offset)
		c.metrics.rewinds.WithLabelValues(p.Topic).Inc()
	}
	return page{next: starts[p]}, nil
}
