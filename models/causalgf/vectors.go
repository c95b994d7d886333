package causalgf

import (
	"math"
	"slices"

	"factmill/models/tensor"
)

// batchSize bounds the memory of one pass.
const batchSize = 32

// Vector is an encoded ordered pair. It is plain data, and goes stale when the weights change.
type Vector struct {
	// white is views after whitening.
	views, white   [views][]float32
	none, gateNone float64
	reversed       *Vector
}

// Reversed returns the pair with head and tail swapped.
func (v Vector) Reversed() Vector { return *v.reversed }

// Encoded holds a pair as it was given, and with head and tail swapped.
type Encoded [2]Vector

func blank(count int) []*Encoded {
	encoded := make([]*Encoded, count)
	for i := range encoded {
		e := new(Encoded)
		e[0].reversed, e[1].reversed, encoded[i] = &e[1], &e[0], e
	}
	return encoded
}

// Encode returns all views of each pair.
func (m *Model) Encode(marked []Marked) ([]*Encoded, error) {
	encoded := blank(len(marked))
	return encoded, m.fill(encoded, marked, m.used())
}

// Sketch returns only the structure, which is enough for Gate at a quarter of the cost.
func (m *Model) Sketch(marked []Marked) ([]*Encoded, error) {
	encoded := blank(len(marked))
	return encoded, m.fill(encoded, marked, []View{Structure})
}

// Complete adds the other views to what Sketch returned.
func (m *Model) Complete(sketches []*Encoded, marked []Marked) error {
	return m.fill(sketches, marked, []View{Context, Entities, Label})
}

func (m *Model) fill(encoded []*Encoded, marked []Marked, wanted []View) error {
	for chunk := range slices.Chunk(marked, batchSize) {
		n := len(chunk)
		err := tensor.Infer(m.Device, func() {
			h := m.represent(chunk, wanted)
			each := func(t tensor.Tensor, set func(*Vector, []float32)) {
				values := t.Floats()
				size := len(values) / (2 * n)
				for row := range 2 * n {
					set(&encoded[row%n][row/n], values[row*size:(row+1)*size])
				}
			}
			for _, view := range wanted {
				each(h[view], func(v *Vector, values []float32) { v.views[view] = values })
				each(m.backgrounds[view].whiten(h[view]), func(v *Vector, values []float32) { v.white[view] = values })
				switch view {
				case Context:
					each(m.noneScore(h), func(v *Vector, score []float32) { v.none = float64(score[0]) })
				case Structure:
					each(m.gateNoneScore(h), func(v *Vector, score []float32) { v.gateNone = float64(score[0]) })
				}
			}
		})
		if err != nil {
			return err
		}
		encoded = encoded[n:]
	}
	return nil
}

// Description is an encoded label. The zero value describes nothing.
type Description []float32

// Describe encodes a type's label.
func (m *Model) Describe(label string) (description Description, err error) {
	err = tensor.Infer(m.Device, func() { description = m.describe([]string{label}).Floats() })
	return description, err
}

// Support is an example of a type. Only here does a label join a sentence: a query is a plain Vector.
type Support struct{ views, white [views][]float32 }

// Support adds a type's description to its examples' label view.
func (m *Model) Support(examples []Vector, description Description) (support []Support, err error) {
	err = tensor.Infer(m.Device, func() {
		for _, example := range examples {
			s := Support{example.views, example.white}
			if label := slices.Clone(s.views[Label]); len(label) > 0 {
				addTo(label, description)
				normalise(label)
				s.views[Label], s.white[Label] = label, m.backgrounds[Label].whiten(tensor.FromFloats(label, 1, len(label))).Floats()
			}
			support = append(support, s)
		}
	})
	return support, err
}

// Prototype is the mean of a type's examples in each view, as they are and whitened.
type Prototype struct {
	views, white [views][]float32
	// calibration rescales each view's similarity to that of the two-example prototypes
	// of training, so that a threshold means the same however many examples there are.
	calibration [views]float64
}

// NewPrototype averages at least one example.
func NewPrototype(examples []Support) Prototype {
	var p Prototype
	k := float64(len(examples))
	for view := range views {
		p.views[view], p.white[view] = make([]float32, len(examples[0].views[view])), make([]float32, len(examples[0].white[view]))
		for _, example := range examples {
			addTo(p.views[view], example.views[view])
			addTo(p.white[view], example.white[view])
		}
		normalise(p.white[view])
		length := normalise(p.views[view]) / k
		if p.calibration[view] = 1; k > 1 {
			agreement := (k*length*length - 1) / (k - 1)
			p.calibration[view] = length / math.Sqrt(max(1+agreement, 1)/2)
		}
	}
	return p
}

type viewWeights struct {
	choice, detection []float32
	gate              float64
}

func (m *Model) readWeights() viewWeights {
	return viewWeights{m.choice.Floats(), m.detection.Floats(), float64(m.gate.Floats()[0])}
}

// Weights returns W as it was loaded, by View.
func (m *Model) Weights() []float32 { return slices.Clone(m.weights.choice) }

// Effect is the total causal effect of equation 8, on the mean of the plain and the whitened
// similarity. The type with the highest one is the paper's answer.
func (m *Model) Effect(query Vector, p Prototype) (total float64) {
	for view := range views {
		total += scale * float64(m.weights.choice[view]) * (dot(query.views[view], p.views[view]) + dot(query.white[view], p.white[view])) / 2
	}
	return total
}

// Gate returns the log-odds that a pair has the type, going by its structure alone.
func (m *Model) Gate(query Vector, p Prototype) float64 {
	return scale*m.weights.gate*p.similarity(query, Structure) - query.gateNone
}

func (p Prototype) similarity(query Vector, view View) float64 {
	return p.calibration[view] * dot(query.views[view], p.views[view])
}

func dot(a, b []float32) float64 {
	var sum float32
	for i, value := range a {
		sum += value * b[i]
	}
	return float64(sum)
}

func addTo(sum, values []float32) {
	for i, value := range values {
		sum[i] += value
	}
}

// normalise scales values to length one, and returns the length that they had.
func normalise(values []float32) float64 {
	length := math.Sqrt(dot(values, values))
	for i := range values {
		values[i] /= float32(length)
	}
	return length
}
