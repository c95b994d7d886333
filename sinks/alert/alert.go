// Package alert tells webhooks of the incidents that watches pick. docs/alerts.md has the rules.
//
// Observe notes in Elasticsearch that an alert is owed, and Run, on any replica,
// delivers it. A message is made only then, from the incident as it stands, so
// what waits for a receiver holds nothing that an erasure would have to find.
package alert

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factmill/config"
	"factmill/document"
	"factmill/incidents"
	"factmill/sinks/elastic"
)

// Change is an incident as it now stands.
type Change struct {
	Incident incidents.Incident
	// Absorbed are the ids of the incidents that have become part of it.
	Absorbed []string
	// Quiet is set on a change that brings no news, such as a backfill's. It raises no alert.
	Quiet bool
	// Sent is when the latest record behind it was sent, if that is known.
	Sent time.Time
}

// Lookup returns an incident as it is stored now. For the id of one that was absorbed, that is the one which absorbed it.
type Lookup func(ctx context.Context, id string) (incident incidents.Incident, found bool, err error)

// Alerts is safe for concurrent use, and any number of replicas may share its store.
type Alerts struct {
	store    *elastic.Alerts
	lookup   Lookup
	watches  atomic.Pointer[config.Watches]
	attempts *prometheus.CounterVec
	// starts has a *start for the name of each watch.
	starts   sync.Map
	troubles troubles
}

// New contacts no server. The registerer may be nil.
func New(store *elastic.Alerts, lookup Lookup, watches config.Watches, registerer prometheus.Registerer) *Alerts {
	a := &Alerts{store: store, lookup: lookup, attempts: promauto.With(registerer).NewCounterVec(prometheus.CounterOpts{
		Name: "factmill_alerts_total", Help: "Attempts to deliver an alert, by watch and outcome.",
	}, []string{"watch", "outcome"})}
	a.SetWatches(watches)
	return a
}

// SetWatches replaces the watches. The alerts that a removed one still owes wait for its return.
func (a *Alerts) SetWatches(watches config.Watches) {
	for _, w := range watches {
		a.starts.LoadOrStore(w.Name, &start{seen: time.Now().UTC()})
		a.attempts.WithLabelValues(w.Name, delivered) // An alert on a rise needs the zero.
		a.attempts.WithLabelValues(w.Name, failed)
	}
	a.watches.Store(&watches)
}

// Observe stores the alerts that some changes call for, and never waits for a webhook. Call it once Lookup gives those
// incidents. If the store fails, it logs that, and returns the indices of the changes to give it again: repeating one does no harm.
func (a *Alerts) Observe(ctx context.Context, changes []Change) (unfinished []int) {
	var err error
	watches, tried := *a.watches.Load(), false
	for i, c := range changes {
		concerned := slices.DeleteFunc(slices.Clone(watches), func(w config.AlertWatch) bool {
			return len(c.Absorbed) == 0 && (c.Quiet || !Matches(w, c.Incident))
		})
		for _, w := range concerned {
			if tried = true; err == nil {
				err = a.observeIfNews(ctx, w, c)
			}
		}
		if err != nil && len(concerned) > 0 {
			unfinished = append(unfinished, i)
		}
	}
	if tried {
		a.troubles.note(ctx, "", err)
	}
	return unfinished
}

func (a *Alerts) observeIfNews(ctx context.Context, w config.AlertWatch, c Change) error {
	if err := a.store.Ensure(ctx); err != nil {
		return err
	}
	if !c.Quiet {
		began, err := a.began(ctx, w)
		if err != nil {
			return err
		}
		if c.Quiet = isOld(w, began, c); c.Quiet && len(c.Absorbed) == 0 {
			return nil
		}
	}
	return untilNoConflict(func() error { return a.observe(ctx, w, c) })
}

func untilNoConflict(attempt func() error) error {
	for {
		if err := attempt(); !errors.Is(err, elastic.ErrConflict) {
			return err
		}
	}
}

func (a *Alerts) observe(ctx context.Context, w config.AlertWatch, c Change) error {
	states, err := a.store.Read(ctx, w.Name, append([]string{c.Incident.ID}, c.Absorbed...)...)
	if err != nil {
		return err
	}
	own, before := states[0], *states[0]
	others := slices.DeleteFunc(states[1:], func(s *elastic.AlertState) bool { return !s.IsStored() || s.Incident == own.Incident })
	if !own.IsStored() && len(others) == 0 && !c.Quiet && Matches(w, c.Incident) {
		if others, err = a.forerunners(ctx, w, c.Incident); err != nil {
			return err
		}
	}
	for _, other := range others {
		absorb(own, other)
	}
	if advance(own, w, c); !reflect.DeepEqual(*own, before) {
		own.Sources = sourcesOf(c.Incident)
		if err := a.store.Write(ctx, own); err != nil {
			return err
		}
	}
	for _, other := range others {
		if err := a.store.Delete(ctx, other); err != nil {
			return err
		}
	}
	return nil
}

// forerunners returns the states of the incidents that this one has replaced. An
// edit of its only report, a new model or a new generation may give it another id.
func (a *Alerts) forerunners(ctx context.Context, w config.AlertWatch, i incidents.Incident) (states []*elastic.AlertState, err error) {
	ids, err := a.store.WithSources(ctx, w.Name, sourcesOf(i))
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		present, found, err := a.lookup(ctx, id)
		if err != nil {
			return nil, err
		} else if id == i.ID || found && present.ID != i.ID {
			continue
		}
		read, err := a.store.Read(ctx, w.Name, id)
		if err != nil {
			return nil, err
		} else if read[0].IsStored() {
			states = append(states, read[0])
		}
	}
	return states, nil
}

const mostSources = 20

func sourcesOf(i incidents.Incident) (sources []string) {
	for _, d := range i.Documents[:min(len(i.Documents), mostSources)] {
		sources = append(sources, document.Hash(d.ID, document.Page(d.URL), fmt.Sprint(d.Main), i.Type, i.Place.Country))
	}
	return sources
}

// absorb gives a state what the receiver knows of another. Of two pending alerts it keeps one that may have arrived.
func absorb(s, other *elastic.AlertState) {
	s.Told = highest(s.Told, other.Told)
	if s.Pending == nil || other.Pending != nil && other.Pending.Attempts > s.Pending.Attempts {
		s.Pending = other.Pending
	}
}

// advance sets the alert that is owed for an incident as it stands. A rise replaces
// one that is still pending, under a new key, since the receiver may have had the old.
func advance(s *elastic.AlertState, w config.AlertWatch, c Change) {
	switch toll := tollOf(c.Incident); {
	case !Matches(w, c.Incident), s.Told != nil && !rises(w, *s.Told, toll):
		s.Pending = nil
	case s.Pending == nil && !c.Quiet, s.Pending != nil && rises(w, s.Pending.Toll, toll):
		s.Pending = &elastic.PendingAlert{Key: rand.Text(), Toll: toll, Due: time.Now().UTC()}
	}
}
