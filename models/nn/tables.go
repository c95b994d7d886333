package nn

import (
	"sync"

	"factmill/models/tensor"
)

// tables has the fixed parameters in use. The word embeddings are half of a
// small model, and the extractor, CausalGF and the reader of senses all have them.
var tables = tableSet{byKey: map[tableKey]*table{}}

type tableKey struct{ origin, name, device string }

type table struct {
	value tensor.Tensor
	users int
}

type tableSet struct {
	mu    sync.Mutex
	byKey map[tableKey]*table
}

func (s *tableSet) join(key tableKey) (value tensor.Tensor, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, found := s.byKey[key]
	if !found {
		return value, false
	}
	t.users++
	return t.value, true
}

// offer does nothing if another model was quicker.
func (s *tableSet) offer(key tableKey, value tensor.Tensor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey[key] == nil {
		s.byKey[key] = &table{value, 1}
	}
}

// leave reports whether the caller was the last user, and must free the value.
func (s *tableSet) leave(value tensor.Tensor) (last bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, t := range s.byKey {
		if t.value == value {
			if t.users--; t.users == 0 {
				delete(s.byKey, key)
			}
			return t.users == 0
		}
	}
	return true
}
