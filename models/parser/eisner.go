package parser

import (
	"math"

	"factmill/document"
)

// chart holds the best score, and its split, of each span in one state of Eisner's algorithm.
type chart struct {
	words int
	score []float32
	split []int
}

func newChart(words int) chart {
	return chart{words, make([]float32, words*words), make([]int, words*words)}
}

func (c chart) at(head, end int) float32 { return c.score[head*c.words+end] }

func (c chart) set(head, end int, score float32, split int) {
	c.score[head*c.words+end], c.split[head*c.words+end] = score, split
}

// bestSplit returns the first split if no score is a number, so that a tree still results.
func bestSplit(from, to int, score func(split int) float32) (float32, int) {
	best, at := float32(math.Inf(-1)), from
	for split := from; split <= to; split++ {
		if s := score(split); s > best {
			best, at = s, split
		}
	}
	return best, at
}

// bestTree returns each word's head in the best projective tree with one root.
// score is also asked about the head document.Root.
func bestTree(words int, score func(dependent, head int) float32) []int {
	// open(h, d) spans an arc from h to d. closed(h, e) holds all of h's descendants as far as e.
	open, closed := newChart(words), newChart(words)
	for length := 1; length < words; length++ {
		for left, right := 0, length; right < words; left, right = left+1, right+1 {
			inside, split := bestSplit(left, right-1, func(k int) float32 { return closed.at(left, k) + closed.at(right, k+1) })
			open.set(left, right, inside+score(right, left), split)
			open.set(right, left, inside+score(left, right), split)
			best, split := bestSplit(left+1, right, func(k int) float32 { return open.at(left, k) + closed.at(k, right) })
			closed.set(left, right, best, split)
			best, split = bestSplit(left, right-1, func(k int) float32 { return open.at(right, k) + closed.at(k, left) })
			closed.set(right, left, best, split)
		}
	}
	heads := make([]int, words)
	var descend func(head, end int)
	descend = func(head, end int) {
		if head == end {
			return
		}
		dependent := closed.split[head*words+end]
		heads[dependent] = head
		split := open.split[head*words+dependent]
		descend(min(head, dependent), split)
		descend(max(head, dependent), split+1)
		descend(dependent, end)
	}
	_, root := bestSplit(0, words-1, func(k int) float32 { return score(k, document.Root) + closed.at(k, 0) + closed.at(k, words-1) })
	heads[root] = document.Root
	descend(root, 0)
	descend(root, words-1)
	return heads
}
