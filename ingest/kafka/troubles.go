package kafka

import (
	"errors"
	"log/slog"
	"sync"
	"time"
)

var errNotJoined = errors.New("the consumer group has not been joined yet")

// Troubles remembers which of a component's activities are failing, and since
// when. The zero value is ready for use, by any number of goroutines.
type Troubles struct {
	mu      sync.Mutex
	failing map[string]trouble
}

type trouble struct {
	err   error
	since time.Time
}

// Set records an activity's latest outcome. An outage is logged when it starts and when it ends.
func (t *Troubles) Set(activity string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	known, wasFailing := t.failing[activity]
	switch {
	case err == nil && wasFailing:
		slog.Info("Kafka works again", "activity", activity, "after", time.Since(known.since).Round(time.Millisecond))
		delete(t.failing, activity)
	case err != nil && wasFailing:
		t.failing[activity] = trouble{err, known.since}
	case err != nil:
		slog.Warn("waiting for Kafka", "activity", activity, "cause", err)
		if t.failing == nil {
			t.failing = map[string]trouble{}
		}
		t.failing[activity] = trouble{err, time.Now()}
	}
}

func (t *Troubles) forget(activity string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.failing, activity)
}

// Older returns the error of the activity that has been failing longest, if that is for age or more.
func (t *Troubles) Older(age time.Duration) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	oldest := trouble{since: time.Now().Add(-age)}
	for _, known := range t.failing {
		if !known.since.After(oldest.since) {
			oldest = known
		}
	}
	return oldest.err
}
