package da4jie

import (
	"math/bits"
	"slices"

	"factmill/document"
	"factmill/models/nn"
	"factmill/models/tensor"
)

const (
	spanWidth    = 128
	contextWidth = 64
	pairHidden   = 256
	// buckets is how many sizes a distance or a path length is sorted into.
	buckets = 8
)

// pair is an ordered pair of one sentence's spans.
type pair struct {
	sentence      int
	first, second int
	// event is the type of the first span if that is a trigger.
	event int
}

// instances is one kind of span in a batch.
type instances struct {
	spans [][]document.Words
	// starts[i] is the row in vectors of sentence i's first span.
	starts []int
	count  int
	// vectors is [count, hidden], and unset if count is zero.
	vectors tensor.Tensor
}

// pairScorer classifies pairs from their two vectors and from what joins them in
// the text and the tree. A small encoder needs the help of the latter.
type pairScorer struct {
	deps                   []string
	first, second, context nn.Linear
	features               tensor.Tensor
	classify               nn.MLP
}

func newPairScorer(p *nn.Params, name string, hidden int, deps []string, events, classes int) pairScorer {
	return pairScorer{
		deps:     deps,
		first:    nn.NewLinear(p, name+".first", hidden, spanWidth),
		second:   nn.NewLinear(p, name+".second", hidden, spanWidth),
		context:  nn.NewLinear(p, name+".context", hidden, contextWidth),
		features: p.New(name+".features", nn.Normal(1), 4*len(deps)+3*buckets+events, contextWidth),
		classify: nn.NewDetector(p, name+".classify", 4*spanWidth+5*contextWidth, pairHidden, classes),
	}
}

// score returns [pairs, classes].
func (s pairScorer) score(b batch, firsts, seconds instances, pairs []pair) tensor.Tensor {
	var firstRows, secondRows []int64
	var words, features tensor.Bags
	width := b.x.Shape()[1]
	for _, p := range pairs {
		firstRows = append(firstRows, int64(firsts.starts[p.sentence]+p.first))
		secondRows = append(secondRows, int64(seconds.starts[p.sentence]+p.second))
		l := newLink(b.trees[p.sentence], firsts.spans[p.sentence][p.first], seconds.spans[p.sentence][p.second])
		l.addWords(&words, p.sentence*width)
		s.addFeatures(&features, l, p.event)
	}
	first, second := s.first.Forward(firsts.vectors).Rows(firstRows), s.second.Forward(seconds.vectors).Rows(secondRows)
	context := s.context.Forward(b.x).Reshape(-1, contextWidth).MeanOf(words).Reshape(len(pairs), -1)
	return s.classify.Forward(tensor.Concat(1, first, second, first.Mul(second), first.Sub(second).Abs(),
		context, s.features.MeanOf(features).Reshape(len(pairs), -1).Scale(2)))
}

// addFeatures adds two bags: the relations along the path, and the pair's outline.
func (s pairScorer) addFeatures(bags *tensor.Bags, l link, event int) {
	dep := func(table, word int) int64 {
		return int64(table*len(s.deps) + max(0, slices.Index(s.deps, l.tree[word].Dep)))
	}
	var path []int64
	for table, side := range [][]int{l.up, l.down} {
		for _, word := range side {
			path = append(path, dep(table, word))
		}
	}
	bags.Add(path...)

	sizes := int64(4 * len(s.deps))
	distance := int64(min(bits.Len(uint(max(0, l.between.End-l.between.First))), buckets-1))
	if l.from > l.to {
		distance += buckets
	}
	length := int64(min(len(path), buckets-1))
	bags.Add(dep(2, l.from), dep(3, l.to), sizes+distance, sizes+2*buckets+length, sizes+3*buckets+int64(event))
}

// link is how two spans are joined.
type link struct {
	tree []document.Arc
	// from and to are the spans' head words. up and down lead from them to just below top.
	from, to, top int
	up, down      []int
	between       document.Words
}

func newLink(tree []document.Arc, first, second document.Words) link {
	l := link{tree: tree, from: headWord(tree, first), to: headWord(tree, second)}
	l.between = document.Words{First: min(first.End, second.End), End: max(first.First, second.First)}
	l.up, l.down = ancestors(tree, l.from), ancestors(tree, l.to)
	for len(l.up) > 0 && len(l.down) > 0 && l.up[len(l.up)-1] == l.down[len(l.down)-1] {
		l.top = l.up[len(l.up)-1]
		l.up, l.down = l.up[:len(l.up)-1], l.down[:len(l.down)-1]
	}
	return l
}

// addWords adds three bags of rows: the words between, on the path, and the
// prepositions of the second span's side, which a UD path passes by.
func (l link) addWords(bags *tensor.Bags, offset int) {
	var between, path, prepositions []int64
	for word, arc := range l.tree {
		if word >= l.between.First && word < l.between.End {
			between = append(between, int64(offset+word))
		}
		if word != l.from && word != l.to && (word == l.top || slices.Contains(l.up, word) || slices.Contains(l.down, word)) {
			path = append(path, int64(offset+word))
		}
		if arc.Dep == "case" && slices.Contains(l.down, arc.Head) {
			prepositions = append(prepositions, int64(offset+word))
		}
	}
	bags.Add(between...)
	bags.Add(path...)
	bags.Add(prepositions...)
}

// headWord returns the last word of a span whose governor lies outside it.
func headWord(tree []document.Arc, span document.Words) int {
	word := span.End - 1
	for word > span.First && tree[word].Head >= span.First && tree[word].Head < span.End {
		word--
	}
	return word
}

// ancestors lists a word and all above it.
func ancestors(tree []document.Arc, word int) []int {
	var chain []int
	for ; word != document.Root; word = tree[word].Head {
		chain = append(chain, word)
	}
	return chain
}
