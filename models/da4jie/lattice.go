package da4jie

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"factmill/document"
	"factmill/models/nn"
)

// Tags are BIO: outside, then a begin and an inside tag for each class.
const outside = 0

func begin(class int) int      { return 1 + 2*class }
func inside(class int) int     { return 2 + 2*class }
func classOf(tag int) int      { return (tag - 1) / 2 }
func isInside(tag int) bool    { return tag != outside && tag%2 == 0 }
func tagCount(classes int) int { return 1 + 2*classes }

// chain is a linear-chain CRF's transitions. Its sums run in Go, where a step
// costs far less than a call into libtorch. A sentence starts as if after an outside tag.
type chain struct {
	tags int
	// score and weight, its exponential, are indexed [from*tags+to].
	score, weight []float64
	// Any tag may lead to outside or to a begin tag, which are the openers, but only two lead to an inside tag.
	// So the sums take weight's columns of the openers, as intoOpener[opener][from] and toOpeners[from][opener].
	intoOpener, toOpeners []float64
	// spread is how far apart the scores of the possible transitions lie.
	spread float64
}

func newChain(transitions []float32, tags int) chain {
	c := chain{tags: tags, score: make([]float64, tags*tags), weight: make([]float64, tags*tags), spread: float64(slices.Max(transitions) - slices.Min(transitions))}
	for i, score := range transitions {
		c.score[i] = float64(score)
		if from, to := i/tags, i%tags; isInside(to) && from != to && from != to-1 {
			c.score[i] = math.Inf(-1)
		}
		c.weight[i] = math.Exp(c.score[i])
	}
	c.intoOpener, c.toOpeners = make([]float64, c.openers()*tags), make([]float64, c.openers()*tags)
	for from := range tags {
		for k := range c.openers() {
			weight := c.weight[from*tags+opener(k)]
			c.intoOpener[k*tags+from], c.toOpeners[from*c.openers()+k] = weight, weight
		}
	}
	return c
}

func (c chain) openers() int { return 1 + c.tags/2 }
func opener(k int) int       { return max(outside, begin(k-1)) }

func row[T any](table []T, index, width int) []T { return table[index*width : (index+1)*width] }

// bestSpans returns the spans of the best tagging, after taking lean off each outside score.
func (c chain) bestSpans(emissions []float32, lean float64) []document.Words {
	words := len(emissions) / c.tags
	from, ahead := make([]int32, len(emissions)), make([]int, c.tags)
	best, next := slices.Repeat([]float64{math.Inf(-1)}, c.tags), make([]float64, c.tags)
	best[outside] = 0
	for word := range words {
		// A tag that trails the best by more than the spread can lead only to its own inside tag.
		ahead, least := ahead[:0], slices.Max(best)-c.spread
		for previous, score := range best {
			if score >= least {
				ahead = append(ahead, previous)
			}
		}
		for to := range c.tags {
			next[to] = math.Inf(-1)
			before := ahead
			if isInside(to) {
				before = []int{to - 1, to}
			}
			for _, previous := range before {
				if score := best[previous] + c.score[previous*c.tags+to]; score > next[to] {
					next[to], from[word*c.tags+to] = score, int32(previous)
				}
			}
			next[to] += float64(emissions[word*c.tags+to])
		}
		next[outside] -= lean
		best, next = next, best
	}
	var spans []document.Words
	for word, end, tag := words-1, words, nn.ArgMax(best); word >= 0; word-- {
		if !isInside(tag) {
			if tag != outside {
				spans = append(spans, document.Words{First: word, End: end})
			}
			end = word
		}
		tag = int(from[word*c.tags+tag])
	}
	slices.Reverse(spans)
	return spans
}

// lattice is the distribution over one sentence's taggings. Its tables are
// [words, tags], scaled so that forward times backward is a tag's probability.
type lattice struct {
	chain
	words                        int
	potential, forward, backward []float64
	logPartition                 float64
}

