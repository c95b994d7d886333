// Package channels has the waits that end with a context.
package channels

import (
	"context"
	"iter"
	"time"
)

// Send gives up when ctx ends.
func Send[T any](ctx context.Context, to chan<- T, value T) {
	select {
	case to <- value:
	case <-ctx.Done():
	}
}

// Receive yields from a channel until ctx ends.
func Receive[T any](ctx context.Context, from <-chan T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for {
			select {
			case value := <-from:
				if !yield(value) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

// Sleep returns early, with its error, when ctx ends.
func Sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
	return ctx.Err()
}
