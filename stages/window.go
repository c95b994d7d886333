package stages

import (
	"context"
	"sync"

	"factmill/config"
	"factmill/document"
)

// window holds every document between input and output, in input order. All
// the runner's other queues hold only parts of these, so it bounds them all.
type window struct {
	metrics *metrics

	mu      sync.Mutex
	changed sync.Cond
	jobs    []*job
	bytes   int
	limits  config.Batch
	closed  bool
}

func newWindow(m *metrics) *window {
	w := &window{metrics: m}
	w.changed.L = &w.mu
	return w
}

// awaitRoom blocks while the window is full, and reports whether ctx still runs.
// The next document may overshoot the bytes, so that one of any size gets through.
func (w *window) awaitRoom(ctx context.Context) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ctx.Err() == nil && (len(w.jobs) >= w.limits.QueueDocuments || w.bytes >= int(w.limits.QueueBytes)) {
		w.changed.Wait()
	}
	return ctx.Err() == nil
}

// awaitOldest blocks until the oldest document is done, and returns it. It
// returns nil once the window is closed and empty, or ctx ends.
func (w *window) awaitOldest(ctx context.Context) *job {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ctx.Err() == nil && (len(w.jobs) > 0 || !w.closed) {
		if len(w.jobs) > 0 && w.jobs[0].done {
			return w.jobs[0]
		}
		w.changed.Wait()
	}
	return nil
}

func (w *window) push(j *job) {
	w.change(func() { w.jobs = append(w.jobs, j) })
	w.weigh(j)
}

// weigh counts a document's text as it is now. After cleaning, a page of HTML
// takes only the room of its words.
func (w *window) weigh(j *job) {
	bytes := textBytes(j.document)
	w.change(func() {
		w.bytes += bytes - j.bytes
		j.bytes = bytes
	})
}

func (w *window) markDone(j *job) { w.change(func() { j.done = true }) }

func (w *window) dropOldest() {
	w.change(func() {
		w.bytes -= w.jobs[0].bytes
		w.jobs[0] = nil
		w.jobs = w.jobs[1:]
	})
}

func (w *window) setLimits(limits config.Batch) { w.change(func() { w.limits = limits }) }

func (w *window) close() { w.change(func() { w.closed = true }) }

// discard forgets what a cancelled run left behind.
func (w *window) discard() { w.change(func() { w.jobs, w.bytes = nil, 0 }) }

// wake makes the waiters look at their context again.
func (w *window) wake() { w.change(func() {}) }

func (w *window) change(apply func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	apply()
	w.metrics.queuedDocuments.Set(float64(len(w.jobs)))
	w.metrics.queuedBytes.Set(float64(w.bytes))
	w.changed.Broadcast()
}

func textBytes(doc *document.Document) int {
	if doc == nil {
		return 0
	}
	bytes := len(doc.Title) + len(doc.Body) + len(doc.Text)
	for _, value := range doc.Fields {
		bytes += len(value)
	}
	return bytes
}
