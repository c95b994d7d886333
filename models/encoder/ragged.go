package encoder

import "factmill/models/tensor"

// Ragged is a batch of sequences whose pieces lie one after the other,
// so that sequences of unequal length cost no more than their pieces.
type Ragged struct {
	// Dropout is the rate in training.
	Dropout float64

	bert           *BERT
	ids, positions []int64
	sequences      tensor.Sequences
}

// Ragged lays out sequences that are not empty, inside a session.
func (b *BERT) Ragged(sequences [][]int64) Ragged {
	r, lengths := Ragged{bert: b}, make([]int, len(sequences))
	for i, ids := range sequences {
		lengths[i], r.ids = len(ids), append(r.ids, ids...)
		for at := range ids {
			r.positions = append(r.positions, int64(at))
		}
	}
	r.sequences = tensor.NewSequences(lengths, b.Config.Heads, b.Config.Hidden)
	return r
}

// Embed returns the [pieces, hidden] input of the first layer. further embeddings join BERT's own.
func (r Ragged) Embed(further ...tensor.Tensor) tensor.Tensor {
	b, scope := r.bert, tensor.Open()
	x := b.Words.Rows(r.ids).Add(b.Positions.Rows(r.positions)).Add(b.segments.Narrow(0, 0, 1))
	for _, embedding := range further {
		x = x.Add(embedding)
	}
	x = x.LayerNorm(b.norm.Weight, b.norm.Bias, b.Config.Epsilon).Dropout(r.Dropout)
	scope.Close(x)
	return x
}

// States holds what each layer gave.
type States struct {
	// Hidden is [pieces, hidden].
	Hidden []tensor.Tensor
	// Attention is [sequences, 1, longest, longest], summed over heads and without gradient.
	Attention []tensor.Tensor
}

// Top is the last layer's output.
func (s States) Top() tensor.Tensor { return s.Hidden[len(s.Hidden)-1] }

// Layers runs the layers from first up to end on x, which is [pieces, hidden].
func (r Ragged) Layers(x tensor.Tensor, first, end int) States {
	var states States
	for _, l := range r.bert.layers[first:end] {
		var attention tensor.Tensor
		x, attention = l.Forward(x, r.sequences, r.Dropout)
		states.Hidden, states.Attention = append(states.Hidden, x), append(states.Attention, attention)
	}
	return states
}
