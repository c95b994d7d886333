package alert

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"factmill/config"
	"factmill/sinks/elastic"
)

const (
	pollInterval = time.Second
	postTimeout  = 10 * time.Second
	// lease is how long an alert is left to the replica that is sending it.
	lease = 2 * postTimeout
	// longestDelay bounds how long an alert waits after its receiver is back.
	longestDelay = 30 * time.Second
	// secondLook is when an incident that was not found is looked for once more. While two unite, neither may be.
	secondLook = time.Minute
)

// The outcomes of an attempt.
const (
	delivered = "delivered"
	failed    = "failed"
)

// Run delivers alerts until ctx ends. Each watch has its own goroutine, so a slow receiver holds up no other.
func (a *Alerts) Run(ctx context.Context) {
	var sending sync.WaitGroup
	defer sending.Wait()
	var busy sync.Map
	var troubles troubles
	for {
		due, err := a.dueWatches(ctx)
		troubles.note(ctx, "", err)
		for _, w := range due {
			if _, is := busy.LoadOrStore(w.Name, true); !is {
				sending.Go(func() {
					defer busy.Delete(w.Name)
					troubles.note(ctx, w.Name, a.deliverDue(ctx, w))
				})
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollInterval):
		}
	}
}

// Flush tries the alerts that are due, for a job that is about to end. Those that fail wait for the next one.
func (a *Alerts) Flush(ctx context.Context) error {
	watches, err := a.prepared(ctx)
	if err != nil {
		return err
	}
	var all error
	for _, w := range watches {
		all = errors.Join(all, a.deliverDue(ctx, w))
	}
	return all
}

// prepared returns the watches, once the store knows when each began.
func (a *Alerts) prepared(ctx context.Context) (config.Watches, error) {
	watches := *a.watches.Load()
	for _, w := range watches {
		if err := a.store.Ensure(ctx); err != nil {
			return nil, err
		}
		if _, err := a.began(ctx, w); err != nil {
			return nil, err
		}
	}
	return watches, nil
}

func (a *Alerts) dueWatches(ctx context.Context) ([]config.AlertWatch, error) {
	watches, err := a.prepared(ctx)
	if len(watches) == 0 {
		return nil, err
	}
	var names []string
	for _, w := range watches {
		names = append(names, w.Name)
	}
	due, err := a.store.DueWatches(ctx, names)
	return slices.DeleteFunc(slices.Clone(watches), func(w config.AlertWatch) bool { return !slices.Contains(due, w.Name) }), err
}

// deliverDue stops at the first failure, which spares a receiver in trouble. The alert that failed goes to the back.
func (a *Alerts) deliverDue(ctx context.Context, w config.AlertWatch) error {
	for {
		if err := a.store.Refresh(ctx); err != nil {
			return err
		}
		ids, err := a.store.Due(ctx, w.Name)
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, id := range ids {
			watches := *a.watches.Load()
			at := slices.IndexFunc(watches, func(present config.AlertWatch) bool { return present.Name == w.Name })
			if at < 0 {
				return nil
			}
			if err := a.deliver(ctx, watches[at], id); err != nil && !errors.Is(err, elastic.ErrConflict) {
				return err
			}
		}
	}
}

func (a *Alerts) deliver(ctx context.Context, w config.AlertWatch, id string) error {
	states, err := a.store.Read(ctx, w.Name, id)
	if err != nil {
		return err
	}
	s := states[0]
	if s.Pending == nil || time.Until(s.Pending.Due) > 0 {
		return nil
	}
	incident, found, err := a.lookup(ctx, id)
	switch {
	case err != nil:
		return err
	case !found && !s.Pending.Missed:
		s.Pending.Missed, s.Pending.Due = true, time.Now().UTC().Add(secondLook)
		return a.store.Write(ctx, s)
	case !found:
		s.Pending = nil
	case incident.ID != id:
		return a.observe(ctx, w, Change{Incident: incident, Absorbed: []string{id}, Quiet: true})
	default:
		advance(s, w, Change{Incident: incident})
	}
	if s.Pending == nil {
		return a.store.Write(ctx, s)
	}

	// A shutdown waits for this one, or it would wait out its lease, or reach the receiver twice.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lease)
	defer cancel()
	s.Pending.Due, s.Pending.Attempts, s.Pending.Missed = time.Now().UTC().Add(lease), s.Pending.Attempts+1, false
	if err := a.store.Write(ctx, s); err != nil {
		return err
	}
	wait, postErr := post(ctx, w, messageOf(w, s, incident))
	outcome := delivered
	if postErr != nil {
		outcome = failed
	}
	a.attempts.WithLabelValues(w.Name, outcome).Inc()
	sent, toll := *s.Pending, tollOf(incident)
	return errors.Join(postErr, untilNoConflict(func() error {
		states, err := a.store.Read(ctx, w.Name, id)
		if err != nil {
			return err
		}
		s := states[0]
		isCurrent := s.Pending != nil && s.Pending.Key == sent.Key
		switch {
		case postErr == nil:
			if s.Told = highest(s.Told, &toll); isCurrent {
				s.Pending = nil
			}
		case isCurrent:
			s.Pending.Due = time.Now().UTC().Add(max(wait, min(time.Second<<min(sent.Attempts-1, 10), longestDelay)))
		default:
			return nil
		}
		return a.store.Write(ctx, s)
	}))
}

// troubles logs when the delivery for a watch, or for all, starts to fail, fails otherwise, and works again.
type troubles struct{ causes sync.Map }

func (t *troubles) note(ctx context.Context, watch string, err error) {
	switch {
	case ctx.Err() != nil:
	case err != nil:
		if last, _ := t.causes.Swap(watch, err.Error()); last != err.Error() {
			slog.Warn("alerts are waiting, and will be tried again", "watch", watch, "cause", err)
		}
	default:
		if _, was := t.causes.LoadAndDelete(watch); was {
			slog.Info("alerts go on", "watch", watch)
		}
	}
}
