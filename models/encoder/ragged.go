package encoder

import (
	"math"

	"factmill/models/nn"
	"factmill/models/tensor"
)

// Ragged is a batch of sequences whose pieces lie one after the other. Only
// attention sees padding, so sequences of unequal length cost no more than their pieces.
type Ragged struct {
	bert           *BERT
	rows, width    int
	ids, positions []int64
	// spread gives the piece for each padded place, and gather the place of each piece.
	spread, gather []int64
	mask           tensor.Tensor
}

// Ragged lays out sequences that are not empty, inside a session.
func (b *BERT) Ragged(sequences [][]int64) Ragged {
	r := Ragged{bert: b, rows: len(sequences)}
	for _, ids := range sequences {
		r.width = max(r.width, len(ids))
	}
	mask := make([]float32, r.rows*r.width)
	r.spread = make([]int64, len(mask))
	for row, ids := range sequences {
		for at := range r.width {
			place := row*r.width + at
			if at >= len(ids) {
				mask[place] = nn.Never
				continue
			}
			r.spread[place] = int64(len(r.ids))
			r.ids, r.positions, r.gather = append(r.ids, ids[at]), append(r.positions, int64(at)), append(r.gather, int64(place))
		}
	}
	r.mask = tensor.FromFloats(mask, r.rows, 1, 1, r.width)
	return r
}

// Embed returns the [pieces, hidden] input of the first layer.
func (r Ragged) Embed() tensor.Tensor {
	b := r.bert
	return b.norm.forward(b.words.Rows(r.ids).Add(b.Positions.Rows(r.positions)).Add(b.segments.Narrow(0, 0, 1)))
}

// Layers runs the layers from first up to end, without dropout, on x, which is [pieces, hidden].
func (r Ragged) Layers(x tensor.Tensor, first, end int) tensor.Tensor {
	c := r.bert.Config
	size := c.Hidden / c.Heads
	heads := func(flat tensor.Tensor) tensor.Tensor {
		return flat.Rows(r.spread).Reshape(r.rows, r.width, c.Heads, size).Transpose(1, 2)
	}
	for _, l := range r.bert.layers[first:end] {
		scope := tensor.Open()
		queries := heads(l.query.Forward(x).Scale(1 / math.Sqrt(float64(size))))
		attention := queries.MatMul(heads(l.key.Forward(x)).Transpose(2, 3)).Add(r.mask).Softmax()
		context := attention.MatMul(heads(l.value.Forward(x))).Transpose(1, 2).Reshape(-1, c.Hidden).Rows(r.gather)
		x = l.attentionNorm.forward(x.Add(l.output.Forward(context)))
		x = l.outputNorm.forward(x.Add(l.contract.Forward(l.expand.Forward(x).GELU())))
		scope.Close(x)
	}
	return x
}
