package stages

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"factmill/config"
	"factmill/document"
)

// These tests run on synctest's clock, which also fails a test that leaves a goroutine behind.

func randomSettings(random *rand.Rand) config.Batch {
	return config.Batch{
		Tokens: 16 + random.IntN(300), Sentences: 1 + random.IntN(20), MaxWait: time.Duration(random.IntN(20)) * time.Millisecond,
		QueueDocuments: 1 + random.IntN(30), QueueBytes: config.Size(1 + random.IntN(5000)),
	}
}

// randomText returns up to eight sentences and, for one text in five, a word that fails it.
func randomText(random *rand.Rand) (text, fault string) {
	var lines []string
	for range random.IntN(9) {
		lines = append(lines, strings.Repeat("word ", 1+random.IntN(40))+"\n")
	}
	if random.IntN(5) == 0 {
		fault = slices.Sorted(maps.Keys(faults))[random.IntN(len(faults))]
		lines = slices.Insert(lines, random.IntN(len(lines)+1), "word "+fault+"\n")
	}
	return strings.Join(lines, ""), fault
}

func TestEveryDocumentComesOutOnceInOrderWithOnlyItsOwnFault(t *testing.T) {
	for seed := range uint64(60) {
		synctest.Test(t, func(t *testing.T) {
			random, pace := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
			model := &double{memory: random.IntN(6), duration: func() time.Duration { return time.Duration(pace.IntN(9)) * time.Millisecond }}
			r := newTestRunner(t, Options{Model: model}, 1+random.IntN(4), randomSettings(random))
			texts, faulty := make([]string, 60), make([]string, 60)
			for i := range texts {
				texts[i], faulty[i] = randomText(random)
			}

			count := 0
			for item := range Run(t.Context(), r, queued(texts...)) {
				switch want := faults[faulty[count]]; {
				case item.Ack != count || item.Document.Text != texts[count]:
					t.Fatalf("seed %d: document %d came out in place %d", seed, item.Ack, count)
				case want != "" && (item.Err == nil || !strings.HasSuffix(item.Err.Error(), want)):
					t.Fatalf("seed %d: document %d gave %v, want %q", seed, count, item.Err, want)
				case want == "" && (item.Err != nil || !tagged(item.Document) || item.Document.Model != "double-1"):
					t.Fatalf("seed %d: sound document %d gave %v and %+v", seed, count, item.Err, item.Document)
				case want == "" && texts[count] != "" && item.Document.Story != "tagged: true":
					t.Fatalf("seed %d: the last stage left %q on document %d", seed, item.Document.Story, count)
				}
				if count++; random.IntN(10) == 0 {
					r.SetBatch(randomSettings(random))
				}
			}
			if count != len(texts) || model.mostRunning > r.Workers() {
				t.Fatalf("seed %d: %d documents came out, with %d of %d workers", seed, count, model.mostRunning, r.Workers())
			}
		})
	}
}

func TestCancellingNeverPassesOffAnUnfinishedDocument(t *testing.T) {
	for seed := range uint64(40) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 3))
			model := &double{memory: 2, duration: func() time.Duration { return time.Millisecond }}
			r := newTestRunner(t, Options{Model: model}, 2, randomSettings(random))
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.IntN(40))*time.Millisecond)
			defer cancel()
			items := collect(Run(ctx, r, queued(slices.Repeat([]string{"a b\nc d\ne f g\n"}, 200)...)))
			for i, item := range items {
				if item.Ack != i || item.Err != nil || !tagged(item.Document) {
					t.Fatalf("seed %d: place %d holds %+v", seed, i, item)
				}
			}
			if len(items) == 200 || model.running != 0 {
				t.Fatalf("seed %d: the run ended after %d documents with %d calls running", seed, len(items), model.running)
			}
			if again := collect(Run(t.Context(), r, queued("a\n"))); len(again) != 1 || !tagged(again[0].Document) {
				t.Fatalf("seed %d: the next run gave %+v", seed, again)
			}
		})
	}
}

func TestWhatNeedsNoAnalysisKeepsItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unreadable := errors.New("unreadable")
		in := make(chan Item[any], 5)
		in <- Item[any]{Document: &document.Document{Text: "lengthy\nlengthy again\n"}}
		in <- Item[any]{Document: &document.Document{Deleted: true, Text: "unsplittable"}}
		in <- Item[any]{Document: &document.Document{Text: "poison étranger"}}
		in <- Item[any]{Err: unreadable, Ack: "line 4"}
		in <- Item[any]{Ack: "skipped"}
		close(in)
		items := collect(Run(t.Context(), newTestRunner(t, Options{Model: &double{}}, 1, config.Batch{}), in))

		if notes := items[0].Document.Notes; !slices.Equal(notes, []string{"capped at 100%"}) {
			t.Errorf("the sentences' notes became %q", notes)
		}
		if items[1].Err != nil || !items[1].Document.Deleted || items[2].Err != nil || !items[2].Document.Foreign {
			t.Errorf("a deleted or foreign document was analysed: %+v", items[1:3])
		}
		if !errors.Is(items[3].Err, unreadable) || items[3].Ack != "line 4" || items[4] != (Item[any]{Ack: "skipped", Admitted: time.Now()}) {
			t.Errorf("items without a document became %+v", items[3:])
		}
	})
}

func TestAnUnreadOutputHoldsBackTheInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newTestRunner(t, Options{Model: &double{}}, 2, config.Batch{QueueDocuments: 7, QueueBytes: config.MiB})
		in := queued(slices.Repeat([]string{strings.Repeat("word ", 20)}, 100)...)
		out := Run(t.Context(), r, in)
		expectTaken := func(want int) {
			t.Helper()
			time.Sleep(time.Hour)
			if taken := 100 - len(in); taken != want {
				t.Errorf("the runner took %d documents, want %d", taken, want)
			}
		}
		expectTaken(7)
		if err := r.Stalled(time.Minute); err != nil {
			t.Errorf("a slow reader counts as a stall: %v", err)
		}
		<-out
		expectTaken(8)
		r.SetBatch(config.Batch{QueueDocuments: 50, QueueBytes: 1950})
		expectTaken(1 + 20) // of 100 bytes each
		collect(out)
	})
}

func TestADocumentLargerThanEveryLimitGetsThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newTestRunner(t, Options{Model: &double{}}, 1, config.Batch{Tokens: 16, QueueBytes: config.KiB})
		items := collect(Run(t.Context(), r, queued("a\n", strings.Repeat("word ", 5000), "b\n")))
		if len(items) != 3 || items[1].Err != nil || !tagged(items[1].Document) {
			t.Errorf("got %+v", items)
		}
	})
}

func TestBatchesFormAcrossDocumentsWhileTheModelIsBusy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &double{duration: func() time.Duration { return time.Second }}
		r := newTestRunner(t, Options{Model: model}, 1, config.Batch{MaxWait: time.Millisecond})
		in := make(chan Item[int])
		out := Run(t.Context(), r, in)
		for i := range 16 {
			in <- Item[int]{Document: &document.Document{Text: "a b c\n"}}
			time.Sleep(90 * time.Millisecond)
			if i == 13 {
				r.SetBatch(config.Batch{Sentences: 3})
			}
		}
		close(in)
		collect(out)
		if want := []int{1, 11, 3, 1}; !slices.Equal(model.batches, want) {
			t.Errorf("the batches held %v sentences, want %v", model.batches, want)
		}
	})
}

func TestWorkersRunSideBySide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &double{duration: func() time.Duration { return time.Second }}
		r := newTestRunner(t, Options{Model: model}, 3, config.Batch{Sentences: 1})
		start := time.Now()
		collect(Run(t.Context(), r, queued(strings.Repeat("a\n", 12))))
		if took := time.Since(start); took != 4*time.Second {
			t.Errorf("three workers took %v for twelve batches of a second", took)
		}
	})
}

func TestStalledNoticesAHungCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &double{duration: func() time.Duration { return time.Hour }}
		r := newTestRunner(t, Options{Model: model}, 1, config.Batch{})
		out := Run(t.Context(), r, queued("a\n"))
		time.Sleep(2 * time.Minute)
		if err := r.Stalled(time.Minute); err == nil || !strings.Contains(err.Error(), "model stage has been stuck in one call for 2m") {
			t.Errorf("a hung model gave %v", err)
		}
		collect(out)
		if err := r.Stalled(time.Minute); err != nil {
			t.Errorf("a working model gave %v", err)
		}
	})
}

func TestMetricsAndStatsCountWhatHappened(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		registry := prometheus.NewPedanticRegistry()
		model := &double{duration: func() time.Duration { return time.Second }}
		r := newTestRunner(t, Options{Model: model, Device: "cuda:1", Metrics: registry}, 0, config.Batch{MaxWait: time.Second})
		collect(Run(t.Context(), r, queued("a b c d\n", "a poison\n", "étranger\n")))

		err := testutil.GatherAndCompare(registry, strings.NewReader(`
# HELP factmill_model_info The model's version and the device that it runs on.
# TYPE factmill_model_info gauge
factmill_model_info{device="cuda:1",version="double-1"} 1
# HELP factmill_stage_documents_total Documents that left the stages, by outcome.
# TYPE factmill_stage_documents_total counter
factmill_stage_documents_total{outcome="analysed"} 1
factmill_stage_documents_total{outcome="failed"} 1
factmill_stage_documents_total{outcome="foreign"} 1
# HELP factmill_batch_splits_total Batches that were halved because the model failed on them.
# TYPE factmill_batch_splits_total counter
factmill_batch_splits_total 1
# HELP factmill_stage_queue_bytes Bytes of text in the stages.
# TYPE factmill_stage_queue_bytes gauge
factmill_stage_queue_bytes 0
`), "factmill_model_info", "factmill_stage_documents_total", "factmill_batch_splits_total", "factmill_stage_queue_bytes")
		if err != nil {
			t.Error(err)
		}
		stats := r.Stats()
		if stats.Batches != 1 || stats.Sentences != 2 || stats.Tokens != 6 || stats.Padding != 2 ||
			stats.Stages[2] != (StageStats{Name: "model", Compute: 4 * time.Second}) { // the batch, its halves and the probe
			t.Errorf("got %+v", stats)
		}
		if r.Workers() != 4 || r.Batch().Tokens != 16384 {
			t.Errorf("a GPU got %d workers and %+v", r.Workers(), r.Batch())
		}
	})
}
