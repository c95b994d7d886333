package stages

import (
	"context"
	"iter"
)

// Each is Run for iterators. Leaving the loop early abandons what is in flight.
// If ctx ends or the model breaks, the results stop short: look at ctx.Err and the runner's Err.
func Each[A any](ctx context.Context, r *Runner, items iter.Seq[Item[A]]) iter.Seq[Item[A]] {
	return func(yield func(Item[A]) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		in := make(chan Item[A])
		// Nothing waits for this goroutine, because a read of standard input cannot be interrupted.
		go func() {
			defer close(in)
			for item := range items {
				select {
				case in <- item:
				case <-ctx.Done():
					return
				}
			}
		}()
		for done := range Run(ctx, r, in) {
			if ctx.Err() == nil && !yield(done) {
				stop()
			}
		}
	}
}
