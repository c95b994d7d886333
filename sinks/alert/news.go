package alert

import (
	"context"
	"sync/atomic"
	"time"

	"factmill/config"
)

// headStart is how long before a watch began a record may have been sent, and still be news to it.
const headStart = time.Hour

// start is when this process first had a watch, and when any first had it.
type start struct {
	seen  time.Time
	began atomic.Pointer[time.Time]
}

// began returns when a watch came into force. That is stored, so no outage, however long, makes a record old.
func (a *Alerts) began(ctx context.Context, w config.AlertWatch) (time.Time, error) {
	value, _ := a.starts.Load(w.Name)
	s, _ := value.(*start)
	if began := s.began.Load(); began != nil {
		return *began, nil
	}
	var began time.Time
	err := untilNoConflict(func() error {
		states, err := a.store.Read(ctx, w.Name, "")
		if err == nil && !states[0].IsStored() {
			states[0].Began = s.seen
			err = a.store.Write(ctx, states[0])
		}
		began = states[0].Began
		return err
	})
	if err == nil {
		s.began.Store(&began)
	}
	return began, err
}

// isOld is true of what a topic held before the watch began, and of what was published too long ago for it.
func isOld(w config.AlertWatch, began time.Time, c Change) bool {
	published := c.Incident.LastReported
	return !c.Sent.IsZero() && began.Sub(c.Sent) > headStart || w.MaxAge > 0 && !published.IsZero() && time.Since(published) > w.MaxAge
}
