// Package scorer is a small network over named features, for the decisions that span sentences: which
// name a pronoun means, which mentions are one incident, which town a name is. It needs no libtorch.
//
// A decision is a choice among candidates or none of them, so a yes-or-no question is a choice with one.
package scorer

import (
	"hash/fnv"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Feature is one input. Its name is kept only as a hash, so that weights hold no corpus's words.
type Feature struct {
	ID    uint32
	Value float32
}

// Features describe one candidate.
type Features []Feature

// Add sets the feature whose name has these parts, such as ("trigger", "killed").
func (f *Features) Add(name ...string) { f.AddValue(1, name...) }

// AddIf sets it if a condition holds.
func (f *Features) AddIf(holds bool, name ...string) {
	if holds {
		f.Add(name...)
	}
}

// AddValue gives a feature a value, which should be of about the size of 1.
func (f *Features) AddValue(value float64, name ...string) {
	hash := fnv.New32a()
	for _, part := range name {
		hash.Write([]byte(part))
		hash.Write([]byte{0})
	}
	*f = append(*f, Feature{hash.Sum32(), float32(value)})
}

// hidden is the number of units that combine features.
const hidden = 16

// row is a feature's weights: one for each hidden unit, and last its direct one.
type row [hidden + 1]float32

// Model is safe for concurrent use.
type Model struct {
	rows   map[uint32]*row
	output [hidden]float32
}

func (m *Model) forward(features Features) (sums row, score float32) {
	for _, feature := range features {
		if weights := m.rows[feature.ID]; weights != nil {
			for i, weight := range weights {
				sums[i] += weight * feature.Value
			}
		}
	}
	score = sums[hidden]
	for i, weight := range m.output {
		score += weight * max(sums[i], 0)
	}
	return sums, score
}

// Probabilities returns each candidate's. What they lack to 1 is that of none.
func (m *Model) Probabilities(candidates []Features) []float64 {
	scores := make([]float64, len(candidates))
	for i, features := range candidates {
		_, score := m.forward(features)
		scores[i] = float64(score)
	}
	return softmax(scores)[:len(candidates)]
}

// softmax adds none, whose score is 0, after the candidates.
func softmax(scores []float64) []float64 {
	scores = append(scores, 0)
	total := floats.LogSumExp(scores)
	for i, score := range scores {
		scores[i] = math.Exp(score - total)
	}
	return scores
}

// Probability answers a yes-or-no question.
func (m *Model) Probability(features Features) float64 {
	return m.Probabilities([]Features{features})[0]
}

// Choose returns the likeliest candidate and its probability, which is 0 if there are none.
func (m *Model) Choose(candidates []Features) (best int, probability float64) {
	if len(candidates) == 0 {
		return -1, 0
	}
	all := m.Probabilities(candidates)
	best = floats.MaxIdx(all)
	return best, all[best]
}
