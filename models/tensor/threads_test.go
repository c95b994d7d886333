package tensor

import (
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestWorkersKeepToAsManyThreadsAsRunAtOnce(t *testing.T) {
	const workers = 4
	var pool threads
	var mu sync.Mutex
	used := map[int]bool{}
	note := func() {
		mu.Lock()
		defer mu.Unlock()
		used[syscall.Gettid()] = true
	}
	for range 10 {
		var running, met sync.WaitGroup
		met.Add(workers)
		for range workers {
			running.Go(func() {
				pool.run(func() {
					note()
					met.Done()
					met.Wait()
					time.Sleep(time.Millisecond)
					note()
				})
			})
		}
		running.Wait()
	}
	if len(used) != workers {
		t.Errorf("%d workers ran on %d threads", workers, len(used))
	}
}

func TestAPanicReachesTheCallerAndLeavesTheThreadUsable(t *testing.T) {
	var pool threads
	var before, after int
	defer func() {
		cause := recover()
		pool.run(func() { after = syscall.Gettid() })
		if cause != "lost" || before != after {
			t.Errorf("got the panic %v, and threads %d and %d", cause, before, after)
		}
	}()
	pool.run(func() {
		before = syscall.Gettid()
		panic("lost")
	})
}
