package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/prometheus/client_golang/prometheus"
	kafkago "github.com/segmentio/kafka-go"
)

// Options say what a consumer reads.
type Options struct {
	Group  string
	Topics []string
	// Destination, if set, names where the records go. A member is refused while others
	// of its group have another, since each destination would get only part of the records.
	Destination string
	// Since and Latest place a group in partitions that it has never read. By
	// default it starts with the oldest record.
	Since  time.Time
	Latest bool
	// UntilEnd makes Run return once the group, whichever members do the work,
	// has committed every record that the topics held when Run began.
	UntilEnd bool
	// Lead, if set, gives all partitions to one member, and is called there whenever it gets
	// them. from overrides the group's offsets, and a partition that it lacks is read from its oldest record, unless Latest.
	// term runs until its context ends, when the partitions may move.
	// After an error the member leaves the group, so that another leads, and Run returns ErrCannotLead.
	Lead func() (from map[Partition]int64, term func(context.Context), err error)
	// Sample, if set, lets the consumer skip records in order to bound its work.
	Sample Sample
	// Metrics may be nil.
	Metrics prometheus.Registerer
}

// ErrAborted, as the cause with which Run's context ends, has the member leave without a drain or a last commit.
var ErrAborted = errors.New("stopping at once")

// Message is a record that its receiver has to finish.
type Message struct {
	Stored
	done    func()
	revoked *atomic.Bool
}

// Done allows the record's offset to be committed once all before it are done
// too. Call it exactly once, when the record is safely stored or is Revoked.
func (m *Message) Done() { m.done() }

// Revoked reports whether the partition has moved on without this message. It
// will be delivered again, here or to another member, so it may be dropped.
func (m *Message) Revoked() bool { return m.revoked.Load() }

// Consumer is one member of a group.
type Consumer struct {
	cluster *Cluster
	options Options
	metrics metrics
	// starts has the places that Since or Latest chose, and ends those of UntilEnd.
	starts, ends offsets
	allowances   map[string]*allowance

	failures Failures
	// absent reports the topics that were deleted under us.
	absent  Failures
	current atomic.Pointer[assignment]
	joined  atomic.Bool
}

// Consumer returns a member that has not joined yet.
func (c *Cluster) Consumer(options Options) *Consumer {
	consumer := &Consumer{cluster: c, options: options, allowances: options.Sample.allowances(options.Topics)}
	consumer.metrics = newMetrics(options.Metrics, consumer)
	return consumer
}

// Ready returns nil while the consumer is in its group and can read and commit.
func (c *Consumer) Ready() error {
	err := errors.Join(c.failures.LastingFor(0), c.absent.LastingFor(0))
	if err == nil && !c.joined.Load() {
		return errNotJoined
	}
	return err
}

// Stalled returns the error that has kept the consumer from working for longer than limit.
func (c *Consumer) Stalled(limit time.Duration) error { return c.failures.LastingFor(limit) }

// Lags reports whether this member has held a record for longer than age without finishing it.
func (c *Consumer) Lags(age time.Duration) bool {
	if a := c.current.Load(); a != nil {
		for _, t := range a.trackers {
			if t.held() > age {
				return true
			}
		}
	}
	return false
}

// Prepare checks the topics and fixes where to start and stop. Call it before
// Run. It waits for a cluster that is down, and fails on wrong settings.
func (c *Consumer) Prepare(ctx context.Context) error {
	return backoff.Retry(func() error {
		err := c.locate(ctx)
		if IsMisconfigured(err) || ctx.Err() != nil {
			return backoff.Permanent(err)
		}
		c.failures.Set("start", err)
		return err
	}, BackOffUntilDone(ctx))
}

