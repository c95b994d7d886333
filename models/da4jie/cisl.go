package da4jie

import (
	"slices"

	"factmill/document"
	"factmill/models/encoder"
	"factmill/models/nn"
	"factmill/models/tensor"
)

const (
	nodeWidth = 48
	channels  = 2
)

// The parts of CiSL that can be left out, as in the paper's table 4. Without the last two there is no CiSL.
const (
	dependencyPart = "dependency"
	attentionPart  = "attention"
	nodesPart      = "nodes"
	poolingPart    = "pooling"
)

// Parts lists what a manifest may leave out of CiSL.
var Parts = []string{dependencyPart, attentionPart, nodesPart, poolingPart}

// graph is the context-invariant graph of a batch. It knows no word's identity.
type graph struct {
	// edges is [rows, words, words], and nodes is [rows, words, channels*nodeWidth].
	edges, nodes tensor.Tensor
}

// cisl is context-invariant structure learning (DA4JIE, section 3.4).
type cisl struct {
	deps, without []string
	positions     tensor.Tensor
	position      nn.Linear
	relation      tensor.Tensor
	// alpha weighs attention against dependency edges, and beta their node features, per layer.
	alpha, beta tensor.Tensor
	// hops holds the GTN's choice of edge types, for two hops in each channel.
	hops     tensor.Tensor
	convolve nn.Linear
	project  nn.Linear
}

func newCiSL(p *nn.Params, bert *encoder.BERT, deps, without []string) cisl {
	layers, hidden := bert.Config.Layers, bert.Config.Hidden
	return cisl{
		deps:      deps,
		without:   without,
		positions: bert.Positions,
		position:  nn.NewLinear(p, "cisl.position", hidden, nodeWidth),
		relation:  p.New("cisl.relation", nn.Normal(1), len(deps), nodeWidth),
		alpha:     p.New("cisl.alpha", nn.Constant(0), 2, layers, 1, 1),
		beta:      p.New("cisl.beta", nn.Constant(1), 2, layers),
		hops:      p.New("cisl.hops", nn.Normal(1), 2*channels, layers+2),
		convolve:  nn.NewLinear(p, "cisl.convolve", 2*nodeWidth, nodeWidth),
		project:   nn.ZeroLinear(p, "cisl.project", channels*nodeWidth, hidden),
	}
}

func (c cisl) has(part string) bool { return !slices.Contains(c.without, part) }

// kept is 1 for a part that is there, and otherwise 0.
func (c cisl) kept(part string) float64 {
	if c.has(part) {
		return 1
	}
	return 0
}

// fuse merges each layer's attention graph with the dependency graph, and the
// results into one graph through a Graph Transformer Network.
func (c cisl) fuse(e encoder.Encoding, trees [][]document.Arc) graph {
	rows, words := len(trees), e.Width
	governors, identity, relations := c.dependencyGraph(trees, words)
	alpha := c.alpha.Softplus()
	governors = governors.Scale(c.kept(dependencyPart))
	augmented := e.Attention().Mul(alpha.Narrow(0, 0, 1).Scale(c.kept(attentionPart))).Add(governors.Mul(alpha.Narrow(0, 1, 1)))
	edgeTypes := tensor.Concat(1, augmented, governors.Transpose(2, 3), identity).Reshape(rows, -1, words*words)

	hops := c.hops.Softmax().MatMul(edgeTypes).Reshape(rows, 2*channels, words, words)
	paths := encoder.NormalizeRows(hops.Narrow(1, 0, channels).MatMul(hops.Narrow(1, channels, channels)))

	beta := c.beta.Sum(1).Scale(1 / float64(c.beta.Shape()[1]))
	features := c.position.Forward(c.positions.Narrow(0, 0, words)).Mul(beta.Narrow(0, 0, 1).Scale(c.kept(attentionPart))).
		Add(c.relation.Rows(relations).Reshape(rows, 1, words, nodeWidth).Mul(beta.Narrow(0, 1, 1).Scale(c.kept(dependencyPart))))
	own := tensor.Concat(1, slices.Repeat([]tensor.Tensor{features}, channels)...)
	nodes := c.convolve.Forward(tensor.Concat(3, own, paths.MatMul(features))).ReLU()
	return graph{
		edges: paths.Sum(1).Scale(1.0/channels).Reshape(rows, words, words),
		nodes: nodes.Transpose(1, 2).Reshape(rows, words, -1),
	}
}

// dependencyGraph returns each word's edge to its governor and to itself, as
// [rows, 1, words, words], and the index of its relation.
func (c cisl) dependencyGraph(trees [][]document.Arc, words int) (governors, identity tensor.Tensor, relations []int64) {
	size := len(trees) * words
	up, self := make([]float32, size*words), make([]float32, size*words)
	relations = make([]int64, size)
	for i, tree := range trees {
		for word, arc := range tree {
			node := i*words + word
			self[node*words+word], relations[node] = 1, int64(max(0, slices.Index(c.deps, arc.Dep)))
			if arc.Head != document.Root {
				up[node*words+arc.Head] = 1
			}
		}
	}
	return tensor.FromFloats(up, len(trees), 1, words, words), tensor.FromFloats(self, len(trees), 1, words, words), relations
}

// pooler is the graph-conditioned pooling of section 3.4. It starts as mean pooling.
type pooler struct{ hidden, output nn.Linear }

func newPooler(p *nn.Params, name string) pooler {
	return pooler{nn.NewLinear(p, name+".hidden", 2*channels*nodeWidth, nodeWidth), nn.ZeroLinear(p, name+".output", 2*nodeWidth, 2)}
}

// pool returns one vector per span, sentence after sentence. The graph may silence
// a span's own words and draw on their neighbours; without one, this is mean pooling. x is [rows, words, hidden].
func (p pooler) pool(x tensor.Tensor, spans [][]document.Words, g *graph) tensor.Tensor {
	weights, real := assignment(spans, x.Shape()[1])
	if g != nil {
		gamma, mu := p.condition(*g)
		weights = gamma.Mul(weights).Add(mu.Mul(weights.MatMul(g.edges)))
	}
	return weights.MatMul(x).Reshape(-1, x.Shape()[2]).Rows(real)
}

// condition is a two-layer GCN that gives each word a gamma and a mu, as [rows, 1, words].
func (p pooler) condition(g graph) (gamma, mu tensor.Tensor) {
	withNeighbours := func(nodes tensor.Tensor) tensor.Tensor { return tensor.Concat(2, nodes, g.edges.MatMul(nodes)) }
	out := p.output.Forward(withNeighbours(p.hidden.Forward(withNeighbours(g.nodes)).ReLU())).Transpose(1, 2).Scale(0.25)
	return out.Narrow(1, 0, 1).Shift(1), out.Narrow(1, 1, 1)
}

// assignment returns the [rows, spans, words] matrix that averages each span, and its real rows.
func assignment(spans [][]document.Words, words int) (base tensor.Tensor, real []int64) {
	most := 0
	for _, sentence := range spans {
		most = max(most, len(sentence))
	}
	weights := make([]float32, len(spans)*most*words)
	for i, sentence := range spans {
		for k, span := range sentence {
			real = append(real, int64(i*most+k))
			for word := span.First; word < span.End; word++ {
				weights[(i*most+k)*words+word] = 1 / float32(span.End-span.First)
			}
		}
	}
	return tensor.FromFloats(weights, len(spans), most, words), real
}
