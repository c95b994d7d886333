package relate

import "sync"

// lazy computes a value when it is first needed. Unlike sync.OnceValues it tries
// again after an error, since a lack of memory may pass.
type lazy[T any] struct {
	compute func() (T, error)

	mu    sync.Mutex
	value T
	done  bool
}

func (l *lazy[T]) get() (value T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.done {
		l.value, err = l.compute()
		l.done = err == nil
	}
	return l.value, err
}
