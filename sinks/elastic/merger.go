package elastic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"factmill/incidents"
	"factmill/sinks"
)

const (
	// mergeBatch is about the most reports in one turn.
	mergeBatch = 500
	// mergePoll is how often a merger with nothing to do looks for notes.
	mergePoll = time.Second
)

// Merger keeps the incidents true to the reports in the documents' rows. Any number
// may run on the same indices, and stop at any point: they take turns by a ledger, and
// one finishes what another began. A turn goes like this:
//
//  1. Take the oldest notes, and decide where their documents' reports belong. That is the plan.
//  2. Store the plan in the ledger.
//  3. Write the reports, label their events, and fold each incident anew from its reports.
//  4. Tell the follower, delete the notes, and clear the ledger.
//
// A Merger is not safe for concurrent use.
type Merger struct {
	x *Indices
	// follower may be nil. It hears of the live generation only.
	follower sinks.IncidentFollower
	// checked is the generation whose two indices were last found to fit.
	checked generation
	// batch is mergeBatch, or less while the server takes no plan of that size.
	batch int
	// patience is how long a turn may go without a write to the ledger before this merger takes it over.
	patience time.Duration
	// behind says that the last turn left notes waiting.
	behind bool
	// own is the version of the ledger that this merger wrote last. Seen is the one that it last read, first at seenAt.
	own, seen int64
	seenAt    time.Time
}

// Merger returns a merger that gives up a turn on a server in trouble, and leaves a sink's readiness alone.
func (x *Indices) Merger(follower sinks.IncidentFollower) *Merger {
	own := x.retryingFor(briefly)
	own.client.health = &health{}
	return &Merger{x: own, follower: follower, batch: mergeBatch, patience: firstPatience}
}

// Prepare creates the indices for incidents if it can. Run and Drain do so too, and report any failure.
func (m *Merger) Prepare(ctx context.Context) {
	if c, g, err := m.x.chosen(ctx); err == nil {
		_ = m.fit(ctx, c, g)
	}
}

// Run merges until ctx ends. No failure stops it.
func (m *Merger) Run(ctx context.Context) {
	client, failing := m.x.client, ""
	for wait := mergePoll; sleep(ctx, wait) == nil; {
		worked, _, err := m.step(ctx, "")
		switch wait = mergePoll; {
		case ctx.Err() != nil:
			return
		case err != nil:
			if reasonOf(err) != failing {
				client.log.Warn("merging incidents is paused and keeps trying; documents do not wait for it", "cause", err)
			}
			failing, wait = reasonOf(err), 2*mergePoll
			client.metrics.merging.Set(0)
			continue
		case failing != "":
			client.log.Info("merging incidents goes on")
		}
		failing = ""
		client.metrics.merging.Set(1)
		if worked && m.behind { // Otherwise notes may gather, since a turn costs much the same for one as for ten.
			wait = 0
		}
	}
}

// Drain returns once the incidents show all that was written to the configured generation before the
// call. It waits for a server that is down. Where it may not create the indices, it only warns.
func (m *Merger) Drain(ctx context.Context) error {
	for {
		switch err := m.drain(ctx, ""); {
		case errors.Is(err, errNoGrant):
			m.x.client.log.Warn("the documents are indexed, and their incidents wait", "cause", err)
			return nil
		case err == nil, ctx.Err() != nil:
			return err
		case !refused(err).temporary():
			return fmt.Errorf("the documents are indexed, but their incidents are not merged; the next run does that: %w", err)
		default:
			m.x.client.log.Warn("merging incidents is paused and keeps trying", "cause", err)
		}
	}
}

// DrainAll drains every generation that has incidents, and does not wait for a server that is down.
func (m *Merger) DrainAll(ctx context.Context) error {
	c, err := m.x.catalog(ctx)
	for _, g := range c.generations() {
		if c.exists(g.index(incidentRows)) || c.exists(g.index(reportRows)) {
			err = errors.Join(err, m.drain(ctx, g.name))
		}
	}
	return err
}

func (m *Merger) drain(ctx context.Context, generation string) error {
	for start := time.Now(); ; {
		worked, oldest, err := m.step(ctx, generation)
		if err != nil || oldest.IsZero() || oldest.After(start) {
			return err
		}
		if !worked {
			if err := sleep(ctx, mergePoll/4); err != nil {
				return err
			}
		}
	}
}

