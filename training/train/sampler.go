package train

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"factmill/models/joint"
	"factmill/models/labelled"
)

// Sampler draws batches of sentences of similar length at random.
type Sampler struct{ items []item }

// neighbours is among how many sentences of similar length a batch is drawn.
const neighbours = 200

// NewSampler cuts examples to the model's windows.
func NewSampler(model *joint.Model, examples []labelled.Example) Sampler {
	var p Sampler
	for _, whole := range examples {
		for _, example := range model.Windowed(whole) {
			p.items = append(p.items, item{example: example, pieces: model.Pieces(example.Words)})
		}
	}
	slices.SortStableFunc(p.items, func(a, b item) int { return cmp.Compare(a.pieces, b.pieces) })
	return p
}

// Draw returns about so many pieces, and at least one sentence, of a sampler that is not empty.
func (p Sampler) Draw(pieces int, random *rand.Rand) (batch []labelled.Example) {
	// Short sentences fill a batch with more of them, so they are chosen less often as its centre.
	centre, longest := 0, p.items[len(p.items)-1].pieces
	for centre = random.IntN(len(p.items)); random.IntN(longest) >= p.items[centre].pieces; {
		centre = random.IntN(len(p.items))
	}
	near := p.items[max(0, centre-neighbours/2):min(len(p.items), centre+neighbours/2)]
	for _, i := range random.Perm(len(near)) {
		if pieces -= near[i].pieces; pieces < 0 && len(batch) > 0 {
			break
		}
		batch = append(batch, near[i].example)
	}
	return batch
}
