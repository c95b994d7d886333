package joint

import (
	"cmp"
	"slices"
	"time"

	"factmill/models/encoder"
	"factmill/models/tensor"
)

// EncoderSpeed is what the encoder alone does, and what the device could do at most.
type EncoderSpeed struct {
	// Batches holds the length of each sentence in word pieces, for a peer to repeat.
	Batches         [][]int `json:"batches"`
	PiecesPerSecond float64 `json:"pieces_per_second"`
	// The rates of matrix products are in billions of operations a second: those that the
	// encoder got done, and those of a product alone, in its precision and in float32.
	Achieved     float64 `json:"achieved_gops"`
	Limit        float64 `json:"limit_gops"`
	Float32Limit float64 `json:"float32_limit_gops"`
}

// TimeEncoder runs the sentences that fit a window, of which there must be one, in batches of similar length.
func (m *Model) TimeEncoder(sentences [][]string, tokens int) (speed EncoderSpeed, err error) {
	inputs := slices.DeleteFunc(m.split(sentences), func(words []encoder.Word) bool { return encoder.Length(words) > windowPieces })
	slices.SortStableFunc(inputs, func(a, b []encoder.Word) int { return encoder.Length(b) - encoder.Length(a) })
	var batches [][][]encoder.Word
	pieces := 0
	for len(inputs) > 0 {
		batch := inputs[:min(len(inputs), max(1, tokens/encoder.Length(inputs[0])))]
		var lengths []int
		for _, words := range batch {
			lengths, pieces = append(lengths, encoder.Length(words)), pieces+encoder.Length(words)
		}
		batches, speed.Batches, inputs = append(batches, batch), append(speed.Batches, lengths), inputs[len(batch):]
	}
	c := m.encoder.Config
	run := func(batches [][][]encoder.Word) float64 {
		started := time.Now()
		for _, batch := range batches {
			err = cmp.Or(err, tensor.Infer(m.Device, func() { m.encoder.Encode(batch, c.Layers) }))
		}
		return time.Since(started).Seconds()
	}
	run(batches[:min(len(batches), 3)])
	speed.PiecesPerSecond = float64(pieces) / run(batches)
	speed.Achieved = speed.PiecesPerSecond * float64(c.Layers*4*c.Hidden*(2*c.Hidden+c.Intermediate)) / 1e9

	exact := m.Device
	exact.Precision = tensor.Full
	var own, full error
	speed.Limit, own = productRate(m.Device, tokens, c.Intermediate)
	speed.Float32Limit, full = productRate(exact, tokens, c.Intermediate)
	return speed, cmp.Or(err, own, full)
}

// productRate is the best of a few timings of a square layer, whose depth makes the most of the kernel.
func productRate(device tensor.Device, rows, size int) (best float64, err error) {
	const timings, products = 5, 4
	err = tensor.Infer(device, func() {
		x, bias := tensor.Zeros(rows, size).Shift(1), tensor.Zeros(size)
		weight := tensor.Zeros(size, size).Shift(1).Persist(false)
		defer weight.Free()
		for range timings {
			started, scope := time.Now(), tensor.Open()
			for range products - 1 {
				x.Linear(weight, bias)
				scope.Close()
			}
			x.Linear(weight, bias).Narrow(0, 0, 1).Floats() // waits for a GPU
			best = max(best, 2*products*float64(rows*size*size)/time.Since(started).Seconds()/1e9)
			scope.Close()
		}
	})
	return best, err
}
