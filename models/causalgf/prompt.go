package causalgf

import (
	"slices"

	"factmill/models/encoder"
)

// View is one of the variables whose effect on the answer is estimated.
type View int

// The paper's C, S*, E* and L.
const (
	Context View = iota
	Structure
	Entities
	Label
	views
)

// Budgets in word pieces. A segment is cut to them around its markers, so no marker is ever lost.
const (
	entityPieces = 6
	labelPieces  = 16
)

// window says how many pieces a segment keeps outside the pair, and after the first and before the second span.
type window struct{ margin, afterFirst, beforeSecond int }

var (
	contextWindow   = window{margin: 6, afterFirst: 9, beforeSecond: 11}
	structureWindow = window{margin: 2, afterFirst: 3, beforeSecond: 7}
)

// role tells the learning layers what a piece is there for.
type role int64

const (
	plain role = iota
	marker
	entity
	roles
)

// segment is one part of the prompt of equation 3. Attention stays inside it, so that
// the masked structure cannot read the names back: that is the intervention.
type segment struct {
	ids   []int64
	roles []role
	// spans and markers locate the pair's pieces and opening markers, in the order of the text.
	spans, markers [2][]int64
}

func (s *segment) add(r role, ids ...int64) (places []int64) {
	for _, id := range ids {
		places = append(places, int64(len(s.ids)))
		s.ids, s.roles = append(s.ids, id), append(s.roles, r)
	}
	return places
}

// prompter writes segments. Both spans get the same markers, so one pass serves both directions.
type prompter struct {
	*encoder.WordPiece
	open, shut, cut []int64
}

func newPrompter(vocabulary *encoder.WordPiece) prompter {
	return prompter{vocabulary, vocabulary.Append(nil, "["), vocabulary.Append(nil, "]"), vocabulary.Append(nil, "…")}
}

func headFirst(m Marked) bool { return m.Head.First <= m.Tail.First }

// pieces returns the first pieces of words, or the last ones. Its cost does not grow with the words left out.
func (p prompter) pieces(words []string, limit int, last bool) []int64 {
	if last {
		words = words[max(0, len(words)-limit):]
	} else {
		words = words[:min(len(words), limit)]
	}
	var ids []int64
	for _, word := range words {
		ids = p.Append(ids, word)
	}
	if last {
		return ids[max(0, len(ids)-limit):]
	}
	return ids[:min(len(ids), limit)]
}

func (p prompter) between(words []string, w window) []int64 {
	ids := p.pieces(words, w.afterFirst+w.beforeSecond+1, false)
	if len(ids) <= w.afterFirst+w.beforeSecond {
		return ids
	}
	return slices.Concat(ids[:w.afterFirst], p.cut, p.pieces(words, w.beforeSecond, true))
}

// name keeps both ends of a long name, since the last word often tells its kind.
func (p prompter) name(words []string) []int64 {
	ids := p.pieces(words, entityPieces+1, false)
	if len(ids) == 0 {
		return []int64{p.Unknown}
	}
	if len(ids) <= entityPieces {
		return ids
	}
	return slices.Concat(ids[:entityPieces/2], p.pieces(words, entityPieces/2, true))
}

// segment returns the marked sentence, its masked structure or its entity sequence.
func (p prompter) segment(m Marked, view View) segment {
	first, second := m.Head, m.Tail
	if !headFirst(m) {
		first, second = second, first
	}
	names := [2][]int64{p.name(m.Words[first.First:first.End]), p.name(m.Words[second.First:second.End])}
	var s segment
	s.add(plain, p.CLS)
	if view == Entities {
		for i, name := range names {
			s.spans[i] = s.add(entity, name...)
			s.add(plain, p.SEP)
		}
		return s
	}
	w := contextWindow
	if view == Structure {
		w = structureWindow
	}
	before := [2][]int64{p.pieces(m.Words[:first.First], w.margin, true), p.between(m.Words[first.End:max(first.End, second.First)], w)}
	for i, name := range names {
		s.add(plain, before[i]...)
		if view == Structure {
			s.markers[i] = s.add(marker, p.Mask)
			continue
		}
		s.markers[i] = s.add(marker, p.open...)
		s.spans[i] = s.add(entity, name...)
		s.add(plain, p.shut...)
	}
	s.add(plain, p.pieces(m.Words[max(first.End, second.End):], w.margin, false)...)
	s.add(plain, p.SEP)
	return s
}

// label returns the description's segment, which is the same for all examples of a type.
func (p prompter) label(text string) segment {
	var s segment
	s.add(plain, slices.Concat([]int64{p.CLS}, p.pieces([]string{text}, labelPieces, false), []int64{p.SEP})...)
	return s
}
