package causalgf

import (
	"slices"

	"factmill/models/tensor"
)

// encoded holds one view's segments, pooled. Each tensor is [segments, hidden].
type encoded struct {
	whole          tensor.Tensor
	spans, markers [2]tensor.Tensor
}

// encode reads the segments of all views in one pass.
func (m *Model) encode(segments [views][]segment) (pooled [views]encoded) {
	type groups struct {
		whole          tensor.Bags
		spans, markers [2]tensor.Bags
	}
	var bags [views]groups
	var sequences [][]int64
	var roleIDs []int64
	for view := range views {
		for _, s := range segments[view] {
			start := int64(len(roleIDs))
			var all []int64
			for _, r := range s.roles {
				all, roleIDs = append(all, int64(len(roleIDs))), append(roleIDs, int64(view)*int64(roles)+int64(r))
			}
			sequences = append(sequences, s.ids)
			bags[view].whole.Add(all...)
			for end := range 2 {
				bags[view].spans[end].Add(shifted(s.spans[end], start)...)
				bags[view].markers[end].Add(shifted(s.markers[end], start)...)
			}
		}
	}
	batch, frozen := m.bert.Ragged(sequences), frozenLayers(m.bert.Config)
	x := batch.Layers(batch.Embed(), 0, frozen).Top().Add(m.roles.Rows(roleIDs))
	x = batch.Layers(x, frozen, m.bert.Config.Layers).Top()
	for view, own := range segments {
		if len(own) == 0 {
			continue
		}
		pooled[view].whole = x.MeanOf(bags[view].whole)
		for end := range 2 {
			if len(own[0].spans[end]) > 0 {
				pooled[view].spans[end] = x.MeanOf(bags[view].spans[end])
			}
			if len(own[0].markers[end]) > 0 {
				pooled[view].markers[end] = x.MeanOf(bags[view].markers[end])
			}
		}
	}
	return pooled
}

func shifted(places []int64, by int64) []int64 {
	moved := make([]int64, len(places))
	for i, place := range places {
		moved[i] = place + by
	}
	return moved
}

// representation holds a [rows, size] matrix of unit vectors per view. For n pairs,
// row i is pair i, and row n+i is that pair with head and tail swapped.
type representation [views]tensor.Tensor

// represent is equations 4 to 6. The label view comes with the context: a query has
// no description, so its h_L is what the sentence suggests that the label should be.
func (m *Model) represent(marked []Marked, wanted []View) (h representation) {
	n := len(marked)
	heads, tails := make([]int64, 2*n), make([]int64, 2*n)
	for i, pair := range marked {
		head, tail := int64(i), int64(n+i)
		if !headFirst(pair) {
			head, tail = tail, head
		}
		heads[i], tails[i], heads[n+i], tails[n+i] = head, tail, tail, head
	}
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(view View) bool { return view == Label })
	var segments [views][]segment
	for _, view := range wanted {
		for _, pair := range marked {
			segments[view] = append(segments[view], m.prompter.segment(pair, view))
		}
	}
	pooled := m.encode(segments)
	for _, view := range wanted {
		e := pooled[view]
		ends := e.spans
		for i := range ends {
			switch view {
			case Context:
				ends[i] = e.markers[i].Add(e.spans[i])
			case Structure:
				ends[i] = e.markers[i].Add(e.whole)
			}
		}
		both := tensor.Concat(0, ends[0], ends[1])
		pair := tensor.Concat(1, both.Rows(heads), both.Rows(tails))
		h[view] = unit(pair)
		if view == Context {
			gist := e.whole.Add(e.spans[0].Add(e.spans[1]).Scale(0.5))
			h[Label] = unit(tensor.Concat(0, gist, gist).Add(m.direction.Forward(pair).Scale(directionScale)))
		}
	}
	return h
}

// directionScale keeps a new layer from drowning what the pretrained encoder knows of unseen labels.
const directionScale = 0.1

// describe returns [labels, hidden] unit vectors.
func (m *Model) describe(labels []string) tensor.Tensor {
	segments := make([]segment, len(labels))
	for i, label := range labels {
		segments[i] = m.prompter.label(label)
	}
	return unit(m.encode([views][]segment{Label: segments})[Label].whole)
}

// noneScore returns [rows, 1]: the score of "none of these", which a type has to beat.
// It depends on the pair alone, so that each type is decided on its own.
func (m *Model) noneScore(h representation) tensor.Tensor {
	return m.none.Forward(h[Context]).Scale(2).LogSumExp().Shift(10).Reshape(-1, 1)
}

// gateNoneScore is noneScore for the structure alone.
func (m *Model) gateNoneScore(h representation) tensor.Tensor {
	return m.gateNone.Forward(h[Structure]).Scale(2).LogSumExp().Shift(5).Reshape(-1, 1)
}

func unit(x tensor.Tensor) tensor.Tensor { return x.Div(x.Mul(x).Sum(-1).Shift(1e-12).Sqrt()) }