// step takes a turn in a generation, or else in the configured one, unless there is nothing to do or another
// merger is at it. It also returns the time of the oldest change that was waiting before, if any was.
func (m *Merger) step(ctx context.Context, name string) (worked bool, oldest time.Time, err error) {
	c, err := m.x.catalog(ctx)
	if err != nil {
		return false, oldest, err
	}
	g, err := c.choose(cmp.Or(name, m.x.search.Generation))
	if err == nil {
		err = m.fit(ctx, c, g)
	}
	if err != nil {
		return false, oldest, err
	}
	t := &turn{writer: m.x.writer(g, m.x.search.Bulk.Size)}
	if live, ok := c.live(); live == g {
		t.follower = m.follower
	} else if ok && c.merges(live) {
		t.elder = &live
	}
	first, err := t.notes(ctx, 1)
	if err == nil {
		t.ledger, err = t.readLedger(ctx, false)
	}
	switch {
	case err != nil:
		return false, oldest, err
	case len(first) > 0 && (t.ledger.Plan == nil || first[0].Written.Before(t.ledger.Plan.Oldest)):
		oldest = first[0].Written
	case t.ledger.Plan != nil:
		oldest = t.ledger.Plan.Oldest
	}
	lag := 0.0
	if !oldest.IsZero() {
		lag = max(0, time.Since(oldest).Seconds())
	}
	m.x.client.metrics.mergeLag.Set(lag)
	if idle := oldest.IsZero() && (t.follower == nil || !t.ledger.Postponed.isDue()); idle || !m.mayBegin(t.ledger) {
		return false, oldest, nil
	}
	if err = m.take(ctx, t); errors.Is(err, errOvertaken) {
		return false, oldest, nil
	} else if err != nil {
		m.checked = generation{}
	}
	return err == nil, oldest, err
}

func (m *Merger) fit(ctx context.Context, c catalog, g generation) error {
	if g == m.checked && c.merges(g) {
		return nil
	}
	if err := m.x.ensureMerging(ctx, g, refuseLost); err != nil {
		return err
	}
	m.checked = g
	return nil
}

func (m *Merger) mayBegin(l *ledger) bool {
	if l.version != m.seen {
		m.seen, m.seenAt = l.version, time.Now()
	}
	waited := max(time.Since(l.Begun), time.Since(m.seenAt))
	return l.Begun.IsZero() || l.version == m.own || waited > min(m.patience<<min(l.Doublings, 8), longestTurn)
}

// turn is one merger's go at one generation.
type turn struct {
	*writer
	ledger   *ledger
	matcher  *incidents.Matcher
	follower sinks.IncidentFollower
	// elder is the live generation, where that is another. Its incidents hand their ids down.
	elder *generation
}

func (m *Merger) take(ctx context.Context, t *turn) (err error) {
	if t.matcher, err = incidents.Shipped(); err != nil {
		return err
	}
	bounded, cancel := context.WithTimeout(ctx, longestTurn)
	defer cancel()
	if t.ledger.Plan != nil || t.ledger.Postponed != nil {
		whole, err := t.readLedger(bounded, true)
		if err != nil {
			return err
		} else if whole.version != t.ledger.version {
			return errOvertaken
		}
		t.ledger = whole
	}
	l := t.ledger
	write := func(ctx context.Context) error {
		err := t.writeLedger(ctx, l)
		if err == nil {
			m.own = l.version
		}
		return err
	}
	if !l.Begun.IsZero() && l.version != m.own {
		l.Doublings++
	}
	start := time.Now()
	l.Begun = start
	if err := write(bounded); err != nil {
		return err
	}
	if l.Plan == nil {
		if l.Plan, err = t.plan(bounded, m.batch); err == nil {
			l.Begun = time.Now()
			err = write(bounded)
		}
		if refused(err).status == http.StatusRequestEntityTooLarge && m.batch > 1 || err != nil && bounded.Err() != nil && ctx.Err() == nil {
			m.batch = max(1, m.batch/2)
			return errOvertaken
		} else if err != nil {
			return err
		}
		m.batch = min(mergeBatch, m.batch+m.batch/8+1)
	}
	changes, err := t.apply(bounded)
	if err != nil {
		return err
	}
	// The follower has no deadline: once it was told anything, it must hear of what is newer.
	if err := t.tellIncidents(ctx, changes); err != nil {
		return err
	}
	if err := t.deleteNotes(ctx); err != nil {
		return err
	}
	m.x.client.metrics.merged.Add(float64(len(l.Plan.Put)))
	m.behind = l.Plan.Full
	l.Begun, l.Doublings, l.Plan = time.Time{}, min(int(time.Since(start)/firstPatience), 2), nil
	return write(ctx)
}
