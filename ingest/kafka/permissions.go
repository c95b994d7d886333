package kafka

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/syncgroup"
)

// CheckRead tests the permission to consume a topic in a group, without
// joining it. It returns the partitions and the records that the group has yet to commit.
func (c *Cluster) CheckRead(ctx context.Context, group, topic string) (partitions int, lag int64, err error) {
	all, err := c.Partitions(ctx, topic)
	if err != nil {
		return 0, 0, err
	}
	starts, ends, err := c.unread(ctx, group, all)
	if err != nil {
		return 0, 0, err
	}
	for _, p := range all {
		lag += ends[p] - starts[p]
	}
	if _, err := c.fetch(ctx, all[0], ends[all[0]], 0); err != nil {
		return 0, 0, err
	}
	// The broker checks the permission before it finds that this member does not exist.
	reply, err := roundTrip[*syncgroup.Response](ctx, c, &syncgroup.Request{GroupID: group, MemberID: clientID + "-check"})
	if err == nil && isDenied(kafkago.Error(reply.ErrorCode)) {
		err = kafkago.Error(reply.ErrorCode)
	}
	return len(all), lag, c.explain(fmt.Sprintf("join group %q", group), err)
}

// CheckWrite tests the permission to write to a topic or, if it is missing, to
// create it as EnsureTopic would. It changes nothing.
func (c *Cluster) CheckWrite(ctx context.Context, topic string, settings map[string]string, sources ...string) (exists bool, err error) {
	if _, err := c.Partitions(ctx, topic); errors.Is(err, ErrNoTopic) {
		return false, c.createTopic(ctx, topic, settings, sources, true)
	} else if err != nil {
		return false, err
	}
	// The broker checks the permission before it finds that there are no records.
	noRecords := protocol.RawRecordSet{Reader: bytes.NewReader(make([]byte, 4))}
	reply, err := c.client.RawProduce(ctx, &kafkago.RawProduceRequest{Topic: topic, RequiredAcks: kafkago.RequireAll, RawRecords: noRecords})
	if err == nil && isDenied(reply.Error) {
		err = reply.Error
	}
	return true, c.explain(fmt.Sprintf("write to topic %q", topic), err)
}

// IsHidden reports whether we may not see a topic, be it there or not. The list of topics cannot tell.
func (c *Cluster) IsHidden(ctx context.Context, group, topic string) bool {
	_, err := c.committed(ctx, group, []Partition{{Topic: topic}})
	return errors.Is(err, kafkago.TopicAuthorizationFailed)
}
