package train

import (
	"cmp"
	"math"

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
