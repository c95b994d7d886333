package kafka

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v4"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/describegroups"
)

// protocolFor names the group's protocol after the destination, because
// the broker admits only members that agree on that name.
func protocolFor(destination string) string {
	if destination == "" {
		return "roundrobin"
	}
	return "factmill:" + destination
}

func groupInUse(group, destination string) error {
	return fmt.Errorf("group %q has members that do not write to %s, and each side would get only part of the records: "+
		"give each config its own kafka.group, or stop the others (one that crashed counts for kafka.session_timeout)", group, destination)
}

// CheckGroup tests that a member with this destination would be admitted now.
func (c *Cluster) CheckGroup(ctx context.Context, group, destination string) error {
	reply, err := roundTrip[*describegroups.Response](ctx, c, &describegroups.Request{Groups: []string{group}})
	if err != nil {
		return c.explain(fmt.Sprintf("describe group %q", group), err)
	}
	for _, found := range reply.Groups {
		if found.ProtocolData != "" && found.ProtocolData != protocolFor(destination) { // Only a settled group names its protocol.
			return groupInUse(group, destination)
		}
	}
	return nil
}

// evict takes a former id of ours out of the group, once it has a coordinator again.
// The new coordinator would otherwise hold every join back until that id's session timed out.
func (c *Cluster) evict(ctx context.Context, group, member string) {
	if member == "" {
		return
	}
	const interval = 500 * time.Millisecond
	request := &kafkago.LeaveGroupRequest{GroupID: group, Members: []kafkago.LeaveGroupRequestMember{{ID: member}}}
	_ = backoff.Retry(func() error {
		reply, err := c.client.LeaveGroup(ctx, request)
		if err != nil {
			return err
		}
		if refusal, is := errors.AsType[kafkago.Error](reply.Error); is && refusal.Temporary() {
			return refusal
		}
		return nil
	}, backoff.WithContext(backoff.NewConstantBackOff(interval), ctx))
}

// leave does not wait for a join that is under way, which can take a whole session timeout.
func leave(group *kafkago.ConsumerGroup) {
	left := make(chan struct{})
	go func() {
		defer close(left)
		_ = group.Close()
	}()
	select {
	case <-left:
	case <-time.After(3 * time.Second):
		slog.Warn("the group did not see this member leave, and will wait for its session to time out")
	}
}
