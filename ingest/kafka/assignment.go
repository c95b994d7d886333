package kafka

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"golang.org/x/sync/semaphore"
)

const (
	// Finished records are looked for every commitPoll, and committed at most every commitInterval.
	commitPoll, commitInterval = 10 * time.Millisecond, 200 * time.Millisecond
	watchInterval              = 2 * time.Second
)

// The reasons for which we end an assignment ourselves.
var (
	errReachedEnd      = errors.New("reached the end of the topics")
	errTopicsChanged   = errors.New("a topic was deleted or has come back")
	errPartitionsAdded = errors.New("partitions were added")
)

// ErrCannotLead is behind the error of a member whose Options.Lead failed.
var ErrCannotLead = errors.New("cannot lead")

// assignment is one set of partitions, for as long as this member holds it.
// Nothing carries over to the next, so a late Done cannot move an offset that
// now belongs to another member.
type assignment struct {
	consumer *Consumer
	group    *kafkago.Generation
	topics   []string
	// shared counts each topic's partitions as we shared them out; it is nil unless we lead the group.
	shared   map[string]int
	trackers map[Partition]*tracker
	// committed belongs to the goroutine of serve and finish, the only one that commits.
	committed offsets

	unpacking *semaphore.Weighted
	sent      sync.WaitGroup
	revoked   atomic.Bool
}

func newAssignment(c *Consumer, group *kafkago.Generation, topics []string, shared map[string]int) *assignment {
	a := &assignment{
		consumer: c, group: group, topics: topics, shared: shared,
		trackers: map[Partition]*tracker{}, committed: offsets{}, unpacking: semaphore.NewWeighted(unpackers),
	}
	for topic, partitions := range group.Assignments {
		for _, given := range partitions {
			p := Partition{topic, given.ID}
			a.trackers[p] = newTracker()
			a.committed[p] = max(given.Offset, unknown)
		}
	}
	return a
}

// run returns after the assignment's last commit, with a reason if the member should leave the group.
func (a *assignment) run(ctx context.Context, out chan<- *Message) error {
	c := a.consumer
	slog.Info("consuming", "group", c.options.Group, "generation", a.group.ID, "partitions", len(a.trackers))
	c.metrics.generations.Inc()
	c.current.Store(a)
	c.joined.Store(true)
	defer c.current.Store(nil)

	// kafka-go keeps the assignment's connection open, and does not rejoin, until this function returns.
	ended := make(chan error, 1)
	a.group.Start(func(lease context.Context) {
		working, stop := context.WithCancelCause(ctx)
		defer context.AfterFunc(lease, func() { stop(nil) })()
		a.serve(working, stop, out)
		if !errors.Is(context.Cause(ctx), ErrAborted) {
			a.finish(lease)
		}
		reason := context.Cause(working)
		if ctx.Err() == nil && !errors.Is(reason, errReachedEnd) && !errors.Is(reason, errTopicsChanged) && !errors.Is(reason, ErrCannotLead) {
			ended <- nil
			return
		}
		// Returning before the group is closed would join it once more.
		ended <- reason
		<-lease.Done()
	})
	return <-ended
}

func (a *assignment) serve(ctx context.Context, stop context.CancelCauseFunc, out chan<- *Message) {
	var workers sync.WaitGroup
	var from map[Partition]int64
	if lead := a.consumer.options.Lead; lead != nil && len(a.trackers) > 0 {
		own, term, err := lead()
		if err != nil {
			stop(fmt.Errorf("%w: %w", ErrCannotLead, err))
			return
		}
		from = own
		workers.Go(func() { term(ctx) })
	}
	for p, offset := range a.committed {
		if own, given := from[p]; given {
			offset = own
		} else if options := a.consumer.options; options.Lead != nil && !options.Latest {
			offset = unknown
		}
		workers.Go(func() { a.read(ctx, p, offset, out) })
	}
	workers.Go(func() { stop(a.watch(ctx)) })
	for ctx.Err() == nil {
		delay, untilEnd := commitPoll, a.consumer.options.UntilEnd
		if len(a.moved()) > 0 || untilEnd {
			delay = commitInterval
			a.consumer.failures.Set("commit", a.commit())
		}
		if untilEnd && a.reachedEnd(ctx) {
			stop(errReachedEnd)
		}
		pause(ctx, delay)
	}
	workers.Wait()
}

