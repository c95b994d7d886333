package da4jie

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// The nodes of the type-relational graph, in the order of the chain (section 5.1).
const (
	sourceEntities = iota
	sourceTriggers
	targetTriggers
	targetEntities
	graphNodes
)

// The graphs that other packages name.
const (
	Chain   = "chain"
	NoGraph = "none"
	// full has no pair without an edge to learn from, so it tells the domains apart instead: plain DANN.
	full = "full"
)

// graphs lists each graph's edges, with the lower node first.
var graphs = map[string][][2]int{
	Chain:       {{sourceEntities, sourceTriggers}, {sourceTriggers, targetTriggers}, {targetTriggers, targetEntities}},
	"pair-task": {{sourceEntities, targetEntities}, {sourceTriggers, targetTriggers}},
	"pair-dom":  {{sourceEntities, sourceTriggers}, {targetTriggers, targetEntities}},
	full:        nil,
	NoGraph:     nil,
}

// Graphs lists the names that NewDiscriminator takes.
func Graphs() []string { return slices.Sorted(maps.Keys(graphs)) }

const discriminatorWidth = 32

// Discriminator is IrDA's adversary (section 3.3). It tries to tell from two instances whether
// their nodes share an edge. The paper's has no parameters; an MLP comes first here, as in GrDA.
type Discriminator struct {
	graph          string
	hidden, output nn.Linear
	// bias lets two nodes that look alike have no edge, which a dot product alone cannot say.
	bias tensor.Tensor
}

// NewDiscriminator builds the adversary for one of Graphs, inside a session.
func NewDiscriminator(p *nn.Params, graph string, hidden int) (*Discriminator, error) {
	if _, known := graphs[graph]; !known {
		return nil, fmt.Errorf("IrDA has no graph %q (it has %s)", graph, strings.Join(Graphs(), ", "))
	}
	return &Discriminator{graph, nn.NewLinear(p, "irda.hidden", hidden, spanHidden), nn.NewLinear(p, "irda.output", spanHidden, discriminatorWidth), p.New("irda.bias", nn.Constant(0), 1)}, nil
}

// Loss is the discriminator's loss on the spans that the CRFs find. Its gradient
// reaches the extractor reversed, and scaled by lambda. A node without instances is skipped.
func (d *Discriminator) Loss(source, target Pass, lambda float64) tensor.Tensor {
	if d.graph == NoGraph {
		return tensor.Zeros(1)
	}
	var nodes [graphNodes]instances
	nodes[sourceEntities], nodes[sourceTriggers] = source.found()
	nodes[targetEntities], nodes[targetTriggers] = target.found()
	return d.loss(nodes, lambda)
}

func (d *Discriminator) loss(nodes [graphNodes]instances, lambda float64) tensor.Tensor {
	var present []int
	for i, node := range nodes {
		if node.count > 0 {
			present, nodes[i].vectors = append(present, i), d.output.Forward(d.hidden.GELU(node.vectors.ReverseGradient(lambda)))
		}
	}
	var answers judgements
	for k, i := range present {
		if d.graph == full {
			answers.add(nodes[i].vectors.Sum(1), i >= targetTriggers)
			continue
		}
		for _, j := range present[k+1:] {
			answers.add(nodes[i].vectors.MatMul(nodes[j].vectors.Transpose(0, 1)).Add(d.bias.Scale(discriminatorWidth)), slices.Contains(graphs[d.graph], [2]int{i, j}))
		}
	}
	return answers.loss()
}

// judgements gathers mean cross-entropies, of the questions whose answer is yes and of the others.
type judgements struct{ yes, no []tensor.Tensor }

func (j *judgements) add(scores tensor.Tensor, answer bool) {
	group, scale := &j.no, 1/math.Sqrt(discriminatorWidth)
	if answer {
		group, scale = &j.yes, -scale
	}
	*group = append(*group, scores.Scale(scale).Softplus().Total().Scale(1/float64(tensor.Count(scores.Shape()))))
}

// loss weighs both answers equally. With only one of them there is nothing to tell apart.
func (j *judgements) loss() tensor.Tensor {
	loss := tensor.Zeros(1)
	if len(j.yes) == 0 || len(j.no) == 0 {
		return loss
	}
	for _, group := range [][]tensor.Tensor{j.yes, j.no} {
		for _, term := range group {
			loss = loss.Add(term.Scale(0.5 / float64(len(group))))
		}
	}
	return loss
}

// found pools the predicted spans. On source text too: corpora mark different things,
// and their conventions would tell the domains apart.
func (p Pass) found() (entities, triggers instances) {
	best := func(t tagged) (spans [][]document.Words) {
		for i := range t.lengths {
			spans = append(spans, t.spans(i))
		}
		return spans
	}
	return p.b.pool(p.m.entityPool, best(p.b.entities)), p.b.pool(p.m.triggerPool, best(p.b.triggers))
}
