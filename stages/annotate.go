package stages

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v4"

	"factmill/document"
	"factmill/stages/batch"
	"factmill/stages/segment"
)

// serveModel is one model worker.
func (f *flow) serveModel(ctx context.Context) {
	for next := f.sentences.Next(ctx); next != nil; next = f.sentences.Next(ctx) {
		f.metrics.formed(next, f.Batch())
		f.annotate(ctx, next)
		if f.options.Batched != nil {
			f.options.Batched()
		}
		for _, entry := range next {
			if j := entry.Value.job; j.unannotated.Add(-1) == 0 {
				j.waiting = time.Now()
				f.annotated <- j
			}
		}
	}
}

// annotate halves a batch that fails. That gets past a lack of memory, and
// narrows any other fault to a sentence, which fails only its own document
// unless the model is broken.
func (f *flow) annotate(ctx context.Context, b batch.Batch[sentence]) {
	b = slices.DeleteFunc(slices.Clone(b), func(entry batch.Entry[sentence]) bool { return entry.Value.job.err() != nil })
	if len(b) == 0 || ctx.Err() != nil {
		return
	}
	sentences := make([]*document.Sentence, len(b))
	for i, entry := range b {
		sentences[i] = entry.Value.job.document.Sentences[entry.Value.index]
	}
	err := f.call(modelStage, func() error { return b[0].Value.job.model.Annotate(sentences) })
	switch {
	case err == nil:
		for i, entry := range b {
			f.recent.Put(entry.Value.job.epoch, entry.Value.key, sentences[i])
		}
	case len(b) == 1:
		if broken := f.probe(ctx, b[0].Value.job.model); ctx.Err() != nil {
			return
		} else if broken != nil {
			f.broken.CompareAndSwap(nil, new(fmt.Errorf("the model is broken, and fails even on a sound sentence: %w", broken)))
			f.abandon()
			return
		}
		b[0].Value.job.fail(fmt.Errorf("sentence %d: %w", b[0].Value.index+1, err))
	default:
		f.metrics.splits.Inc()
		slog.Debug("splitting a batch", "sentences", len(b), "cause", err)
		f.annotate(ctx, b[:len(b)/2])
		f.annotate(ctx, b[len(b)/2:])
	}
}

// probe tells a document's fault from the model's, such as the loss of its GPU.
// It tries more than once, since another worker may hold the memory for a moment.
func (r *Runner) probe(ctx context.Context, model Model) error {
	const retries = 3
	return backoff.Retry(func() error {
		sound := &document.Document{Text: "Ana Silva was born in Porto."}
		segment.Document(sound)
		return r.call(modelStage, func() error { return model.Annotate(sound.Sentences) })
	}, backoff.WithContext(backoff.WithMaxRetries(backoff.NewExponentialBackOff(), retries), ctx))
}

// call times one call of a stage, and turns its panic into an error.
func (r *Runner) call(stage string, work func() error) (err error) {
	end := r.activity.begin(stage)
	defer func() {
		r.metrics.computeSeconds.WithLabelValues(stage).Observe(end().Seconds())
		if cause := recover(); cause != nil {
			slog.Debug("a stage panicked", "stage", stage, "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil {
			err = fmt.Errorf("the %s stage failed: %w", stage, err)
		}
	}()
	return work()
}
