package tensor

import (
	"runtime"
	"sync"
)

// gpuThreads runs every session on a GPU. libtorch keeps a cuBLAS workspace for each pairing of
// a thread and a stream, and cached memory for each stream. Goroutines wander over threads, so
// here a thread has one stream, and there are only as many as sessions ever ran at once.
var gpuThreads threads

// threads is a pool of goroutines that are each locked to an OS thread for good.
type threads struct {
	mu   sync.Mutex
	idle []chan func()
}

// run returns when work has. A panic of work goes on in the caller.
func (t *threads) run(work func()) {
	thread, done := t.take(), make(chan any)
	thread <- func() {
		defer func() { done <- recover() }()
		work()
	}
	cause := <-done
	t.mu.Lock()
	t.idle = append(t.idle, thread)
	t.mu.Unlock()
	if cause != nil {
		panic(cause)
	}
}

// take prefers the thread that was used last, whose stream has memory cached.
func (t *threads) take() (thread chan func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.idle) - 1; last >= 0 {
		thread, t.idle = t.idle[last], t.idle[:last]
		return thread
	}
	thread = make(chan func())
	go func() {
		runtime.LockOSThread()
		for work := range thread {
			work()
		}
	}()
	return thread
}
