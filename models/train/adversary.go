package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"factmill/models/corpus"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// DefaultLambda weighs IrDA against the source loss. The paper has 1, and its authors' config 0.01.
const DefaultLambda = 0.3

// Adversary is IrDA's discriminator for one run. Its parameters are no part of the model.
type Adversary struct {
	Params        *nn.Params
	discriminator *da4jie.Discriminator
	lambda        float64
}

// NewAdversary starts from the sources, or else from the seed. The caller frees its Params.
func NewAdversary(model *joint.Model, graph string, lambda float64, sources []nn.Source, seed uint64) (*Adversary, error) {
	a := &Adversary{Params: &nn.Params{Sources: sources, Fresh: true, Seed: seed}, lambda: lambda}
	var unknown error
	err := tensor.Infer(model.Device, func() { a.discriminator, unknown = da4jie.NewDiscriminator(a.Params, graph, model.Hidden()) })
	if err = cmp.Or(err, unknown, a.Params.Done()); err != nil {
		a.Params.Free()
		return nil, err
	}
	return a, nil
}

// Loss is IrDA's term when a share of the run is done, inside a session. Lambda rises
// from zero as in DANN. The term counts once per source sentence, as the source loss does.
func (a *Adversary) Loss(source, target da4jie.Pass, done float64) tensor.Tensor {
	return a.discriminator.Loss(source, target, a.lambda*math.Tanh(5*done)).Scale(float64(source.Sentences()))
}

// Pile is sentences, in order of length, from which batches are drawn at random.
type Pile struct{ items []item }

// neighbours is among how many sentences of similar length a batch is drawn.
const neighbours = 200

// NewPile cuts examples to the model's windows.
func NewPile(model *joint.Model, examples []corpus.Example) Pile {
	var p Pile
	for _, whole := range examples {
		for _, example := range model.Windowed(whole) {
			p.items = append(p.items, item{example: example, pieces: model.Pieces(example.Words)})
		}
	}
	slices.SortStableFunc(p.items, func(a, b item) int { return cmp.Compare(a.pieces, b.pieces) })
	return p
}

// Draw returns about so many pieces, and at least one sentence, of a pile that is not empty.
func (p Pile) Draw(pieces int, random *rand.Rand) (batch []corpus.Example) {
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
