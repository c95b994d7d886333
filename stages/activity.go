package stages

import (
	"sync"
	"time"
)

// activity knows which stage calls are in progress. Watching calls rather than
// throughput tells a hang from a quiet topic, a long document or a slow sink.
type activity struct {
	calls sync.Map // of *call
}

type call struct {
	stage   string
	started time.Time
}

// begin records a call, and returns the function that ends it and gives its duration.
func (a *activity) begin(stage string) (end func() time.Duration) {
	c := &call{stage, time.Now()}
	a.calls.Store(c, nil)
	return func() time.Duration {
		a.calls.Delete(c)
		return time.Since(c.started)
	}
}

// oldest returns the call that has run longest, or a zero age if there is none.
func (a *activity) oldest() (stage string, age time.Duration) {
	for key := range a.calls.Range {
		if c, ok := key.(*call); ok && time.Since(c.started) > age {
			stage, age = c.stage, time.Since(c.started)
		}
	}
	return stage, age
}
