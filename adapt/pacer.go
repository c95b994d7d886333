package adapt

import (
	"context"
	"time"

	"factmill/internal/channels"
)

const lagPoll = 250 * time.Millisecond

// pacer holds work to a share of the time, and stops it while serving lags.
type pacer struct {
	duty    float64
	lagging func() bool
	// worked is told the seconds of each stretch of work.
	worked  func(seconds float64)
	resumed time.Time
}

// pause rests in proportion to the work since the last pause.
func (p *pacer) pause(ctx context.Context) error {
	work := time.Since(p.resumed)
	p.worked(work.Seconds())
	err := channels.Sleep(ctx, time.Duration(float64(work)*(1/p.duty-1)))
	for err == nil && p.lagging() {
		err = channels.Sleep(ctx, lagPoll)
	}
	p.resumed = time.Now()
	return err
}

// pauser may wait between two batches of work.
type pauser func(context.Context) error

// call does not wait if p is nil.
func (p pauser) call(ctx context.Context) error {
	if p != nil {
		return p(ctx)
	}
	return ctx.Err()
}
