package kafka

import (
	"errors"
	"log/slog"
	"sync"
	"time"
)

var errNotJoined = errors.New("the consumer group has not been joined yet")

// Failures remembers which of a component's activities are failing, and since
// when. The zero value is ready for use, by any number of goroutines.
type Failures struct {
	mu      sync.Mutex
	failing map[string]failure
}

type failure struct {
	err   error
	since time.Time
}

// Set records an activity's latest outcome. An outage is logged when it starts and when it ends.
func (f *Failures) Set(activity string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	known, wasFailing := f.failing[activity]
	switch {
	case err == nil && wasFailing:
		slog.Info("Kafka works again", "activity", activity, "after", time.Since(known.since).Round(time.Millisecond))
		delete(f.failing, activity)
	case err != nil && wasFailing:
		f.failing[activity] = failure{err, known.since}
	case err != nil:
		slog.Warn("waiting for Kafka", "activity", activity, "cause", err)
		if f.failing == nil {
			f.failing = map[string]failure{}
		}
		f.failing[activity] = failure{err, time.Now()}
	}
}

func (f *Failures) forget(activity string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.failing, activity)
}

// LastingFor returns the error of the activity that has been failing longest, if that is for age or more.
func (f *Failures) LastingFor(age time.Duration) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	oldest := failure{since: time.Now().Add(-age)}
	for _, known := range f.failing {
		if !known.since.After(oldest.since) {
			oldest = known
		}
	}
	return oldest.err
}
