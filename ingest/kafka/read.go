package kafka

import (
	"cmp"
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
	if err != nil && !errors.Is(err, kafkago.OffsetOutOfRange) {
		return Stored{}, err
	}
	var found Stored
	err = fetched.before(offset + 1).each(func(r Stored) error {
		found, gone = r, nil
		return nil
	})
	return found, cmp.Or(err, gone)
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
		if err := c.Read(ctx, p, starts[p], ends[p], visit); err != nil {
			return err
		}
	}
	return nil
}

// Read visits a partition's records from one offset up to, but not including, another.
func (c *Cluster) Read(ctx context.Context, p Partition, start, end int64, visit func(Stored) error) error {
	for start < end {
		fetched, err := c.fetch(ctx, p, start, fetchWait)
		if err != nil {
			return err
		}
		if err := fetched.before(end).each(visit); err != nil {
			return err
		}
		start = fetched.next
	}
	return nil
}

// Bounds returns where each of a topic's partitions starts, and the offset that its next record will get.
func (c *Cluster) Bounds(ctx context.Context, topic string) (starts, ends map[Partition]int64, err error) {
	partitions, err := c.Partitions(ctx, topic)
	if err != nil {
		return nil, nil, err
	}
	if starts, err = c.listOffsets(ctx, logStart, partitions...); err != nil {
		return nil, nil, err
	}
	ends, err = c.listOffsets(ctx, highWater, partitions...)
	return starts, ends, err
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

// FirstUnread returns the offset at which a group would go on in a partition.
func (c *Cluster) FirstUnread(ctx context.Context, group string, p Partition) (int64, error) {
	starts, _, err := c.unread(ctx, group, []Partition{p})
	return starts[p], err
}
