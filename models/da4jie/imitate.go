package da4jie

import "factmill/models/tensor"

// TeacherOutput is what a teacher made of a batch. It outlives the teacher's session: only what lies in Go is used.
type TeacherOutput struct {
	features           []float32
	entities, triggers tagged
}

// TeacherOutput copies out the features and both CRFs' distributions.
func (p Pass) TeacherOutput() TeacherOutput {
	return TeacherOutput{p.features().Floats(), p.b.entities, p.b.triggers}
}

// Imitate has the gradient of both CRFs' cross-entropy against a teacher's output on sentences of the same lengths. Its value is zero.
func (p Pass) Imitate(o TeacherOutput) tensor.Tensor {
	return p.b.entities.imitate(o.entities).Add(p.b.triggers.imitate(o.triggers))
}

func (t tagged) imitate(teacher tagged) tensor.Tensor {
	emissions, transitions := make([]float32, len(t.scores)), make([]float32, t.tags*t.tags)
	for i := range t.lengths {
		t.sum(t.sentence(t.scores, i), nil).addExpectedCounts(t.sentence(emissions, i), transitions, 1)
		teacher.sum(teacher.sentence(teacher.scores, i), nil).addExpectedCounts(t.sentence(emissions, i), transitions, -1)
	}
	return withGradient(t.emissions, emissions).Add(withGradient(t.transitions, transitions))
}

// Drift is the squared distance of what the heads read from what the teacher's read.
func (p Pass) Drift(o TeacherOutput) tensor.Tensor {
	drift := p.features().Reshape(-1).Sub(tensor.FromFloats(o.features, len(o.features)))
	return drift.Mul(drift).Total()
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