func (c *Consumer) locate(ctx context.Context) error {
	partitions, err := c.cluster.Partitions(ctx, c.options.Topics...)
	if err != nil {
		return err
	}
	committed, err := c.cluster.awaitCommitted(ctx, c.options.Group, partitions)
	if err != nil {
		return err
	}
	if c.ends, err = c.cluster.listOffsets(ctx, stableEnd, partitions...); err != nil {
		return err
	}
	c.starts = offsets{}
	switch {
	case !c.options.Since.IsZero():
		since := position{max(c.options.Since.UnixMilli(), 0), kafkago.ReadCommitted}
		if c.starts, err = c.cluster.listOffsets(ctx, since, partitions...); err != nil {
			return err
		}
		for _, p := range partitions {
			if _, found := c.starts[p]; !found {
				c.starts[p] = c.ends[p]
			}
		}
	case c.options.Latest:
		// A partition that was added to a topic in use is read from its beginning.
		inUse := map[string]bool{}
		for p := range committed {
			inUse[p.Topic] = true
		}
		for _, p := range partitions {
			if !inUse[p.Topic] {
				c.starts[p] = c.ends[p]
			}
		}
	}
	return nil
}

// Run sends each partition's records to out, in order, and commits the offsets
// of those that are done. A receiver that stops receiving holds it back. It
// waits through any outage. When ctx ends it waits, for the session timeout at
// most, for the messages that it has sent, then commits and leaves the group.
func (c *Consumer) Run(ctx context.Context, out chan<- *Message) error {
	defer c.joined.Store(false)
	for ctx.Err() == nil {
		topics := c.presentTopics(ctx)
		if len(topics) == 0 {
			pause(ctx, watchInterval)
			continue
		}
		err := c.consume(ctx, topics, out)
		if ctx.Err() != nil || errors.Is(err, errReachedEnd) {
			return nil
		} else if err != nil && !errors.Is(err, errTopicsChanged) {
			return err
		}
	}
	return nil
}

// presentTopics leaves out a topic that has been deleted. Subscribing to it
// would create it anew, or leave every member without partitions.
func (c *Consumer) presentTopics(ctx context.Context) []string {
	return slices.DeleteFunc(slices.Clone(c.options.Topics), func(topic string) bool {
		_, err := c.cluster.Partitions(ctx, topic)
		if !errors.Is(err, ErrNoTopic) {
			err = nil
		}
		c.absent.Set("find "+topic, err)
		return err != nil
	})
}

// consume works through assignments until ctx ends, or an assignment gives a reason to leave the group.
func (c *Consumer) consume(ctx context.Context, topics []string, out chan<- *Message) error {
	session, shares := c.cluster.settings.SessionTimeout, &balancer{protocol: protocolFor(c.options.Destination), sole: c.options.Lead != nil}
	group, err := kafkago.NewConsumerGroup(kafkago.ConsumerGroupConfig{
		ID: c.options.Group, Topics: topics, Brokers: c.cluster.settings.Brokers, Dialer: c.cluster.dialer,
		GroupBalancers: []kafkago.GroupBalancer{shares},
		SessionTimeout: session, RebalanceTimeout: session, HeartbeatInterval: min(session/10, 3*time.Second),
		JoinGroupBackoff: time.Second, Timeout: requestTimeout,
	})
	if err != nil {
		return err
	}
	defer leave(group)
	// member is our id in the last assignment. kafka-go drops it when a join fails.
	member := ""
	evicting, stop := context.WithCancel(ctx)
	defer stop()
	for {
		next, err := group.Next(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, kafkago.RebalanceInProgress):
			continue
		case errors.Is(err, kafkago.InconsistentGroupProtocol):
			return groupInUse(c.options.Group, c.options.Destination)
		case errors.Is(err, kafkago.InvalidSessionTimeout):
			return fmt.Errorf("kafka.session_timeout is %v, which is outside the broker's group.min.session.timeout.ms and group.max.session.timeout.ms", session)
		}
		c.failures.Set("join", c.cluster.explain(fmt.Sprintf("join group %q", c.options.Group), err))
		if err != nil {
			go c.cluster.evict(evicting, c.options.Group, member)
			member = ""
			continue
		}
		member = next.MemberID
		if err := newAssignment(c, next, topics, shares.take()).run(ctx, out); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, delay time.Duration) {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
}
