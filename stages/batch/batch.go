// Package batch groups sentences of similar length, across documents, so that
// a model spends little of its time on padding.
package batch

import "time"

// Limits bound a batch and the wait for one.
type Limits struct {
	// Tokens bounds the padded size. A sentence that alone exceeds it goes alone.
	Tokens    int
	Sentences int
	// MaxWait is how long the oldest sentence waits for a batch to fill.
	MaxWait time.Duration
}

// Entry is a sentence in a queue.
type Entry[T any] struct {
	Value T
	// Cost is the sentence's length in word pieces.
	Cost int
	// Group names the model version. A batch has only one.
	Group string
	// Added is when the sentence became one that a batch could take. The queue sets it.
	Added time.Time

	arrival uint64
	// reserve has the sentences of a long document that are not in a pool yet.
	reserve *reserve[T]
}

// Batch is the work of one model call.
type Batch[T any] []Entry[T]

// Tokens returns the word pieces in the batch without and with padding.
func (b Batch[T]) Tokens() (used, padded int) {
	longest := 0
	for _, entry := range b {
		used += entry.Cost
		longest = max(longest, entry.Cost)
	}
	return used, longest * len(b)
}
