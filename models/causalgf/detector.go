package causalgf

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// These were chosen on a draw of the raw-text trial; docs/relations.md has the method.
const (
	// How loosely the fit takes an example, and a near miss, which may after all be true.
	exampleNoise, missNoise = 0.3, 1.0
	// The log-odds are so much of the fit and of the learned odds, plus a shift.
	fitWeight, learnedWeight, oddsShift = 12, 0.25, -3.6
	// The prior counts by how far it lies above or below the usual one of a hit.
	priorWeight, usualPrior = 0.3, -2
)

var fitViews = [views]float64{Context: 0.4, Structure: 0.2, Entities: 0.2, Label: 0.2}

// Detector decides one type against "none of these". The prototype says what the examples share.
// A ridge regression on whitened vectors, to 1 for them and 0 for near misses, says what sets them apart.
type Detector struct {
	Prototype
	fit [views][]float32
}

// NewDetector takes at least one example, and pairs that lack the type.
func NewDetector(examples []Support, misses []Vector) (Detector, error) {
	d := Detector{Prototype: NewPrototype(examples)}
	points := slices.Clone(examples)
	for _, miss := range misses {
		points = append(points, Support{white: miss.white})
	}
	kernel, answers := mat.NewSymDense(len(points), nil), mat.NewVecDense(len(points), nil)
	for i, a := range points {
		for j, b := range points[:i+1] {
			kernel.SetSym(i, j, similarity(a.white, b.white))
		}
		noise := missNoise
		if i < len(examples) {
			noise = exampleNoise
			answers.SetVec(i, 1)
		}
		kernel.SetSym(i, i, kernel.At(i, i)+noise)
	}
	var weights mat.VecDense
	if err := weights.SolveVec(kernel, answers); err != nil {
		return d, err
	}
	for view := range views {
		d.fit[view] = make([]float32, len(points[0].white[view]))
		for i, point := range points {
			weight := float32(weights.AtVec(i))
			for k, value := range point.white[view] {
				d.fit[view][k] += weight * value
			}
		}
	}
	return d, nil
}

func similarity(a, b [views][]float32) (total float64) {
	for view := range views {
		total += fitViews[view] * dot(a[view], b[view])
	}
	return total
}

// Detect returns the log-odds of the type against "none of these", and each view's share of the type's score.
// prior is the log-odds from the wording and the parse, which count with the structure.
func (m *Model) Detect(query Vector, d Detector, prior float64) (odds float64, shares [views]float64) {
	support := 1e-9
	for view := range views {
		effect := learnedWeight*scale*float64(m.weights.detection[view])*d.similarity(query, view) + fitWeight*fitViews[view]*dot(query.white[view], d.fit[view])
		if view == Structure {
			effect += priorWeight * (prior - usualPrior)
		}
		odds, shares[view], support = odds+effect, max(effect, 0), support+max(effect, 0)
	}
	for view := range shares {
		shares[view] /= support
	}
	return odds - learnedWeight*query.none + oddsShift, shares
}

// Likeness compares two pairs. Nothing is more like a pair than itself.
func Likeness(a, b Vector) float64 { return similarity(a.white, b.white) }
