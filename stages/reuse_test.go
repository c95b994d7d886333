package stages

import (
	"slices"
	"testing"

	"factmill/config"
	"factmill/document"
)

func TestRecentSentencesSkipTheModelUntilSomethingIsDeleted(t *testing.T) {
	model := &double{}
	r := newTestRunner(t, Options{Model: model}, 1, config.Batch{Reuse: config.MiB})
	in := make(chan Item[int])
	defer close(in)
	out := Run(t.Context(), r, in)
	expect := func(text string, want int) {
		t.Helper()
		before := r.Stats().Sentences
		in <- Item[int]{Document: &document.Document{Text: text}}
		done := <-out
		if got := r.Stats().Sentences - before; got != want || done.Document.Story != "tagged: true" || !slices.Contains(done.Document.Notes, "capped at 100%") {
			t.Errorf("%q: the model got %d sentences, want %d; the document is %+v", text, got, want, done.Document)
		}
	}
	expect("a lengthy one\nand another", 2)
	expect("a lengthy one\nand another", 0)
	expect("a new start\na lengthy one", 1)
	in <- Item[int]{Document: &document.Document{Deleted: true}}
	<-out
	expect("a lengthy one", 1)
	r.Forget()
	expect("a lengthy one", 1)
	expect("a lengthy one", 0)
	r.SetBatch(config.Batch{})
	expect("a lengthy one", 1)
	expect("a lengthy one", 1)
}

func TestAFailedSentenceIsNotReused(t *testing.T) {
	r := newTestRunner(t, Options{Model: &double{}}, 1, config.Batch{Reuse: config.MiB})
	for range 2 {
		if done := collect(Run(t.Context(), r, queued("some poison"))); done[0].Err == nil {
			t.Fatal("the document did not fail")
		}
	}
}
