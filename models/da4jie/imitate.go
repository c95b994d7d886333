package da4jie

import "factmill/models/tensor"

// imitate has the gradient of the CRF's cross-entropy against a teacher's, on sentences of the same lengths. Its value is zero.
func (t tagged) imitate(teacher tagged) tensor.Tensor {
	emissions, transitions := make([]float32, len(t.scores)), make([]float32, t.tags*t.tags)
	for i := range t.lengths {
		t.sum(t.sentence(t.scores, i), nil).addExpectedCounts(t.sentence(emissions, i), transitions, 1)
		teacher.sum(teacher.sentence(teacher.scores, i), nil).addExpectedCounts(t.sentence(emissions, i), transitions, -1)
	}
	return withGradient(t.emissions, emissions).Add(withGradient(t.transitions, transitions))
}

// features is [words, hidden], without padding.
func (p Pass) features() tensor.Tensor {
	shape := p.b.x.Shape()
	var real []int64
	for row, tree := range p.b.trees {
		for word := range tree {
			real = append(real, int64(row*shape[1]+word))
		}
	}
	return p.b.beforeDropout.Reshape(-1, shape[2]).Rows(real)
}
