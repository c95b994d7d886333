package parser

import (
	"math"

	"factmill/document"
)

// chart holds the best score, and its split, of each span in one state of Eisner's algorithm.
type chart struct {
	words int
	score []float32
	split []int32
}

func newChart(words int) chart {
	return chart{words, make([]float32, words*words), make([]int32, words*words)}
}

// from returns the scores of the spans with one head, whose ends run from first to last.
func (c chart) from(head, first, last int) []float32 {
	return c.score[head*c.words+first : head*c.words+last+1]
}

func (c chart) set(head, end int, score float32, split int) {
	c.score[head*c.words+end], c.split[head*c.words+end] = score, int32(split)
}

// bestSplit returns the highest sum of two scores at one index, and that index plus first.
// That is first if no score is a number, so that a tree still results.
func bestSplit(first int, a, b []float32) (float32, int) {
	best, at := float32(math.Inf(-1)), 0
	for k, other := range b[:len(a)] {
		if sum := a[k] + other; sum > best {
			best, at = sum, k
		}
	}
	return best, first + at
}

// bestTree returns each word's head in the best projective tree with one root.
// score is also asked about the head document.Root.
func bestTree(words int, score func(dependent, head int) float32) []int {
	// open(h, d) spans an arc from h to d. closed(h, e) holds all of h's descendants as far as e.
	// byEnd is closed transposed, so that every search runs along two rows.
	open, closed, byEnd := newChart(words), newChart(words), chart{words: words, score: make([]float32, words*words)}
	for length := 1; length < words; length++ {
		for left, right := 0, length; right < words; left, right = left+1, right+1 {
			inside, split := bestSplit(left, closed.from(left, left, right-1), closed.from(right, left+1, right))
			open.set(left, right, inside+score(right, left), split)
			open.set(right, left, inside+score(left, right), split)
			rightward, split := bestSplit(left+1, open.from(left, left+1, right), byEnd.from(right, left+1, right))
			closed.set(left, right, rightward, split)
			leftward, split := bestSplit(left, open.from(right, left, right-1), byEnd.from(left, left, right-1))
			closed.set(right, left, leftward, split)
			byEnd.score[right*words+left], byEnd.score[left*words+right] = rightward, leftward
		}
	}
	heads := make([]int, words)
	var descend func(head, end int)
	descend = func(head, end int) {
		if head == end {
			return
		}
		dependent := int(closed.split[head*words+end])
		heads[dependent] = head
		split := int(open.split[head*words+dependent])
		descend(min(head, dependent), split)
		descend(max(head, dependent), split+1)
		descend(dependent, end)
	}
	rooted := make([]float32, words)
	for k := range rooted {
		rooted[k] = score(k, document.Root) + byEnd.score[k]
	}
	_, root := bestSplit(0, rooted, byEnd.from(words-1, 0, words-1))
	heads[root] = document.Root
	descend(root, 0)
	descend(root, words-1)
	return heads
}
