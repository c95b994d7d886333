package stages

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"factmill/config"
	"factmill/document"
)

func byID(doc *document.Document) []string { return strings.Fields(doc.ID) }

func TestShortDocumentsPassALongOneAndItsOwnEditDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const call = 100 * time.Millisecond
		r := newTestRunner(t, Options{Model: &double{duration: func() time.Duration { return call }}, OrderBy: byID}, 1, config.Batch{})
		in := make(chan Item[string])
		out := Run(t.Context(), r, in)
		send := func(id, ack, text string) {
			in <- Item[string]{Document: &document.Document{ID: id, Text: text}, Ack: ack}
		}
		send("book", "book", strings.Repeat(strings.Repeat("word ", 30)+"\n", 10_000))
		send("book", "edit", "word\n")
		for range 20 {
			time.Sleep(call / 3)
			send("note", "note", "a b c\n")
			if item := <-out; item.Ack != "note" || time.Since(item.Admitted) > 5*call {
				t.Fatalf("the %s came out, after %v", item.Ack, time.Since(item.Admitted))
			}
		}
		close(in)
		if rest := collect(out); len(rest) != 2 || rest[0].Ack != "book" || !tagged(rest[0].Document) {
			t.Errorf("%d documents were left, and the first is the %s", len(rest), rest[0].Ack)
		}
	})
}

func TestDocumentsThatShareAKeyKeepTheirOrder(t *testing.T) {
	for seed := range uint64(30) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 4))
			model := &double{duration: func() time.Duration { return time.Millisecond }}
			r := newTestRunner(t, Options{Model: model, OrderBy: byID}, 1+random.IntN(3), randomSettings(random))
			in := make(chan Item[int], 80)
			for i := range cap(in) {
				text, _ := randomText(random)
				id := string([]byte{byte('a' + random.IntN(20)), ' ', byte('a' + random.IntN(20))})
				in <- Item[int]{Document: &document.Document{ID: id, Text: text, Deleted: random.IntN(4) == 0}, Ack: i}
			}
			close(in)
			items, last := collect(Run(t.Context(), r, in)), map[string]int{}
			for _, item := range items {
				for _, key := range byID(item.Document) {
					if last[key] > item.Ack {
						t.Fatalf("seed %d: document %d came after %d, with the key %s", seed, item.Ack, last[key], key)
					}
					last[key] = item.Ack
				}
			}
			if len(items) != cap(in) {
				t.Fatalf("seed %d: %d documents came out", seed, len(items))
			}
		})
	}
}

func TestABrokenModelEndsTheRunAndFailsNoDocument(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &double{fails: func(call int) bool { return call > 2 }}
		r := newTestRunner(t, Options{Model: model}, 1, config.Batch{Sentences: 1})
		items := collect(Run(t.Context(), r, queued(slices.Repeat([]string{"a b\n"}, 500)...)))
		if len(items) > 2 || slices.ContainsFunc(items, func(item Item[int]) bool { return item.Err != nil || !tagged(item.Document) }) {
			t.Errorf("%d documents came out: %+v", len(items), items[:2])
		}
		if err := r.Err(); err == nil || !strings.Contains(err.Error(), "CUDA error") {
			t.Errorf("the run ended with %v", err)
		}

		model.batches, model.fails = nil, func(call int) bool { return call <= 2 }
		if items := collect(Run(t.Context(), r, queued("a\n", "b\n"))); len(items) != 2 || r.Err() != nil {
			t.Errorf("a passing fault let %d documents out, and gave %v", len(items), r.Err())
		}
	})
}

// The input waits for room and the output for its reader, so both see the end of the context at once.
func TestAShutdownWithAFullQueueNeverHangs(t *testing.T) {
	r := newTestRunner(t, Options{Model: &double{}}, 1, config.Batch{QueueDocuments: 1})
	for range 2000 {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			out := Run(ctx, r, queued("a\n", "b\n"))
			synctest.Wait()
			cancel()
			synctest.Wait()
			if _, open := <-out; open {
				t.Fatal("a document came out after the end")
			}
		})
	}
}
