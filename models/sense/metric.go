package sense

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"
)

// Vector is a point in the encoder's space.
type Vector []float32

func (v Vector) blas() blas32.Vector { return blas32.Vector{N: len(v), Inc: 1, Data: v} }

// Dot is the cosine of two vectors that a Metric has been applied to.
func (v Vector) Dot(other Vector) float64 { return float64(blas32.Dot(v.blas(), other.blas())) }

func (v Vector) add(factor float64, other Vector) {
	blas32.Axpy(float32(factor), other.blas(), v.blas())
}

func (v Vector) unit() Vector {
	blas32.Scal(float32(1/math.Sqrt(v.Dot(v)+1e-12)), v.blas())
	return v
}

// Mean averages one vector or more.
func Mean(vectors []Vector) Vector {
	mean := make(Vector, len(vectors[0]))
	for _, v := range vectors {
		mean.add(1/float64(len(vectors)), v)
	}
	return mean
}

// Metric makes cosines tell types apart. It centres vectors, and evens out the directions
// in which those of one type differ most, such as tense and the place in the passage.
type Metric struct {
	Centre     Vector
	Directions []Vector
	// Damping is the share of each direction that is taken away.
	Damping []float64
}

// Apply returns a new vector of length 1.
func (m Metric) Apply(raw Vector) Vector {
	v := slices.Clone(raw)
	v.add(-1, m.Centre)
	for i, direction := range m.Directions {
		v.add(-m.Damping[i]*v.Dot(direction), direction)
	}
	return v.unit()
}

// FitMetric learns from the raw vectors of many types, and damps so many directions.
func FitMetric(types [][]Vector, directions int) (Metric, error) {
	var means []Vector
	var deviations []float64
	for _, vectors := range types {
		mean := Mean(vectors)
		means = append(means, mean)
		for _, v := range vectors {
			for i := range v {
				deviations = append(deviations, float64(v[i]-mean[i]))
			}
		}
	}
	m := Metric{Centre: Mean(means)}
	size := len(m.Centre)
	var scatter mat.SymDense
	scatter.SymOuterK(1, mat.NewDense(len(deviations)/size, size, deviations).T())
	var eigen mat.EigenSym
	if !eigen.Factorize(&scatter, true) {
		return m, errors.New("the vectors have no principal directions")
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	spreads := eigen.Values(nil) // ascending
	for axis := size - directions; axis < size; axis++ {
		direction := make(Vector, size)
		for i := range direction {
			direction[i] = float32(axes.At(i, axis))
		}
		m.Directions, m.Damping = append(m.Directions, direction), append(m.Damping, 1-math.Sqrt(spreads[size-directions-1]/spreads[axis]))
	}
	return m, nil
}
