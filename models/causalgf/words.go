package causalgf

import "factmill/models/tensor"

// wordPieces is how much of a long word is read.
const wordPieces = 6

// Cosines compares each of some words with each of others, by their pretrained embeddings. No layer runs, so it costs next to nothing.
func (m *Model) Cosines(words, others []string) (rows [][]float32, err error) {
	rows = make([][]float32, len(words))
	if len(words) == 0 || len(others) == 0 {
		return rows, nil
	}
	err = tensor.Infer(m.Device, func() {
		all := m.embed(words).MatMul(m.embed(others).Transpose(0, 1)).Floats()
		for i := range rows {
			rows[i] = all[i*len(others) : (i+1)*len(others)]
		}
	})
	return rows, err
}

func (m *Model) embed(words []string) tensor.Tensor {
	var ids []int64
	var bags tensor.Bags
	for _, word := range words {
		pieces := m.prompter.pieces([]string{word}, wordPieces, false)
		if len(pieces) == 0 {
			pieces = []int64{m.prompter.Unknown}
		}
		places := make([]int64, len(pieces))
		for i := range places {
			places[i] = int64(len(ids) + i)
		}
		bags.Add(places...)
		ids = append(ids, pieces...)
	}
	return unit(m.bert.Words.Rows(ids).As(tensor.Float32).MeanOf(bags))
}
