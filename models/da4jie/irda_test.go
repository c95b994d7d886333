package da4jie

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"factmill/config"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// play trains a discriminator on clouds whose first coordinate tells the task and whose second the domain.
// The domains start gap apart, and move by the reversed gradient. It returns the last loss and gap.
func play(t *testing.T, graph string, gap float32, lambda float64, missing ...int) (loss, lastGap float64) {
	t.Helper()
	const size, count, steps = 4, 32, 300
	random, params := rand.New(rand.NewPCG(1, 1)), &nn.Params{Fresh: true, Seed: 1}
	defer params.Free()
	err := tensor.Train(tensor.CPU, 1, func() {
		d, err := NewDiscriminator(params, graph, size)
		if err != nil {
			t.Fatal(err)
		}
		apart := params.New("gap", nn.Constant(gap), 1)
		var moments [][2]tensor.Tensor
		for _, p := range params.All {
			moments = append(moments, [2]tensor.Tensor{tensor.Zeros(p.Value.Shape()...), tensor.Zeros(p.Value.Shape()...)})
		}
		for step := range steps {
			scope := tensor.Open()
			var nodes [graphNodes]instances
			for node := range nodes {
				values := make([]float32, count*size)
				for i := range values {
					values[i] = float32(random.NormFloat64()) / 2
					if i%size == 0 && (node == sourceTriggers || node == targetTriggers) {
						values[i] += 3
					}
				}
				shift := tensor.FromFloats([]float32{0, float32(node / 2), 0, 0}, size).Mul(apart)
				if !slices.Contains(missing, node) {
					nodes[node] = instances{count: count, vectors: tensor.FromFloats(values, count, size).Add(shift)}
				}
			}
			total := d.loss(nodes, lambda)
			total.Backward()
			for i, p := range params.All {
				p.Value.AdamW(moments[i][0], moments[i][1], tensor.Update{Step: step + 1, Rate: 0.01, Divisor: 1})
			}
			loss, lastGap = 0.9*loss+0.1*float64(total.Floats()[0]), float64(apart.Floats()[0])
			scope.Close()
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return loss, lastGap
}

func TestTheDiscriminatorIsLeftWithWhatTheTaskDoesNotTell(t *testing.T) {
	// In the chain, the tasks alone settle two of six pairs.
	for graph, aligned := range map[string]float64{Chain: 4 * math.Ln2 / 6, full: math.Ln2, "pair-task": 0} {
		if loss, _ := play(t, graph, 0, 0); math.Abs(loss-aligned) > 0.04 {
			t.Errorf("%s leaves a loss of %.2f on aligned domains, want %.2f", graph, loss, aligned)
		}
	}
	if loss, _ := play(t, "pair-dom", 4, 0); loss > 0.1 {
		t.Errorf("pair-dom leaves a loss of %.2f on domains far apart", loss)
	}
}

func TestTheReversedGradientDrawsTheDomainsTogether(t *testing.T) {
	for _, graph := range []string{Chain, full} {
		if _, gap := play(t, graph, 1.5, 1); math.Abs(gap) > 0.3 {
			t.Errorf("%s leaves a gap of %.2f", graph, gap)
		}
	}
	if loss, gap := play(t, Chain, 1.5, 1, sourceTriggers, targetTriggers); loss != 0 || gap != 1.5 {
		t.Errorf("a chain without triggers has no edge, yet gave loss %g and gap %g", loss, gap)
	}
}

func TestTheConfigKnowsTheSameGraphs(t *testing.T) {
	if !slices.Equal(Graphs(), config.Graphs) {
		t.Errorf("%v and %v", Graphs(), config.Graphs)
	}
}
