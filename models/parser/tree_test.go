package parser

import (
	"math"
	"math/rand/v2"
	"testing"

	"factmill/document"
)

func isTree(heads []int) bool {
	roots := 0
	for word, head := range heads {
		if head == document.Root {
			roots++
		}
		for steps := 0; word != document.Root; word, steps = heads[word], steps+1 {
			if steps > len(heads) {
				return false
			}
		}
	}
	return roots == 1
}

func isProjective(heads []int) bool {
	for a, headA := range heads {
		for b, headB := range heads {
			if min(a, headA) < min(b, headB) && min(b, headB) < max(a, headA) && max(a, headA) < max(b, headB) {
				return false
			}
		}
	}
	return true
}

func TestBestTreeBeatsEveryProjectiveTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		words := 1 + random.IntN(5)
		table := make([]float32, words*(words+1))
		for i := range table {
			table[i] = float32(random.IntN(1000))
		}
		score := func(dependent, head int) float32 { return table[dependent*(words+1)+1+head] }
		total := func(heads []int) (sum float32) {
			for dependent, head := range heads {
				sum += score(dependent, head)
			}
			return sum
		}
		best, heads := bestTree(words, score), make([]int, words)
		if !isTree(best) {
			t.Fatalf("%v is no tree", best)
		}
		for code := range int(math.Pow(float64(words+1), float64(words))) {
			for i := range heads {
				heads[i], code = code%(words+1)-1, code/(words+1)
			}
			if total(heads) > total(best) && isTree(heads) && isProjective(heads) {
				t.Fatalf("%v scores higher than %v", heads, best)
			}
		}
	}
}

func TestScoresThatAreNoNumbersStillGiveATree(t *testing.T) {
	if heads := bestTree(9, func(int, int) float32 { return float32(math.NaN()) }); !isTree(heads) {
		t.Fatalf("%v is no tree", heads)
	}
}

func TestJoinMakesATreeOfAnyArcs(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		arcs := make([]document.Arc, 1+random.IntN(12))
		before, after := make([]int, len(arcs)), make([]int, len(arcs))
		for i := range arcs {
			before[i] = random.IntN(len(arcs)+1) - 1
			arcs[i].Head = before[i]
		}
		Join(arcs)
		changed := false
		for i, arc := range arcs {
			after[i], changed = arc.Head, changed || arc.Head != before[i]
		}
		if !isTree(after) || changed == isTree(before) {
			t.Fatalf("%v became %v", before, after)
		}
	}
}
