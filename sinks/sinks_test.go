package sinks

import (
	"context"
	"errors"
	"testing"

	"factmill/document"
)

// held hands its items to the test, which acknowledges them.
type held struct {
	items   chan Item
	problem error
}

func (h held) Prepare(context.Context) error { return h.problem }
func (h held) Ready() error                  { return h.problem }

func (h held) Run(_ context.Context, items <-chan Item) error {
	if h.problem != nil {
		return h.problem
	}
	for item := range items {
		h.items <- item
	}
	return nil
}

func TestAllAcknowledgesAfterTheLastSink(t *testing.T) {
	rejected := errors.New("rejected")
	for _, answers := range [][2]error{{nil, nil}, {rejected, nil}, {nil, rejected}} {
		first, second := held{items: make(chan Item, 1)}, held{items: make(chan Item, 1)}
		var acks []error
		items := make(chan Item, 1)
		items <- Item{&document.Document{}, func(err error) { acks = append(acks, err) }}
		close(items)
		if err := All(first, second).Run(t.Context(), items); err != nil {
			t.Fatal(err)
		}
		(<-first.items).Ack(answers[0])
		if len(acks) != 0 {
			t.Fatalf("%v: acknowledged before the second sink answered", answers)
		}
		(<-second.items).Ack(answers[1])
		if len(acks) != 1 || errors.Is(acks[0], rejected) != (answers != [2]error{}) {
			t.Errorf("%v: acknowledged with %v", answers, acks)
		}
	}
}

func TestAllFailsWithAnyOfItsSinks(t *testing.T) {
	down := errors.New("down")
	sink := All(held{}, held{problem: down})
	for step, err := range map[string]error{"Prepare": sink.Prepare(t.Context()), "Ready": sink.Ready(), "Run": sink.Run(t.Context(), nil)} {
		if !errors.Is(err, down) {
			t.Errorf("%s returned %v", step, err)
		}
	}
}
