// Package reuse remembers what the model found in recent sentences, so that the copies
// of a wire story cost it nothing. It keeps hashes, positions and labels, and no text.
package reuse

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"sync"
	"unsafe"

	"factmill/document"
)

// Key stands for all that a model's answer depends on.
type Key [sha256.Size]byte

// KeyOf hashes a model's version and a sentence's words.
func KeyOf(version string, s *document.Sentence) Key {
	add := func(data []byte, text string) []byte {
		return append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	data := add(make([]byte, 0, 512), version)
	for _, token := range s.Tokens {
		data = add(data, token.Text)
	}
	return sha256.Sum256(data)
}

// Epoch counts the calls of Clear.
type Epoch uint64

// Cache is safe for concurrent use. The zero value holds nothing until SetLimit.
type Cache struct {
	mu sync.Mutex
	// When recent has half of the limit it replaces earlier, whose entries return to it if they are used.
	recent, earlier map[Key]*result
	bytes, limit    int
	epoch           Epoch
}

// SetLimit bounds the bytes that are kept. A change starts afresh.
func (c *Cache) SetLimit(bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if bytes != c.limit {
		c.recent, c.earlier, c.bytes, c.limit = nil, nil, 0, bytes
	}
}

// Clear forgets everything, and also the results of the documents that are on their way.
func (c *Cache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent, c.earlier, c.bytes = nil, nil, 0
	c.epoch++
}

// Epoch is to be noted when a document arrives, and given to Put.
func (c *Cache) Epoch() Epoch {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.epoch
}

// Fill annotates a sentence as the model did, and reports whether it could.
func (c *Cache) Fill(key Key, s *document.Sentence) bool {
	c.mu.Lock()
	found := c.recent[key]
	if found == nil {
		if found = c.earlier[key]; found != nil {
			c.add(key, found)
		}
	}
	c.mu.Unlock()
	if found != nil {
		found.fill(s)
	}
	return found != nil
}

// Put keeps a copy of what the model has just written into a sentence.
func (c *Cache) Put(arrived Epoch, key Key, s *document.Sentence) {
	kept := resultOf(s)
	c.mu.Lock()
	defer c.mu.Unlock()
	if arrived == c.epoch && c.recent[key] == nil && kept.bytes() <= c.limit/2 {
		c.add(key, kept)
	}
}

func (c *Cache) add(key Key, kept *result) {
	if c.recent == nil || c.bytes+kept.bytes() > c.limit/2 {
		c.recent, c.earlier, c.bytes = map[Key]*result{}, c.recent, 0
	}
	c.recent[key] = kept
	c.bytes += kept.bytes()
}

// result never changes. facts is a sentence without its tokens and its place.
type result struct {
	tree  []document.Arc
	facts document.Sentence
}

func resultOf(s *document.Sentence) *result {
	r := &result{tree: make([]document.Arc, len(s.Tokens))}
	for i, token := range s.Tokens {
		r.tree[i] = document.Arc{Head: token.Head, Dep: token.Dep, POS: token.POS, Tag: token.Tag}
	}
	copyFacts(&r.facts, s)
	return r
}

func (r *result) fill(s *document.Sentence) {
	for i, arc := range r.tree {
		token := &s.Tokens[i]
		token.Head, token.Dep, token.POS, token.Tag = arc.Head, arc.Dep, arc.POS, arc.Tag
	}
	copyFacts(s, &r.facts)
}

// copyFacts shares no memory, since the later stages change what they are given.
func copyFacts(to, from *document.Sentence) {
	to.Mentions, to.Relations, to.Events = slices.Clone(from.Mentions), slices.Clone(from.Relations), slices.Clone(from.Events)
	to.Judged, to.Statuses, to.Notes = from.Judged, maps.Clone(from.Statuses), slices.Clone(from.Notes)
	for i, relation := range to.Relations {
		if relation.Shares != nil {
			to.Relations[i].Shares = new(*relation.Shares)
		}
	}
	for i, event := range to.Events {
		to.Events[i].Arguments = slices.Clone(event.Arguments)
	}
}

// bytes leaves out the labels, which the model holds anyway.
func (r *result) bytes() int {
	const perMapEntry = 128
	f := &r.facts
	bytes := int(unsafe.Sizeof(*r)) + sizeOf(r.tree) + sizeOf(f.Mentions) + sizeOf(f.Relations) + sizeOf(f.Events) + perMapEntry*(1+len(f.Statuses)+len(f.Notes))
	for _, event := range f.Events {
		bytes += sizeOf(event.Arguments)
	}
	return bytes
}

func sizeOf[T any](values []T) int {
	var value T
	return cap(values) * int(unsafe.Sizeof(value))
}
