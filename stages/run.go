package stages

import (
	"context"
	"runtime"
	"sync"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/stages/batch"
	"factmill/stages/reuse"
)

// Run analyses the items from in, and sends each one out exactly once, in
// input order unless Options.OrderBy loosens that. It stops reading in while its
// queue is full, so a slow reader of the output holds back the input.
//
// Closing in drains the runner and then closes the output. Ending ctx abandons
// what is in flight: the output closes as soon as the calls in progress return.
// A model that breaks does the same, fails no document, and sets the runner's Err.
// A Runner serves one Run at a time; another may start once the output is closed.
func Run[A any](ctx context.Context, r *Runner, in <-chan Item[A]) <-chan Item[A] {
	out := make(chan Item[A])
	ctx, abandon := context.WithCancel(ctx)
	f := start(ctx, r, abandon)
	// This is never called off: a shutdown must wake every waiter, whichever ends first.
	context.AfterFunc(ctx, f.window.wake)
	f.running.Go(func() {
		defer f.closeInput()
		for f.window.awaitRoom(ctx) {
			select {
			case item, open := <-in:
				if !open {
					return
				}
				j := &job{document: item.Document, ack: item.Ack}
				j.fail(item.Err)
				f.admit(j)
			case <-ctx.Done():
			}
		}
	})
	go func() {
		defer close(out)
		defer abandon()
		defer f.window.discard()
		defer f.running.Wait()
		for j := f.window.awaitNext(ctx); j != nil; j = f.window.awaitNext(ctx) {
			ack, _ := j.ack.(A)    // fails only for a nil interface, whose zero value is right
			outcome := j.outcome() // now, because the receiver may change the document
			select {
			case out <- Item[A]{Document: j.document, Ack: ack, Err: j.err(), Admitted: j.admitted}:
				r.metrics.delivered(j, outcome)
				f.window.drop(j)
			case <-ctx.Done():
			}
		}
	}()
	return out
}

// flow is the goroutines and queues of one Run. Each group of workers
// closes the next one's queue when it ends, so a drain flows downstream.
type flow struct {
	*Runner
	window    *window
	admitted  chan *job
	sentences *batch.Queue[sentence]
	annotated chan *job
	running   sync.WaitGroup
	abandon   func()
}

func start(ctx context.Context, r *Runner, abandon func()) *flow {
	r.broken.Store(nil)
	textWorkers := runtime.GOMAXPROCS(0) + longDocuments // so that the long ones never take them all
	f := &flow{
		Runner:    r,
		abandon:   abandon,
		window:    newWindow(r.metrics),
		admitted:  make(chan *job, textWorkers),
		sentences: batch.NewQueue[sentence](batch.Limits{}),
		// A batch can complete many short documents at once, and its worker should not wait for them.
		annotated: make(chan *job, r.Batch().Sentences*r.workers),
	}
	r.follow(func(settings config.Batch) {
		f.window.setLimits(settings)
		f.sentences.SetLimits(limitsOf(settings))
	})
	f.spawn(textWorkers, func() { each(ctx, f.admitted, f.prepareJob) }, f.sentences.Close)
	f.spawn(r.workers, func() { f.serveModel(ctx) }, func() { close(f.annotated) })
	f.spawn(textWorkers, func() { each(ctx, f.annotated, f.finishJob) }, func() {})
	return f
}

// spawn runs work on several goroutines, and calls then when all have returned.
func (f *flow) spawn(workers int, work, then func()) {
	f.running.Go(func() {
		var group sync.WaitGroup
		for range workers {
			group.Go(work)
		}
		group.Wait()
		then()
	})
}

// each keeps receiving after ctx ends, so that no sender is left blocked.
func each(ctx context.Context, jobs <-chan *job, work func(*job)) {
	for j := range jobs {
		if ctx.Err() == nil {
			work(j)
		}
	}
}

func (f *flow) admit(j *job) {
	j.admitted = time.Now()
	j.waiting = j.admitted
	if j.document != nil && j.document.Deleted {
		f.Forget()
	}
	j.epoch = f.recent.Epoch()
	f.window.push(j, f.orderKeys(j.document))
	if j.document == nil || j.document.Deleted || j.err() != nil {
		f.complete(j)
		return
	}
	f.admitted <- j
}

// orderKeys gives all documents the same key where the whole order is to be kept.
func (f *flow) orderKeys(doc *document.Document) []string {
	if f.options.OrderBy == nil || doc == nil {
		return []string{""}
	}
	return f.options.OrderBy(doc)
}

func (f *flow) closeInput() {
	close(f.admitted)
	f.window.close()
}

// prepareJob runs the stages before the model, and queues the sentences.
func (f *flow) prepareJob(j *job) {
	doc := j.document
	f.apply(j, f.prepare)
	f.window.weigh(j)
	j.model = f.modelFor(doc)
	doc.Model = j.model.Version()
	var entries []batch.Entry[sentence]
	if j.err() == nil && !doc.Foreign {
		j.fail(f.call(batchStage, func() error {
			for i, s := range doc.Sentences {
				if key := reuse.KeyOf(doc.Model, s); f.recent.Fill(key, s) {
					f.metrics.reused.Inc()
				} else {
					entries = append(entries, batch.Entry[sentence]{Value: sentence{j, i, key}, Cost: j.model.Cost(s), Group: doc.Model})
				}
			}
			return nil
		}))
	}
	switch {
	case j.err() != nil || doc.Foreign || len(doc.Sentences) == 0:
		f.complete(j)
	case len(entries) == 0:
		f.finishJob(j)
	default:
		j.unannotated.Store(int64(len(entries)))
		f.sentences.Add(entries...)
	}
}

// finishJob runs the stages after the model.
func (f *flow) finishJob(j *job) {
	for _, s := range j.document.Sentences {
		for _, note := range s.Notes {
			j.document.Note("%s", note)
		}
	}
	f.apply(j, f.finish)
	f.complete(j)
}

// apply runs text stages until one fails or finds the text foreign.
func (f *flow) apply(j *job, stages []textStage) {
	for _, stage := range stages {
		if j.err() != nil || j.document.Foreign {
			return
		}
		f.metrics.waited(stage.name, j.waiting)
		j.fail(f.call(stage.name, func() error { return stage.apply(j.document) }))
		j.waiting = time.Now()
	}
}

func (f *flow) complete(j *job) {
	j.waiting = time.Now()
	f.window.markDone(j)
}
