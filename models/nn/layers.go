package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"factmill/models/tensor"
)

// Linear is an affine map of the last dimension.
type Linear struct{ Weight, Bias tensor.Tensor }

// NewLinear starts with outputs of about the inputs' scale.
func NewLinear(p *Params, name string, in, out int) Linear {
	return newLinear(p, name, in, out, Normal(math.Sqrt(1/float64(in))), Constant(0))
}

// ZeroLinear starts with no effect.
func ZeroLinear(p *Params, name string, in, out int) Linear {
	return newLinear(p, name, in, out, Constant(0), Constant(0))
}

// NoneLinear starts out answering its first class, "none". A partial label
// accepts any unmarked class as well, and from an even start those would take over.
func NoneLinear(p *Params, name string, in, out int) Linear {
	return newLinear(p, name, in, out, Constant(0), func(_ *rand.Rand, class int) float32 { return -6 * float32(min(class, 1)) })
}

// PretrainedLinear comes from a checkpoint.
func PretrainedLinear(p *Params, name string, in, out int) Linear {
	return newLinear(p, name, in, out, nil, nil)
}

func newLinear(p *Params, name string, in, out int, weight, bias Init) Linear {
	return Linear{p.New(name+".weight", weight, out, in), p.New(name+".bias", bias, out)}
}

// Forward maps [..., in] to [..., out].
func (l Linear) Forward(x tensor.Tensor) tensor.Tensor { return x.Linear(l.Weight, l.Bias) }

// GELU is Forward and then that activation.
func (l Linear) GELU(x tensor.Tensor) tensor.Tensor { return x.LinearGELU(l.Weight, l.Bias) }

// MLP is a classifier with one hidden layer.
type MLP struct{ hidden, output Linear }

// NewMLP starts with equal scores for all classes.
func NewMLP(p *Params, name string, in, hidden, out int) MLP {
	return MLP{NewLinear(p, name+".hidden", in, hidden), ZeroLinear(p, name+".output", hidden, out)}
}

// NewDetector is an MLP that starts out answering its first class, "none".
func NewDetector(p *Params, name string, in, hidden, out int) MLP {
	return MLP{NewLinear(p, name+".hidden", in, hidden), NoneLinear(p, name+".output", hidden, out)}
}

// Forward maps [..., in] to [..., out].
func (m MLP) Forward(x tensor.Tensor) tensor.Tensor {
	return m.output.Forward(m.hidden.GELU(x).Dropout(0.15))
}

// Never is added to a score to rule it out. It is finite, so that sums stay numbers.
const Never = -1e9

// Choices says, row by row, which classes a label leaves possible.
type Choices struct {
	rows int
	mask []float32
}

// Add appends a row of the given number of classes, of which at least one is possible.
func (c *Choices) Add(classes int, possible func(class int) bool) {
	c.rows++
	for class := range classes {
		if possible(class) {
			c.mask = append(c.mask, 0)
		} else {
			c.mask = append(c.mask, Never)
		}
	}
}

// Grow makes room for so many rows of so many classes.
func (c *Choices) Grow(rows, classes int) { c.mask = slices.Grow(c.mask, rows*classes) }

// AddOne appends a row with a single right class. A negative class means unknown.
func (c *Choices) AddOne(classes, right int) {
	c.Add(classes, func(class int) bool { return right < 0 || class == right })
}

// Restrict rules the impossible classes out of scores, which is [rows, classes].
func (c *Choices) Restrict(scores tensor.Tensor) tensor.Tensor {
	return scores.Add(tensor.FromFloats(c.mask, c.rows, len(c.mask)/c.rows))
}

// Loss is the summed cross-entropy of scores, with the possible classes taken together.
func (c *Choices) Loss(scores tensor.Tensor) tensor.Tensor {
	return scores.LogSumExp().Sub(c.Restrict(scores).LogSumExp()).Total()
}

// ArgMax returns the index of the first highest value.
func ArgMax[T float32 | float64](values []T) int {
	best := 0
	for i, value := range values {
		if value > values[best] {
			best = i
		}
	}
	return best
}
