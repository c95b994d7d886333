package kafka

import (
	"context"
	"errors"
	"log/slog"

	"github.com/cenkalti/backoff/v4"
	kafkago "github.com/segmentio/kafka-go"
)

// read sends a partition's records from offset on, until ctx ends or the consumer's end is reached.
func (a *assignment) read(ctx context.Context, p Partition, offset int64, out chan<- *Message) {
	c, activity := a.consumer, "read "+p.String()
	defer c.failures.forget(activity)
	if start, placed := c.starts[p]; placed && offset == unknown {
		offset = start
	}
	for {
		fetched, err := backoff.RetryWithData(func() (page, error) {
			fetched, err := c.nextPage(ctx, p, offset)
			if ctx.Err() == nil {
				c.failures.Set(activity, err)
			}
			return fetched, err
		}, BackOffUntilDone(ctx))
		if err != nil || !a.send(ctx, a.trackers[p], fetched, out) {
			return
		}
		if offset = fetched.next; c.options.UntilEnd && offset >= c.ends[p] {
			return
		}
	}
}

func (a *assignment) send(ctx context.Context, t *tracker, fetched page, out chan<- *Message) bool {
	t.setHighWater(fetched.highWater)
	for i, entry := range t.open(fetched) {
		message := &Message{Stored: fetched.records[i], revoked: &a.revoked, done: func() {
			// A revoked message may have been dropped, and must never count as finished.
			if !a.revoked.Load() {
				t.finish(entry)
			}
			a.sent.Done()
		}}
		a.sent.Add(1)
		select {
		case out <- message:
			a.consumer.metrics.records.WithLabelValues(fetched.records[i].Topic).Inc()
		case <-ctx.Done():
			a.sent.Done()
			return false
		}
	}
	return ctx.Err() == nil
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
