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
)

const (
	// Finished records are looked for every commitPoll, and committed at most every commitInterval.
	commitPoll, commitInterval = 10 * time.Millisecond, 200 * time.Millisecond
	watchInterval              = 2 * time.Second
)

// The reasons for which we end a generation ourselves.
var (
	errReachedEnd      = errors.New("reached the end of the topics")
	errTopicsChanged   = errors.New("a topic was deleted or has come back")
	errPartitionsAdded = errors.New("partitions were added")
)

// generation is the time for which this member holds one set of partitions.
// Nothing carries over to the next, so a late Done cannot move an offset that
// now belongs to another member.
type generation struct {
	consumer *Consumer
	group    *kafkago.Generation
	topics   []string
	// shared counts each topic's partitions as we shared them out; it is nil unless we lead the group.
	shared  map[string]int
	ledgers map[Partition]*ledger
	// committed belongs to the goroutine of serve and finish, the only one that commits.
	committed offsets

	sent    sync.WaitGroup
	revoked atomic.Bool
}

func newGeneration(c *Consumer, group *kafkago.Generation, topics []string, shared map[string]int) *generation {
	g := &generation{consumer: c, group: group, topics: topics, shared: shared, ledgers: map[Partition]*ledger{}, committed: offsets{}}
	for topic, assignments := range group.Assignments {
		for _, assignment := range assignments {
			p := Partition{topic, assignment.ID}
			g.ledgers[p] = newLedger()
			g.committed[p] = max(assignment.Offset, unknown)
		}
	}
	return g
}

// run returns after the generation's last commit, with a reason if the member should leave the group.
func (g *generation) run(ctx context.Context, out chan<- *Message) error {
	c := g.consumer
	slog.Info("consuming", "group", c.options.Group, "generation", g.group.ID, "partitions", len(g.ledgers))
	c.metrics.generations.Inc()
	c.current.Store(g)
	c.joined.Store(true)
	defer c.current.Store(nil)

	// kafka-go keeps the generation's connection open, and does not rejoin, until this function returns.
	ended := make(chan error, 1)
	g.group.Start(func(lease context.Context) {
		working, stop := context.WithCancelCause(ctx)
		defer context.AfterFunc(lease, func() { stop(nil) })()
		g.serve(working, stop, out)
		g.finish(lease)
		reason := context.Cause(working)
		if ctx.Err() == nil && !errors.Is(reason, errReachedEnd) && !errors.Is(reason, errTopicsChanged) {
			ended <- nil
			return
		}
		// Returning before the group is closed would join it once more.
		ended <- reason
		<-lease.Done()
	})
	return <-ended
}

func (g *generation) serve(ctx context.Context, stop context.CancelCauseFunc, out chan<- *Message) {
	var workers sync.WaitGroup
	var from map[Partition]int64
	if lead := g.consumer.options.Lead; lead != nil && len(g.ledgers) > 0 {
		var term func(context.Context)
		from, term = lead()
		workers.Go(func() { term(ctx) })
	}
	for p, offset := range g.committed {
		if own, given := from[p]; given {
			offset = own
		}
		workers.Go(func() { g.read(ctx, p, offset, out) })
	}
	workers.Go(func() { stop(g.watch(ctx)) })
	for ctx.Err() == nil {
		delay, untilEnd := commitPoll, g.consumer.options.UntilEnd
		if len(g.moved()) > 0 || untilEnd {
			delay = commitInterval
			g.consumer.troubles.Set("commit", g.commit())
		}
		if untilEnd && g.reachedEnd(ctx) {
			stop(errReachedEnd)
		}
		pause(ctx, delay)
	}
	workers.Wait()
}

func (g *generation) finish(lease context.Context) {
	g.drain(lease)
	if err := g.commit(); err != nil {
		slog.Warn("the last offsets were not committed; their records will be delivered again", "cause", err)
	}
	g.consumer.troubles.forget("commit")
}

// drain waits for the messages that were sent, for a session timeout at most.
// Heartbeats stop with the lease, and half a session must then be left to commit and rejoin.
func (g *generation) drain(lease context.Context) {
	defer g.revoked.Store(true)
	session := g.consumer.cluster.settings.SessionTimeout
	waiting, stop := context.WithTimeout(context.Background(), session)
	defer stop()
	defer context.AfterFunc(lease, func() { time.AfterFunc(session/2, stop) })()
	var drained atomic.Bool
	go func() {
		g.sent.Wait()
		drained.Store(true)
		stop()
	}()
	for pause(waiting, commitInterval); waiting.Err() == nil; pause(waiting, commitInterval) {
		_ = g.commit() // In case we are killed first. The last commit reports a failure.
	}
	if !drained.Load() {
		slog.Warn("some records did not finish in time; they will be delivered again")
	}
}

// moved returns the positions that are not committed yet.
func (g *generation) moved() offsets {
	moved := offsets{}
	for p, l := range g.ledgers {
		if position := l.position(); position != unknown && position != g.committed[p] {
			moved[p] = position
		}
	}
	return moved
}

func (g *generation) commit() error {
	moved, request := g.moved(), map[string]map[int]int64{}
	for p, position := range moved {
		if request[p.Topic] == nil {
			request[p.Topic] = map[int]int64{}
		}
		request[p.Topic][p.ID] = position
	}
	if err := g.group.CommitOffsets(request); err != nil {
		return g.consumer.cluster.explain(fmt.Sprintf("commit the offsets of group %q", g.group.GroupID), err)
	}
	maps.Copy(g.committed, moved)
	return nil
}

// reachedEnd asks the broker about the other members' partitions once our own are through.
func (g *generation) reachedEnd(ctx context.Context) bool {
	c := g.consumer
	for p, l := range g.ledgers {
		if position := l.position(); position < c.ends[p] || position != g.committed[p] {
			return false
		}
	}
	committed, err := c.cluster.committed(ctx, c.options.Group, slices.Collect(maps.Keys(c.ends)))
	for p, end := range c.ends {
		if committed[p] < end && slices.Contains(g.topics, p.Topic) {
			return false
		}
	}
	return err == nil
}

// watch keeps the lag current while the readers are held back, and returns a
// reason to rebalance. It stands in for kafka-go's watcher, which misses
// partitions that are added during a rebalance and creates deleted topics.
func (g *generation) watch(ctx context.Context) error {
	c, partitions := g.consumer, slices.Collect(maps.Keys(g.ledgers))
	for pause(ctx, watchInterval); ctx.Err() == nil; pause(ctx, watchInterval) {
		counts, err := c.cluster.partitionCounts(ctx)
		if err != nil {
			continue // The readers report an outage.
		}
		if !slices.Equal(c.presentTopics(ctx), g.topics) {
			return errTopicsChanged
		}
		// Only the leader's rejoining makes the broker rebalance.
		for _, topic := range slices.Concat(g.topics, slices.Collect(maps.Keys(g.shared))) {
			if g.shared != nil && counts[topic] > g.shared[topic] {
				slog.Info("partitions were added", "topic", topic, "partitions", counts[topic])
				return errPartitionsAdded
			}
		}
		marks, _ := c.cluster.listOffsets(ctx, highWater, partitions...)
		for p, mark := range marks {
			g.ledgers[p].setHighWater(mark)
		}
	}
	return nil
}
