package joint

import (
	"math/rand/v2"
	"slices"

	"factmill/models/encoder"
	"factmill/models/nn"
	"factmill/models/tensor"
)

const maskedShare = 0.15

// MaskedLoss hides some words, and asks guess for the first piece of each, inside a session. The
// choice is among the batch's own pieces, since the whole vocabulary would cost as much as the encoder.
func (m *Model) MaskedLoss(sentences [][]string, guess nn.Linear, random *rand.Rand) tensor.Tensor {
	inputs := m.split(sentences)
	width := len(slices.MaxFunc(inputs, func(a, b []encoder.Word) int { return len(a) - len(b) }))
	var hidden, answers, pieces []int64
	for row, words := range inputs {
		for i, word := range words {
			pieces = append(pieces, word.Pieces[0])
			if random.Float64() < maskedShare || len(hidden) == 0 {
				hidden, answers = append(hidden, int64(row*width+i)), append(answers, word.Pieces[0])
				words[i].Pieces = []int64{m.encoder.Tokenizer.Mask}
			}
		}
	}
	pieces = slices.Compact(slices.Sorted(slices.Values(pieces)))
	var right nn.Choices
	for _, answer := range answers {
		right.AddOne(len(pieces), slices.Index(pieces, answer))
	}
	depth := m.encoder.Config.Layers
	states := m.encoder.Encode(inputs, depth).Words(depth).Reshape(-1, m.Hidden()).Rows(hidden)
	return right.Loss(guess.Forward(states).MatMul(m.encoder.Words.Rows(pieces).Transpose(0, 1)))
}
