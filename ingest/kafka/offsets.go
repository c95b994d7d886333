package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/cenkalti/backoff/v4"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/listoffsets"
)

// offsets has a position in each of some partitions.
type offsets map[Partition]int64

// position is a question for listOffsets.
type position struct {
	// time is in Unix milliseconds, or is one of kafka-go's FirstOffset and LastOffset.
	time      int64
	isolation kafkago.IsolationLevel
}

var (
	logStart = position{time: kafkago.FirstOffset}
	// stableEnd stops before the first transaction that is still open.
	stableEnd = position{kafkago.LastOffset, kafkago.ReadCommitted}
	highWater = position{kafkago.LastOffset, kafkago.ReadUncommitted}
)

// listOffsets leaves out a partition that has no record at or after the time asked for.
func (c *Cluster) listOffsets(ctx context.Context, at position, partitions ...Partition) (offsets, error) {
	request := &listoffsets.Request{ReplicaID: -1, IsolationLevel: int8(at.isolation)}
	for _, p := range partitions {
		request.Topics = append(request.Topics, listoffsets.RequestTopic{
			Topic:      p.Topic,
			Partitions: []listoffsets.RequestPartition{{Partition: int32(p.ID), CurrentLeaderEpoch: -1, Timestamp: at.time}},
		})
	}
	reply, err := roundTrip[*listoffsets.Response](ctx, c, request)
	if err != nil {
		return nil, c.explain("list offsets", err)
	}
	found := offsets{}
	for _, topic := range reply.Topics {
		for _, answer := range topic.Partitions {
			p := Partition{topic.Topic, int(answer.Partition)}
			if answer.ErrorCode != 0 {
				return nil, c.explain("list the offsets of "+p.String(), kafkago.Error(answer.ErrorCode))
			}
			if answer.Offset >= 0 {
				found[p] = answer.Offset
			}
		}
	}
	return found, nil
}

// committed leaves out the partitions that the group has never read.
func (c *Cluster) committed(ctx context.Context, group string, partitions []Partition) (offsets, error) {
	request := &kafkago.OffsetFetchRequest{GroupID: group, Topics: map[string][]int{}}
	for _, p := range partitions {
		request.Topics[p.Topic] = append(request.Topics[p.Topic], p.ID)
	}
	doing := fmt.Sprintf("read the offsets of group %q", group)
	reply, err := c.client.OffsetFetch(ctx, request)
	if err == nil {
		err = reply.Error
	}
	if err != nil {
		return nil, c.explain(doing, err)
	}
	found := offsets{}
	for topic, answers := range reply.Topics {
		for _, answer := range answers {
			if answer.Error != nil {
				return nil, c.explain(doing, answer.Error)
			}
			if answer.CommittedOffset >= 0 {
				found[Partition{topic, answer.Partition}] = answer.CommittedOffset
			}
		}
	}
	return found, nil
}

// awaitCommitted gives a cluster that has never seen a group a moment to set up its coordinator.
func (c *Cluster) awaitCommitted(ctx context.Context, group string, partitions []Partition) (offsets, error) {
	const attempts = 10
	return backoff.RetryWithData(func() (offsets, error) {
		found, err := c.committed(ctx, group, partitions)
		if refusal, is := errors.AsType[kafkago.Error](err); err != nil && (!is || !refusal.Temporary()) {
			return nil, backoff.Permanent(err)
		}
		return found, err
	}, backoff.WithMaxRetries(BackOffUntilDone(ctx), attempts))
}

func roundTrip[R kafkago.Response](ctx context.Context, c *Cluster, request kafkago.Request) (R, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout+fetchWait)
	defer cancel()
	reply, err := c.transport.RoundTrip(ctx, c.client.Addr, request)
	typed, _ := reply.(R)
	return typed, err
}
