package da4jie

import (
	"factmill/document"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// crf finds spans (DA4JIE, section 3.2). Its tags carry classes, unlike the
// paper's, so that a corpus that marks only some classes still says where those are not.
type crf struct {
	classes     int
	emit        nn.Linear
	transitions tensor.Tensor
	// lean favours spans over outside, to offer candidates that a threshold then judges.
	lean float64
}

func newCRF(p *nn.Params, name string, hidden, classes int, lean float64) crf {
	tags := tagCount(classes)
	return crf{classes, nn.NoneLinear(p, name+".emit", hidden, tags), p.New(name+".transitions", nn.Constant(0), tags, tags), lean}
}

// tagged is a batch's tag scores, both on the device and in Go.
type tagged struct {
	crf
	chain
	emissions tensor.Tensor
	scores    []float32
	lengths   []int
}

// tag scores x, which is [rows, words, hidden].
func (c crf) tag(x tensor.Tensor, lengths []int) tagged {
	emissions := c.emit.Forward(x)
	return tagged{c, newChain(c.transitions.Floats(), tagCount(c.classes)), emissions, emissions.Floats(), lengths}
}

// sentence cuts one sentence's real words from a table shaped like the scores.
func (t tagged) sentence(table []float32, index int) []float32 {
	return row(table, index, len(table)/len(t.lengths))[:t.lengths[index]*t.tags]
}

func (t tagged) spans(index int) []document.Words {
	return t.bestSpans(t.sentence(t.scores, index), t.lean)
}

// loss is the negative log probability of all taggings that the labels allow.
// allowed has a [words, tags] table per sentence, or nil where nothing is known.
func (t tagged) loss(allowed [][]float64) tensor.Tensor {
	emissions, transitions := make([]float32, len(t.scores)), make([]float32, t.tags*t.tags)
	total := 0.0
	for i, table := range allowed {
		if table == nil {
			continue
		}
		all, labelled := t.sum(t.sentence(t.scores, i), nil), t.sum(t.sentence(t.scores, i), table)
		all.addExpectedCounts(t.sentence(emissions, i), transitions, 1)
		labelled.addExpectedCounts(t.sentence(emissions, i), transitions, -1)
		total += all.logPartition - labelled.logPartition
	}
	return withGradient(t.emissions, emissions).Add(withGradient(t.transitions, transitions)).Shift(total)
}

// withGradient returns a zero whose gradient with respect to x is the one given.
func withGradient(x tensor.Tensor, gradient []float32) tensor.Tensor {
	product := x.Mul(tensor.FromFloats(gradient, x.Shape()...)).Total()
	return product.Sub(product.Detach())
}
