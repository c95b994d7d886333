// Package sinks holds the contract between the service and the outputs that it
// feeds. The packages below it are those outputs, and the file formats.
package sinks

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"factmill/document"
)

// Item is a document, or a deletion, with its acknowledgement.
type Item struct {
	// Document is shared by all sinks, so none may change it.
	Document *document.Document
	// Ack is called at most once, from any goroutine, and may block. Nil means
	// that the sink has stored the document, or holds a later version. An error
	// is permanent and the document's own fault: it belongs in the dead letters.
	// An item that is never acknowledged is delivered again after a restart.
	Ack func(error)
}

// Sink is an output of the service. Any item may reach it more than once.
type Sink interface {
	// Prepare is called once, before any record is consumed. It waits for a
	// server that is down, and fails on what waiting cannot mend.
	Prepare(ctx context.Context) error
	// Run stores items until the channel is closed and all are acknowledged.
	// While its server is in trouble it reads no more, and tries without limit.
	// It fails when ctx ends, and leaves the unfinished items unacknowledged.
	Run(ctx context.Context, items <-chan Item) error
	// Ready returns nil while the sink takes writes, and otherwise what it is
	// waiting for. It does not block, and is safe to call at any time.
	Ready() error
}

// All returns a sink that gives every item, in order, to each of the given
// sinks, so the slowest sets the pace. An item is acknowledged when all have
// answered, with the errors of those that rejected it. If one Run fails, all stop.
func All(sinks ...Sink) Sink { return all(sinks) }

type all []Sink

func (a all) Prepare(ctx context.Context) error {
	for _, sink := range a {
		if err := sink.Prepare(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a all) Ready() error {
	var waiting error
	for _, sink := range a {
		waiting = errors.Join(waiting, sink.Ready())
	}
	return waiting
}

func (a all) Run(ctx context.Context, items <-chan Item) error {
	running, ctx := errgroup.WithContext(ctx)
	inputs := make([]chan Item, len(a))
	for i, sink := range a {
		inputs[i] = make(chan Item)
		running.Go(func() error { return sink.Run(ctx, inputs[i]) })
	}
	running.Go(func() error { return distribute(ctx, items, inputs) })
	return running.Wait()
}

// distribute copies items to every input, and closes the inputs when it ends.
func distribute(ctx context.Context, items <-chan Item, inputs []chan Item) error {
	for _, input := range inputs {
		defer close(input)
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case item, open := <-items:
			if !open {
				return nil
			}
			if len(inputs) == 0 {
				item.Ack(nil)
			}
			item.Ack = afterAnswers(len(inputs), item.Ack)
			for _, input := range inputs {
				select {
				case input <- item:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
		}
	}
}

// afterAnswers returns an Ack that calls ack on the last of n answers.
func afterAnswers(n int, ack func(error)) func(error) {
	var mu sync.Mutex
	var rejected error
	return func(err error) {
		mu.Lock()
		defer mu.Unlock()
		rejected = errors.Join(rejected, err)
		if n--; n == 0 {
			ack(rejected)
		}
	}
}
