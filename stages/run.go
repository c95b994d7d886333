package stages

import (
	"context"
	"runtime"
	"sync"
	"time"

	"factmill/config"
	"factmill/stages/batch"
)

// Run analyses the items from in, and sends each one out exactly once, in
// input order. It stops reading in while its queue is full, so a slow reader of
// the output holds back the input.
//
// Closing in drains the runner and then closes the output. Ending ctx abandons
// what is in flight: the output closes as soon as the calls in progress return.
// A Runner serves one Run at a time; another may start once the output is closed.
func Run[A any](ctx context.Context, r *Runner, in <-chan Item[A]) <-chan Item[A] {
	out := make(chan Item[A])
	p := start(ctx, r)
	p.running.Go(func() {
		defer p.closeInput()
		for p.window.awaitRoom(ctx) {
			select {
			case item, open := <-in:
				if !open {
					return
				}
				j := &job{document: item.Document, ack: item.Ack}
				j.fail(item.Err)
				p.admit(j)
			case <-ctx.Done():
			}
		}
	})
	go func() {
		defer close(out)
		defer p.window.discard()
		defer p.running.Wait()
		defer context.AfterFunc(ctx, p.window.wake)()
		for j := p.window.awaitOldest(ctx); j != nil; j = p.window.awaitOldest(ctx) {
			ack, _ := j.ack.(A)    // fails only for a nil interface, whose zero value is right
			outcome := j.outcome() // now, because the receiver may change the document
			select {
			case out <- Item[A]{Document: j.document, Ack: ack, Err: j.err(), Admitted: j.admitted}:
				r.metrics.delivered(j, outcome)
				p.window.dropOldest()
			case <-ctx.Done():
			}
		}
	}()
	return out
}

// pipeline is the goroutines and queues of one Run. Each group of workers
// closes the next one's queue when it ends, so a drain flows downstream.
type pipeline struct {
	*Runner
	window    *window
	admitted  chan *job
	sentences *batch.Queue[sentence]
	annotated chan *job
	running   sync.WaitGroup
}

func start(ctx context.Context, r *Runner) *pipeline {
	textWorkers := runtime.GOMAXPROCS(0)
	p := &pipeline{
		Runner:    r,
		window:    newWindow(r.metrics),
		admitted:  make(chan *job, textWorkers),
		sentences: batch.NewQueue[sentence](batch.Limits{}),
		// A batch can complete many short documents at once, and its worker should not wait for them.
		annotated: make(chan *job, r.Batch().Sentences*r.workers),
	}
	r.follow(func(settings config.Batch) {
		p.window.setLimits(settings)
		p.sentences.SetLimits(limitsOf(settings))
	})
	p.spawn(textWorkers, func() { each(ctx, p.admitted, p.prepareJob) }, p.sentences.Close)
	p.spawn(r.workers, func() { p.serveModel(ctx) }, func() { close(p.annotated) })
	p.spawn(textWorkers, func() { each(ctx, p.annotated, p.finishJob) }, func() {})
	return p
}

// spawn runs work on several goroutines, and calls then when all have returned.
func (p *pipeline) spawn(workers int, work, then func()) {
	p.running.Go(func() {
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

func (p *pipeline) admit(j *job) {
	j.admitted = time.Now()
	j.waiting = j.admitted
	p.window.push(j)
	if j.document == nil || j.document.Deleted || j.err() != nil {
		p.complete(j)
		return
	}
	p.admitted <- j
}

func (p *pipeline) closeInput() {
	close(p.admitted)
	p.window.close()
}

// prepareJob runs the stages before the model, and queues the sentences.
func (p *pipeline) prepareJob(j *job) {
	doc := j.document
	p.apply(j, p.prepare)
	p.window.weigh(j)
	j.model = p.modelFor(doc)
	doc.Model = j.model.Version()
	var entries []batch.Entry[sentence]
	if j.err() == nil && !doc.Foreign {
		j.fail(p.call(batchStage, func() error {
			for i, s := range doc.Sentences {
				entries = append(entries, batch.Entry[sentence]{Value: sentence{j, i}, Cost: j.model.Cost(s), Group: doc.Model})
			}
			return nil
		}))
	}
	if j.err() != nil || len(entries) == 0 {
		p.complete(j)
		return
	}
	j.unannotated.Store(int64(len(entries)))
	p.sentences.Add(entries...)
}

// finishJob runs the stages after the model.
func (p *pipeline) finishJob(j *job) {
	for _, s := range j.document.Sentences {
		for _, note := range s.Notes {
			j.document.Note("%s", note)
		}
	}
	p.apply(j, p.finish)
	p.complete(j)
}

// apply runs text stages until one fails or finds the text foreign.
func (p *pipeline) apply(j *job, stages []textStage) {
	for _, stage := range stages {
		if j.err() != nil || j.document.Foreign {
			return
		}
		p.metrics.waited(stage.name, j.waiting)
		j.fail(p.call(stage.name, func() error {
			stage.apply(j.document)
			return nil
		}))
		j.waiting = time.Now()
	}
}

func (p *pipeline) complete(j *job) {
	j.waiting = time.Now()
	p.window.markDone(j)
}
