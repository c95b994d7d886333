// Package parser is a biaffine dependency parser and tagger on the encoder's lower layers.
package parser

import (
	"math"
	"slices"

	"factmill/document"
	"factmill/models/encoder"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/models/weights"
)

const (
	arcWidth   = 192
	labelWidth = 96
	// reach is the distance beyond which all heads on one side look equally far.
	reach = 12
	// distances counts the offsets within reach, and the root.
	distances = 2*reach + 2
	rootDep   = "root"
)

// Parser gives each word a head, a relation and two tags.
type Parser struct {
	Syntax weights.Syntax

	dependent, head    nn.Linear
	biaffine, distance nn.Linear
	label              nn.MLP
	tags               nn.Linear
}

// New builds a parser for an encoder of the given width.
func New(p *nn.Params, syntax weights.Syntax, hidden int) *Parser {
	return &Parser{
		Syntax:    syntax,
		dependent: nn.NewLinear(p, "parser.dependent", hidden, arcWidth+labelWidth),
		head:      nn.NewLinear(p, "parser.head", hidden, arcWidth+labelWidth),
		biaffine:  nn.NewLinear(p, "parser.biaffine", arcWidth, arcWidth),
		distance:  nn.ZeroLinear(p, "parser.distance", arcWidth, distances),
		label:     nn.NewMLP(p, "parser.label", 3*labelWidth, 2*labelWidth, len(syntax.Deps)),
		tags:      nn.ZeroLinear(p, "parser.tags", hidden, len(syntax.POS)+len(syntax.Tags)),
	}
}

// scored is a batch before heads are chosen. Among heads, 0 is the root and word i is i+1.
type scored struct {
	encoder.Encoding
	// arcs is [words, 1+Width], and pos and tags are [words, labels], over the real words in order.
	arcs, pos, tags tensor.Tensor
	// dependents is [words, labelWidth]; heads is [rows*(1+Width), labelWidth].
	dependents, heads tensor.Tensor
}

func (p *Parser) score(e encoder.Encoding) scored {
	x := e.Words(p.Syntax.Layers).Dropout(0.1)
	dependents := p.dependent.GELU(x).Dropout(0.1)
	heads := p.head.GELU(tensor.Concat(1, e.Sentences(p.Syntax.Layers), x)).Dropout(0.1)

	asking := dependents.Narrow(2, 0, arcWidth)
	arcs := p.biaffine.Forward(asking).MatMul(heads.Narrow(2, 0, arcWidth).Transpose(1, 2)).Scale(2 / math.Sqrt(arcWidth))
	real, offsets, candidates := layout(e)
	words := func(padded tensor.Tensor) tensor.Tensor { return padded.Reshape(len(e.Lengths)*e.Width, -1).Rows(real) }
	// Each word says how far away, and on which side, it expects its head.
	expected := words(p.distance.Forward(asking)).Gather(tensor.FromInts(offsets, len(real), 1+e.Width))
	tags := p.tags.Forward(words(x))
	return scored{
		Encoding:   e,
		arcs:       candidates.Restrict(words(arcs).Add(expected)),
		pos:        tags.Narrow(1, 0, len(p.Syntax.POS)),
		tags:       tags.Narrow(1, len(p.Syntax.POS), len(p.Syntax.Tags)),
		dependents: words(dependents.Narrow(2, arcWidth, labelWidth)),
		heads:      heads.Narrow(2, arcWidth, labelWidth).Reshape(-1, labelWidth),
	}
}

// layout lists the real words of a padded batch and, for each, the offset to
// every head and whether that head is a candidate.
func layout(e encoder.Encoding) (real, offsets []int64, candidates nn.Choices) {
	most := len(e.Lengths) * e.Width
	real, offsets = make([]int64, 0, most), make([]int64, 0, most*(1+e.Width))
	candidates.Grow(most, 1+e.Width)
	for row, length := range e.Lengths {
		for word := range length {
			real = append(real, int64(row*e.Width+word))
			offsets = append(offsets, distances-1)
			for head := range e.Width {
				offsets = append(offsets, int64(reach+max(-reach, min(head-word, reach))))
			}
			candidates.Add(1+e.Width, func(head int) bool { return head <= length && head != word+1 })
		}
	}
	return real, offsets, candidates
}

// labels returns [words, deps] for the heads that the trees give.
func (p *Parser) labels(s scored, trees [][]document.Arc) tensor.Tensor {
	var chosen []int64
	for row, tree := range trees {
		for _, arc := range tree {
			chosen = append(chosen, int64(row*(1+s.Width)+1+arc.Head))
		}
	}
	heads := s.heads.Rows(chosen)
	return p.label.Forward(tensor.Concat(1, s.dependents, heads, s.dependents.Mul(heads)))
}

// Loss is the summed cross-entropy of heads, relations and tags. An arc with an
// empty Dep has an unknown head.
func (p *Parser) Loss(e encoder.Encoding, trees [][]document.Arc) tensor.Tensor {
	s := p.score(e)
	var heads, deps, pos, tags nn.Choices
	for _, arc := range slices.Concat(trees...) {
		heads.Add(1+e.Width, func(head int) bool { return arc.Dep == "" || head == arc.Head+1 })
		deps.AddOne(len(p.Syntax.Deps), slices.Index(p.Syntax.Deps, arc.Dep))
		pos.AddOne(len(p.Syntax.POS), slices.Index(p.Syntax.POS, arc.POS))
		tags.AddOne(len(p.Syntax.Tags), slices.Index(p.Syntax.Tags, arc.Tag))
	}
	tagging := pos.Loss(s.pos).Add(tags.Loss(s.tags)).Scale(0.3)
	return heads.Loss(s.arcs).Add(deps.Loss(p.labels(s, trees))).Add(tagging)
}

// Parse returns one tree per sentence.
func (p *Parser) Parse(e encoder.Encoding) [][]document.Arc {
	defer tensor.Open().Close()
	s := p.score(e)
	arcs, pos, tags := s.arcs.Floats(), s.pos.Floats(), s.tags.Floats()
	trees := make([][]document.Arc, len(e.Lengths))
	for row, length := range e.Lengths {
		trees[row] = make([]document.Arc, 0, length)
		scores := take(&arcs, length*(1+e.Width))
		for _, head := range bestTree(length, func(dependent, head int) float32 { return scores[dependent*(1+e.Width)+1+head] }) {
			trees[row] = append(trees[row], document.Arc{
				Head: head,
				POS:  p.Syntax.POS[nn.ArgMax(take(&pos, len(p.Syntax.POS)))],
				Tag:  p.Syntax.Tags[nn.ArgMax(take(&tags, len(p.Syntax.Tags)))],
			})
		}
	}
	labels, root := p.labels(s, trees).Floats(), slices.Index(p.Syntax.Deps, rootDep)
	for _, tree := range trees {
		for i := range tree {
			scores := take(&labels, len(p.Syntax.Deps))
			if root >= 0 {
				scores[root] = nn.Never
			}
			tree[i].Dep = p.Syntax.Deps[nn.ArgMax(scores)]
			if tree[i].Head == document.Root {
				tree[i].Dep = rootDep
			}
		}
	}
	return trees
}

// take removes and returns the first count values.
func take(values *[]float32, count int) []float32 {
	first := (*values)[:count]
	*values = (*values)[count:]
	return first
}
