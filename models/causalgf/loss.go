package causalgf

import (
	"slices"

	"factmill/models/nn"
	"factmill/models/tensor"
)

// Episode is one training step. Each pair is a query, and each pair of a class
// is also a support example for the others, so that it is encoded only once.
type Episode struct {
	Classes []Class
	// Unrelated pairs teach "none of these". Without any, the step trains only the choice among types.
	Unrelated []Pair
	// Undescribed drops the label descriptions.
	Undescribed bool
}

// Class is a type with at least two pairs from different sentences.
type Class struct {
	Name, Label string
	Symmetric   bool
	Pairs       []Pair
}

const (
	margin = 6
	// nearMissWeight counts a type's own reversed and unrelated pairs more than those of other types.
	nearMissWeight = 1.5
	// The gate must lose few true pairs, and is only a side task.
	gateHitWeight, gateWeight = 4, 0.25
)

// batch is an episode laid out in rows: the classes' pairs, then the unrelated ones.
type batch struct {
	Episode
	pairs []Pair
	// class gives the class of each pair that has one.
	class []int64
}

// Loss is the episode's loss, inside a session.
func (m *Model) Loss(episode Episode) tensor.Tensor {
	b := batch{Episode: episode}
	var labels []string
	for i, class := range episode.Classes {
		b.pairs, labels = append(b.pairs, class.Pairs...), append(labels, class.Label)
		b.class = append(b.class, slices.Repeat([]int64{int64(i)}, len(class.Pairs))...)
	}
	b.pairs = append(b.pairs, episode.Unrelated...)
	marked := make([]Marked, len(b.pairs))
	for i, pair := range b.pairs {
		marked[i] = pair.Marked
	}
	queries := m.represent(marked, m.used())
	var support representation
	for _, view := range m.used() {
		support[view] = queries[view].Narrow(0, 0, len(b.class))
		if view == Label && !episode.Undescribed {
			support[view] = unit(support[view].Add(m.describe(labels).Rows(b.class)))
		}
	}
	loss := m.choiceLoss(b, m.totalEffect(queries, support, m.choice))
	if len(episode.Unrelated) > 0 && m.variant.start[Structure] != 0 {
		loss = loss.Add(m.detectionLoss(b, queries, support))
	}
	return loss
}

// totalEffect is equations 7 and 8: [queries, prototypes] weighted sums of each view's similarity.
func (m *Model) totalEffect(queries, prototypes representation, weights tensor.Tensor) tensor.Tensor {
	total := tensor.Zeros(1)
	for _, view := range m.used() {
		total = total.Add(queries[view].MatMul(prototypes[view].Transpose(0, 1)).Mul(weights.Narrow(0, int(view), 1)))
	}
	return total.Scale(scale)
}

// choiceLoss is the hinge loss of equation 9, over every one-shot task that the batch holds.
func (m *Model) choiceLoss(b batch, scores tensor.Tensor) tensor.Tensor {
	n := len(b.class)
	var queries, rights []int64
	var wrong []float32
	for query := range n {
		for right := range n {
			if right == query || b.class[right] != b.class[query] {
				continue
			}
			queries, rights = append(queries, int64(query)), append(rights, int64(right))
			for _, class := range b.class {
				wrong = append(wrong, indicator(!slices.Contains(b.pairs[query].Types, b.Classes[class].Name)))
			}
		}
	}
	tasks := len(queries)
	scores = scores.Rows(queries)
	excess, isWrong := scores.Sub(scores.Gather(tensor.FromInts(rights, tasks, 1))), tensor.FromFloats(wrong, tasks, n)
	if m.variant.softmax {
		return excess.Add(isWrong.Shift(-1).Scale(-nn.Never)).LogSumExp().Softplus().Total().Scale(1 / float64(tasks))
	}
	return excess.Shift(margin).ReLU().Mul(isWrong).Total().Scale(1 / float64(tasks*n))
}

// detectionLoss asks of every pair, in both directions, whether it has each type.
// Prototype j is made of the other pairs of j's class, so that j can be its query.
func (m *Model) detectionLoss(b batch, queries, support representation) tensor.Tensor {
	n, rows := len(b.class), 2*len(b.pairs)
	others := make([]float32, n*n)
	yes, no := make([]float32, rows*n), make([]float32, rows*n)
	for j := range n {
		for i := range n {
			others[j*n+i] = indicator(i != j && b.class[i] == b.class[j])
		}
		for row := range rows {
			yes[row*n+j], no[row*n+j] = b.verdict(row, j)
		}
	}
	var prototypes representation
	for _, view := range m.used() {
		prototypes[view] = unit(tensor.FromFloats(others, n, n).MatMul(support[view]))
	}
	crossEntropy := func(logits tensor.Tensor, hitWeight float64) tensor.Tensor {
		missed := logits.Scale(-1).Softplus().Mul(tensor.FromFloats(yes, rows, n)).Scale(hitWeight)
		return missed.Add(logits.Softplus().Mul(tensor.FromFloats(no, rows, n))).Total().Scale(1 / float64(n))
	}
	gate := queries[Structure].MatMul(prototypes[Structure].Transpose(0, 1)).Mul(m.gate).Scale(scale).Sub(m.gateNoneScore(queries))
	whole := m.totalEffect(queries, prototypes, m.detection).Sub(m.noneScore(queries))
	return crossEntropy(whole, 1).Add(crossEntropy(gate, gateHitWeight).Scale(gateWeight))
}

// verdict weighs "yes" and "no" for a query row and prototype j. Both are zero where the corpus does not tell.
func (b batch) verdict(row, j int) (yes, no float32) {
	i, reversed := row%len(b.pairs), row >= len(b.pairs)
	pair, class := b.pairs[i], b.Classes[b.class[j]]
	share := 1 / float32(len(class.Pairs))
	switch {
	case i == j && !reversed:
		return 1, 0
	case i == j && !class.Symmetric:
		return 0, nearMissWeight
	case pair.Lacks == class.Name:
		return 0, nearMissWeight * share
	case pair.Lacks != "" || slices.Contains(pair.Types, class.Name) || reversed && len(pair.Types) > 0:
		return 0, 0
	}
	return 0, share
}

func indicator(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}
