package stages

import (
	"context"
	"sync"

	"factmill/config"
	"factmill/document"
)

// longDocuments is how many documents it takes to fill the window, however long they are.
// Fewer leave room for short ones to pass.
const longDocuments = 3

// window holds every document between input and output. All the runner's
// other queues hold only parts of these, so it bounds them all.
type window struct {
	metrics *metrics

	mu      sync.Mutex
	changed sync.Cond
	// last has the latest job under each key, and ready the jobs that may leave, in turn.
	last  map[string]*job
	ready []*job
	// weight is bytes, with each long document counted at its share of the limit.
	jobs, bytes, weight int
	limits              config.Batch
	closed              bool
}

func newWindow(m *metrics) *window {
	w := &window{metrics: m, last: map[string]*job{}}
	w.changed.L = &w.mu
	return w
}

// awaitRoom blocks while the window is full, and reports whether ctx still runs.
// The next document may overshoot the bytes, so that one of any size gets through.
func (w *window) awaitRoom(ctx context.Context) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ctx.Err() == nil && (w.jobs >= w.limits.QueueDocuments || w.weight >= int(w.limits.QueueBytes)) {
		w.changed.Wait()
	}
	return ctx.Err() == nil
}

// awaitNext blocks until a document may leave, and returns it. It
// returns nil once the window is closed and empty, or ctx ends.
func (w *window) awaitNext(ctx context.Context) *job {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ctx.Err() == nil && (w.jobs > 0 || !w.closed) {
		if len(w.ready) > 0 {
			j := w.ready[0]
			w.ready[0], w.ready = nil, w.ready[1:]
			return j
		}
		w.changed.Wait()
	}
	return nil
}

// push admits a job, which will leave after the earlier ones with any of its keys.
func (w *window) push(j *job, keys []string) {
	w.change(func() {
		w.jobs++
		j.keys, j.obstacles = keys, 1
		for _, key := range keys {
			if before := w.last[key]; before != nil && before != j {
				before.followers = append(before.followers, j)
				j.obstacles++
			}
			w.last[key] = j
		}
	})
	w.weigh(j)
}

// weigh counts a document's text as it is now. After cleaning, a page of HTML
// takes only the room of its words.
func (w *window) weigh(j *job) {
	bytes := textBytes(j.document)
	w.change(func() {
		weight := min(bytes, int(w.limits.QueueBytes)/longDocuments+1)
		w.bytes, w.weight = w.bytes+bytes-j.bytes, w.weight+weight-j.weight
		j.bytes, j.weight = bytes, weight
	})
}

func (w *window) markDone(j *job) { w.change(func() { w.clearObstacle(j) }) }

func (w *window) clearObstacle(j *job) {
	if j.obstacles--; j.obstacles == 0 {
		w.ready = append(w.ready, j)
	}
}

// drop gives up the room of a job that has left.
func (w *window) drop(j *job) {
	w.change(func() {
		w.jobs, w.bytes, w.weight = w.jobs-1, w.bytes-j.bytes, w.weight-j.weight
		for _, key := range j.keys {
			if w.last[key] == j {
				delete(w.last, key)
			}
		}
		for _, follower := range j.followers {
			w.clearObstacle(follower)
		}
	})
}

func (w *window) setLimits(limits config.Batch) { w.change(func() { w.limits = limits }) }

func (w *window) close() { w.change(func() { w.closed = true }) }

// discard forgets what a cancelled run left behind.
func (w *window) discard() { w.change(func() { w.last, w.ready, w.jobs, w.bytes = nil, nil, 0, 0 }) }

// wake makes the waiters look at their context again.
func (w *window) wake() { w.change(func() {}) }

func (w *window) change(apply func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	apply()
	w.metrics.queuedDocuments.Set(float64(w.jobs))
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
