package causalgf

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"factmill/models/nn"
	"factmill/models/tensor"
)

const (
	backgroundPrefix = "causalgf.background."
	// damped is how many of the strongest directions are evened out.
	damped = 128
)

// background whitens a view. Training spreads its own types along a few directions, which
// then drown the small differences that tell a new type from its near misses.
type background struct {
	// mean is [size] and directions is [damped, size]. At zero they change nothing.
	mean, directions tensor.Tensor
}

func newBackground(p *nn.Params, view View, size int) background {
	name := fmt.Sprint(backgroundPrefix, int(view))
	return background{p.New(name+".mean", nn.Constant(0), size), p.New(name+".directions", nn.Constant(0), damped, size)}
}

// whiten maps [rows, size] to unit vectors.
func (b background) whiten(x tensor.Tensor) tensor.Tensor {
	x = x.Sub(b.mean)
	return unit(x.Sub(x.MatMul(b.directions.Transpose(0, 1)).MatMul(b.directions)))
}

// FitBackground learns from a sample of pairs, with or without a relation, what is usual in each view.
func (m *Model) FitBackground(sample []Marked) error {
	encoded, err := m.Encode(sample)
	for _, view := range m.used() {
		if err != nil {
			return err
		}
		size := len(encoded[0][0].views[view])
		rows := mat.NewDense(2*len(encoded), size, nil)
		for i := range 2 * len(encoded) {
			for k, value := range encoded[i/2][i%2].views[view] {
				rows.Set(i, k, float64(value))
			}
		}
		mean, directions, unfit := whitening(rows)
		err = cmp.Or(unfit, tensor.Infer(m.Device, func() {
			m.backgrounds[view].mean.MoveToward(tensor.FromFloats(mean, size), 1)
			m.backgrounds[view].directions.MoveToward(tensor.FromFloats(directions, damped, size), 1)
		}))
	}
	return err
}

// whitening scales each direction by the root of m/(m+v), where v is its variance and m the mean one.
func whitening(rows *mat.Dense) (mean, directions []float32, err error) {
	_, size := rows.Dims()
	var covariance mat.SymDense
	var eigen mat.EigenSym
	if stat.CovarianceMatrix(&covariance, rows, nil); !eigen.Factorize(&covariance, true) {
		return nil, nil, errors.New("the pairs' vectors are not finite")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	variances := eigen.Values(nil)
	usual := max(stat.Mean(variances, nil), 1e-12)
	mean, directions = make([]float32, size), make([]float32, damped*size)
	for k := range size {
		mean[k] = float32(stat.Mean(mat.Col(nil, k, rows), nil))
		for rank := range min(damped, size) {
			at := size - 1 - rank
			directions[rank*size+k] = float32(vectors.At(k, at) * math.Sqrt(1-math.Sqrt(usual/(usual+max(variances[at], 0)))))
		}
	}
	return mean, directions, nil
}
