package elastic

import (
	"context"
	"errors"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v4"
)

// How long a client keeps trying a request.
const (
	forever = time.Duration(math.MaxInt64)
	briefly = 10 * time.Second
	noRetry = time.Nanosecond
)

const (
	firstDelay = 20 * time.Millisecond
	// lastDelay bounds how long the sink stays idle after an outage has ended.
	lastDelay = 5 * time.Second
	// grace is how long a temporary failure may last before the sink is unready.
	grace = time.Second
)

var errUnprepared = errors.New("the search indices have not been checked yet")

// health holds the reason why the sink cannot write, if there is one.
type health struct {
	mu  sync.Mutex
	err error
}

func (h *health) get() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.err
}

func (h *health) set(err error) (previous error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	previous, h.err = h.err, err
	return previous
}

func (c *client) backOff() *backoff.ExponentialBackOff {
	limit := c.retryLimit
	if limit == forever {
		limit = 0
	}
	return backoff.NewExponentialBackOff(backoff.WithInitialInterval(firstDelay), backoff.WithMultiplier(2),
		backoff.WithMaxInterval(lastDelay), backoff.WithMaxElapsedTime(limit))
}

// retry repeats a request while its failure is temporary.
func (c *client) retry(ctx context.Context, attempt func() error) error {
	delays := c.backOff()
	return backoff.RetryNotify(func() error {
		err := attempt()
		if err != nil && !refused(err).temporary() {
			return backoff.Permanent(err)
		}
		return err
	}, backoff.WithContext(delays, ctx), func(err error, _ time.Duration) {
		c.count(err)
		if delays.GetElapsedTime() > grace {
			c.pause(err)
		}
	})
}

// retryUntilFixed repeats a whole operation through what only an operator can mend,
// such as a revoked key or a write block. The sink is unready meanwhile.
func (c *client) retryUntilFixed(ctx context.Context, operation func() error) error {
	err := backoff.RetryNotify(operation, backoff.WithContext(c.backOff(), ctx), func(err error, _ time.Duration) {
		c.count(err)
		c.pause(err)
	})
	if previous := c.health.set(err); err == nil && previous != nil && !errors.Is(previous, errUnprepared) {
		c.log.Info("indexing goes on")
	}
	return err
}

func (c *client) pause(err error) {
	previous := c.health.set(err)
	if c.retryLimit == forever && (previous == nil || errors.Is(previous, errUnprepared) || reasonOf(previous) != reasonOf(err)) {
		c.log.Warn("indexing is paused and keeps trying", "cause", err)
	}
}

func (c *client) count(err error) { c.metrics.retries.WithLabelValues(reasonOf(err)).Inc() }

func reasonOf(err error) string {
	switch status := refused(err).status; {
	case status == noReply:
		return "no_reply"
	case status < 0:
		return "indices"
	default:
		return strconv.Itoa(status)
	}
}

func sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