func (a *assignment) finish(lease context.Context) {
	a.drain(lease)
	if err := a.commit(); err != nil {
		slog.Warn("the last offsets were not committed; their records will be delivered again", "cause", err)
	}
	a.consumer.failures.forget("commit")
}

// drain waits for the messages that were sent, for a session timeout at most.
// Heartbeats stop with the lease, and half a session must then be left to commit and rejoin.
func (a *assignment) drain(lease context.Context) {
	defer a.revoked.Store(true)
	session := a.consumer.cluster.settings.SessionTimeout
	waiting, stop := context.WithTimeout(context.Background(), session)
	defer stop()
	defer context.AfterFunc(lease, func() { time.AfterFunc(session/2, stop) })()
	var drained atomic.Bool
	go func() {
		a.sent.Wait()
		drained.Store(true)
		stop()
	}()
	for pause(waiting, commitInterval); waiting.Err() == nil; pause(waiting, commitInterval) {
		_ = a.commit() // In case we are killed first. The last commit reports a failure.
	}
	if !drained.Load() {
		slog.Warn("some records did not finish in time; they will be delivered again")
	}
}

// moved returns the positions that are not committed yet.
func (a *assignment) moved() offsets {
	moved := offsets{}
	for p, t := range a.trackers {
		if position := t.position(); position != unknown && position != a.committed[p] {
			moved[p] = position
		}
	}
	return moved
}

func (a *assignment) commit() error {
	moved, request := a.moved(), map[string]map[int]int64{}
	for p, position := range moved {
		if request[p.Topic] == nil {
			request[p.Topic] = map[int]int64{}
		}
		request[p.Topic][p.ID] = position
	}
	if err := a.group.CommitOffsets(request); err != nil {
		return a.consumer.cluster.explain(fmt.Sprintf("commit the offsets of group %q", a.group.GroupID), err)
	}
	maps.Copy(a.committed, moved)
	return nil
}

// reachedEnd asks the broker about the other members' partitions once our own are through.
func (a *assignment) reachedEnd(ctx context.Context) bool {
	c := a.consumer
	for p, t := range a.trackers {
		if position := t.position(); position < c.ends[p] || position != a.committed[p] {
			return false
		}
	}
	committed, err := c.cluster.committed(ctx, c.options.Group, slices.Collect(maps.Keys(c.ends)))
	for p, end := range c.ends {
		if committed[p] < end && slices.Contains(a.topics, p.Topic) {
			return false
		}
	}
	return err == nil
}

// watch keeps the lag current while the readers are held back, and returns a
// reason to rebalance. It stands in for kafka-go's watcher, which misses
// partitions that are added during a rebalance and creates deleted topics.
func (a *assignment) watch(ctx context.Context) error {
	c, partitions := a.consumer, slices.Collect(maps.Keys(a.trackers))
	for pause(ctx, watchInterval); ctx.Err() == nil; pause(ctx, watchInterval) {
		counts, err := c.cluster.partitionCounts(ctx)
		if err != nil {
			continue // The readers report an outage.
		}
		if !slices.Equal(c.presentTopics(ctx), a.topics) {
			return errTopicsChanged
		}
		// Only the leader's rejoining makes the broker rebalance.
		for _, topic := range slices.Concat(a.topics, slices.Collect(maps.Keys(a.shared))) {
			if a.shared != nil && counts[topic] > a.shared[topic] {
				slog.Info("partitions were added", "topic", topic, "partitions", counts[topic])
				return errPartitionsAdded
			}
		}
		marks, _ := c.cluster.listOffsets(ctx, highWater, partitions...)
		for p, mark := range marks {
			a.trackers[p].setHighWater(mark)
		}
	}
	return nil
}
