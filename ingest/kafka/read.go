package kafka

import (
	"context"
	"errors"
	"fmt"

	kafkago "github.com/segmentio/kafka-go"
)

// ErrGone is behind the error for a record that retention or compaction has removed.
var ErrGone = errors.New("is no longer in Kafka")

// Get reads one record.
func (c *Cluster) Get(ctx context.Context, p Partition, offset int64) (Stored, error) {
	gone := fmt.Errorf("the record at offset %d of %s %w", offset, p, ErrGone)
	if counts, err := c.partitionCounts(ctx); err == nil && p.ID >= counts[p.Topic] {
		return Stored{}, gone
	}
	fetched, err := c.fetch(ctx, p, offset, 0)
	switch {
	case err != nil && !errors.Is(err, kafkago.OffsetOutOfRange):
		return Stored{}, err
	case len(fetched.records) == 0 || fetched.records[0].Offset != offset:
		return Stored{}, gone
	}
	return fetched.records[0], nil
}

// Unread visits the records of a topic that a group has not committed, partition
// by partition. It neither joins the group nor commits.
func (c *Cluster) Unread(ctx context.Context, group, topic string, visit func(Stored) error) error {
	partitions, err := c.Partitions(ctx, topic)
	if err != nil {
		return err
	}
	starts, ends, err := c.unread(ctx, group, partitions)
	if err != nil {
		return err
	}
	for _, p := range partitions {
		for offset := starts[p]; offset < ends[p]; {
			fetched, err := c.fetch(ctx, p, offset, fetchWait)
			if err != nil {
				return err
			}
			for _, r := range fetched.before(ends[p]).records {
				if err := visit(r); err != nil {
					return err
				}
			}
			offset = fetched.next
		}
	}
	return nil
}

// unread returns the stretch of each partition that lies ahead of a group.
func (c *Cluster) unread(ctx context.Context, group string, partitions []Partition) (starts, ends offsets, err error) {
	committed, err := c.awaitCommitted(ctx, group, partitions)
	if err != nil {
		return nil, nil, err
	}
	if starts, err = c.listOffsets(ctx, logStart, partitions...); err != nil {
		return nil, nil, err
	}
	if ends, err = c.listOffsets(ctx, stableEnd, partitions...); err != nil {
		return nil, nil, err
	}
	for p, offset := range committed {
		if offset <= ends[p] {
			starts[p] = max(starts[p], offset)
		}
	}
	return starts, ends, nil
}
