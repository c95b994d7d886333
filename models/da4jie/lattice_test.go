package da4jie

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"factmill/document"
)

const testClasses, testWords = 2, 4

func randomScores(random *rand.Rand, count int) []float32 {
	scores := make([]float32, count)
	for i := range scores {
		scores[i] = float32(2 * random.NormFloat64())
	}
	return scores
}

type tagging struct {
	tags   []int
	weight float64
}

// taggings lists every tag sequence with its unnormalised probability.
func taggings(c chain, emissions []float32) []tagging {
	all := []tagging{{nil, 1}}
	for word := range testWords {
		var longer []tagging
		for _, shorter := range all {
			from := append([]int{outside}, shorter.tags...)[word]
			for tag := range c.tags {
				weight := shorter.weight * c.weight[from*c.tags+tag] * math.Exp(float64(emissions[word*c.tags+tag]))
				longer = append(longer, tagging{append(slices.Clone(shorter.tags), tag), weight})
			}
		}
		all = longer
	}
	return all
}

func (t tagging) spans() (spans []document.Words) {
	for word, tag := range t.tags {
		if isInside(tag) && len(spans) > 0 {
			spans[len(spans)-1].End = word + 1
		} else if tag != outside {
			spans = append(spans, document.Words{First: word, End: word + 1})
		}
	}
	return spans
}

func TestLatticeAgreesWithEnumeration(t *testing.T) {
	random, tags := rand.New(rand.NewPCG(3, 3)), tagCount(testClasses)
	for range 30 {
		c, emissions := newChain(randomScores(random, tags*tags), tags), randomScores(random, testWords*tags)
		first := random.IntN(testWords)
		span, class := document.Words{First: first, End: first + 1 + random.IntN(testWords-first)}, random.IntN(testClasses)
		var total, withSpan float64
		var best tagging
		for _, each := range taggings(c, emissions) {
			total += each.weight
			if each.tags[first] == begin(class) && slices.Contains(each.spans(), span) {
				withSpan += each.weight
			}
			if each.weight > best.weight {
				best = each
			}
		}
		l := c.sum(emissions, nil)
		if math.Abs(l.logPartition-math.Log(total)) > 1e-9 || math.Abs(l.probability(span, class)-withSpan/total) > 1e-9 {
			t.Fatalf("partition %g and probability %g, want %g and %g", l.logPartition, l.probability(span, class), math.Log(total), withSpan/total)
		}
		if got := c.bestSpans(emissions, 0); !slices.Equal(got, best.spans()) {
			t.Fatalf("best spans are %v, want %v", got, best.spans())
		}
	}
}

func TestExpectedCountsAreTheGradient(t *testing.T) {
	random, tags := rand.New(rand.NewPCG(4, 4)), tagCount(testClasses)
	transitions, emissions := randomScores(random, tags*tags), randomScores(random, testWords*tags)
	allowed := allowedTags(testWords, testClasses, func(class int) bool { return class == 0 },
		[]labelledSpan{{Words: document.Words{First: 1, End: 3}, may: func(int) bool { return true }}})
	sum := func() lattice { return newChain(transitions, tags).sum(emissions, allowed) }
	gradients := [][]float32{make([]float32, len(emissions)), make([]float32, len(transitions))}
	sum().addExpectedCounts(gradients[0], gradients[1], 1)
	for table, scores := range [][]float32{emissions, transitions} {
		for i, score := range scores {
			const step = 1.0 / 64
			scores[i] = score + step
			above := sum().logPartition
			scores[i] = score - step
			slope := (above - sum().logPartition) / (2 * step)
			scores[i] = score
			if math.Abs(slope-float64(gradients[table][i])) > 1e-3 {
				t.Fatalf("table %d, score %d: gradient %g, slope %g", table, i, gradients[table][i], slope)
			}
		}
	}
}

func TestPartialLabelsRuleOutOnlyWhatTheyMark(t *testing.T) {
	only := func(class int) func(int) bool { return func(other int) bool { return other == class } }
	got := allowedTags(5, testClasses, only(0), []labelledSpan{
		{document.Words{First: 1, End: 2}, only(0), false}, // lost to the longer span
		{document.Words{First: 0, End: 2}, only(1), false},
		{document.Words{First: 4, End: 5}, only(0), true},
	})
	const u = unmarkedWeight
	want := []float64{
		0, 0, 0, 1, 0,
		0, 0, 0, 0, 1,
		1, 0, 0, u, 0,
		1, 0, 0, u, u,
		1, 1, 1, u, u,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := allowedTags(3, testClasses, only(-1), nil); got != nil {
		t.Errorf("an unmarked task gave %v", got)
	}
}
