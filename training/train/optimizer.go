package train

import (
	"cmp"
	"errors"
	"math"

	"factmill/models/nn"
	"factmill/models/tensor"
)

const (
	weightDecay = 0.01
	// maxNorm is low enough that most gradients are scaled to it, which gives
	// batches of different tasks and corpora an equal say.
	maxNorm = 1
)

// ErrDiverged ends a run whose gradient is not finite.
var ErrDiverged = errors.New("training diverged: the gradient is not finite; lower the learning rates")

// Optimizer is AdamW over the parameters that learn.
type Optimizer struct {
	device tensor.Device
	seed   uint64
	params []nn.Param
	// moments holds a mean and then a variance per parameter.
	moments *nn.Params
}

// NewOptimizer starts the moments that no source has at zero. seed decides the dropout.
func NewOptimizer(device tensor.Device, params []nn.Param, sources []nn.Source, seed uint64) (*Optimizer, error) {
	o := &Optimizer{device: device, seed: seed, moments: &nn.Params{Sources: sources, Fresh: true, Freeze: func(string) bool { return true }}}
	err := tensor.Infer(device, func() {
		for _, param := range params {
			if !param.Frozen {
				o.params = append(o.params, param)
				o.moments.New("adam.mean."+param.Name, nn.Constant(0), param.Value.Shape()...)
				o.moments.New("adam.variance."+param.Name, nn.Constant(0), param.Value.Shape()...)
			}
		}
	})
	if err = cmp.Or(err, o.moments.Done()); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// Close frees the moments.
func (o *Optimizer) Close() { o.moments.Free() }

// Step computes a loss in a session of its own, moves against it and returns it. done counts the steps before.
func (o *Optimizer) Step(done int, encoderRate, headRate float64, compute func() tensor.Tensor) (value float64, err error) {
	var diverged error
	err = tensor.Train(o.device, o.seed<<32+uint64(done), func() {
		loss := compute()
		loss.Backward()
		value, diverged = float64(loss.Floats()[0]), o.apply(done+1, encoderRate, headRate)
	})
	return value, cmp.Or(err, diverged)
}

// apply uses and drops the gradients. count starts at 1.
func (o *Optimizer) apply(count int, encoderRate, headRate float64) error {
	values := make([]tensor.Tensor, len(o.params))
	for i, param := range o.params {
		values[i] = param.Value
	}
	norm := tensor.GradientNorm(values)
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return ErrDiverged
	}
	for i, param := range o.params {
		update := tensor.Update{Step: count, Rate: headRate, Decay: weightDecay, Divisor: max(1, norm/maxNorm)}
		if param.Pretrained {
			update.Rate = encoderRate
		}
		param.Value.AdamW(o.moments.All[2*i].Value, o.moments.All[2*i+1].Value, update)
	}
	return nil
}
