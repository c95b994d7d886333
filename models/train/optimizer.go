package train

import (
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

// optimizer is AdamW over the parameters that learn.
type optimizer struct {
	params []nn.Param
	// moments holds a mean and then a variance per parameter.
	moments *nn.Params
}

// newOptimizer runs inside a session. Moments that no source has start at zero.
func newOptimizer(params *nn.Params, sources []nn.Source) optimizer {
	o := optimizer{moments: &nn.Params{Sources: sources, Fresh: true, Freeze: func(string) bool { return true }}}
	for _, param := range params.All {
		if !param.Frozen {
			o.params = append(o.params, param)
			o.moments.New("adam.mean."+param.Name, nn.Constant(0), param.Value.Shape()...)
			o.moments.New("adam.variance."+param.Name, nn.Constant(0), param.Value.Shape()...)
		}
	}
	return o
}

// step applies and drops the gradients. count starts at 1.
func (o optimizer) step(count int, encoderRate, headRate float64) error {
	values := make([]tensor.Tensor, len(o.params))
	for i, param := range o.params {
		values[i] = param.Value
	}
	norm := tensor.GradientNorm(values)
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return errors.New("training diverged: the gradient is not finite; lower the learning rates")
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