// sum runs forward-backward with each tag of each word weighted by allowed, unless that is nil.
func (c chain) sum(emissions []float32, allowed []float64) lattice {
	size := len(emissions)
	l := lattice{c, size / c.tags, make([]float64, size), make([]float64, size), make([]float64, size), 0}
	for word := range l.words {
		scores, potential, forward := row(emissions, word, c.tags), row(l.potential, word, c.tags), row(l.forward, word, c.tags)
		top := float64(slices.Max(scores))
		c.stepForward(l.before(word), forward)
		total := 0.0
		for tag, score := range scores {
			potential[tag] = math.Exp(float64(score) - top)
			if allowed != nil {
				potential[tag] *= allowed[word*c.tags+tag]
			}
			total += forward[tag] * potential[tag]
		}
		for tag := range scores {
			potential[tag] /= total
			forward[tag] *= potential[tag]
		}
		l.logPartition += top + math.Log(total)
	}
	copy(row(l.backward, l.words-1, c.tags), slices.Repeat([]float64{1}, c.tags))
	onward, opening := make([]float64, c.tags), make([]float64, c.openers())
	for word := l.words - 1; word > 0; word-- {
		l.onward(word, onward)
		c.stepBackward(onward, opening, row(l.backward, word-1, c.tags))
	}
	return l
}

func (c chain) stepForward(before, after []float64) {
	for k := range c.openers() {
		after[opener(k)] = floats.Dot(row(c.intoOpener, k, c.tags), before)
	}
	for to := inside(0); to < c.tags; to += 2 {
		after[to] = before[to-1]*c.weight[(to-1)*c.tags+to] + before[to]*c.weight[to*c.tags+to]
	}
}

// stepBackward uses opening as room for the openers' part of after.
func (c chain) stepBackward(after, opening, before []float64) {
	for k := range opening {
		opening[k] = after[opener(k)]
	}
	for from := range before {
		before[from] = floats.Dot(row(c.toOpeners, from, len(opening)), opening)
		if to := inside(classOf(from)); from != outside {
			before[from] += c.weight[from*c.tags+to] * after[to]
		}
	}
}

// before returns the forward mass of each tag ahead of a word.
func (l lattice) before(word int) []float64 {
	if word == 0 {
		start := make([]float64, l.tags)
		start[outside] = 1
		return start
	}
	return row(l.forward, word-1, l.tags)
}

// onward fills in the mass of all that follows from each tag of a word, that word included.
func (l lattice) onward(word int, mass []float64) {
	for tag := range mass {
		mass[tag] = l.potential[word*l.tags+tag] * l.backward[word*l.tags+tag]
	}
}

// addExpectedCounts adds sign times the log partition's gradient to the two tables.
func (l lattice) addExpectedCounts(emissions, transitions []float32, sign float64) {
	for i := range emissions {
		emissions[i] += float32(sign * l.forward[i] * l.backward[i])
	}
	onward := make([]float64, l.tags)
	for word := range l.words {
		l.onward(word, onward)
		for from, mass := range l.before(word) {
			if mass > 0 {
				counts := row(transitions, from, l.tags)
				for to, weight := range row(l.weight, from, l.tags) {
					counts[to] += float32(sign * mass * weight * onward[to])
				}
			}
		}
	}
}

// probability is that of exactly these words forming a span of the class.
func (l lattice) probability(span document.Words, class int) float64 {
	tag, in := begin(class), inside(class)
	mass := l.forward[span.First*l.tags+tag]
	for word := span.First + 1; word < span.End; word++ {
		mass *= l.weight[tag*l.tags+in] * l.potential[word*l.tags+in]
		tag = in
	}
	rest := l.backward[(span.End-1)*l.tags+tag]
	if next := span.End*l.tags + in; span.End < l.words {
		rest -= l.weight[tag*l.tags+in] * l.potential[next] * l.backward[next]
	}
	return mass * max(rest, 0)
}
