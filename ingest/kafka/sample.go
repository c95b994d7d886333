package kafka

import (
	"context"
	"time"

	"golang.org/x/time/rate"
)

// recordCost is what a record counts for besides its bytes, since many small ones are work too.
const recordCost = 512

// Sample bounds what a consumer reads of each topic. Past the bound it waits, and then skips to the end of the partition.
type Sample struct {
	BytesPerSecond int
	// Burst may be read at once, at the start or after a quiet time.
	Burst int
}

// allowance is what is left of a topic's Sample. A nil one has no bound.
type allowance struct{ *rate.Limiter }

func (s Sample) allowances(topics []string) map[string]*allowance {
	all := map[string]*allowance{}
	for _, topic := range topics {
		if s != (Sample{}) {
			all[topic] = &allowance{rate.NewLimiter(rate.Limit(s.BytesPerSecond), s.Burst)}
		}
	}
	return all
}

// spend waits until the bytes are paid for, and reports whether it had to.
func (a *allowance) spend(ctx context.Context, bytes int) (exceeded bool) {
	var delay time.Duration
	for ; a != nil && bytes > 0; bytes -= a.Burst() {
		delay = a.ReserveN(time.Now(), min(bytes, a.Burst())).Delay()
	}
	if delay > 0 {
		pause(ctx, delay)
	}
	return delay > 0
}
