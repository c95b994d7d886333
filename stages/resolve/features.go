package resolve

import (
	"slices"
	"strconv"
	"strings"

	"factmill/document"
)

// This file has what the scorers' features are made of.

// shape is a token's word, but only the type of a name, so that nothing is learned of who it is.
func (s *sentence) shape(i int) string {
	if m := s.mentionAt(i); m != none && s.Mentions[m].Kind == document.Name {
		return s.Mentions[m].Type
	}
	if s.tag(i) == "CD" {
		return "CD"
	}
	return s.word(i)
}

// stem is enough to match "threatens" with "threatened", as tokens carry no lemma.
func (s *sentence) stem(i int) string {
	word := s.shape(i)
	for _, ending := range []string{"ing", "ied", "ies", "ed", "es", "s", "e", "y"} {
		if stem, cut := strings.CutSuffix(word, ending); cut && len(stem) > 2 {
			if n := len(stem); stem[n-1] == stem[n-2] {
				return stem[:n-1]
			}
			return stem
		}
	}
	return word
}

// between spells out the few words that part two ranges, the first of which comes first.
func (s *sentence) between(first, second document.Words) string {
	const longest = 4
	if second.First-first.End > longest {
		return "far"
	}
	var words string
	for i := first.End; i < second.First; i++ {
		if m := s.mentionAt(i); m == none || s.Mentions[m].First == i {
			words += s.shape(i) + " "
		}
	}
	return words
}

// route is the way through the tree from one token to another.
type route struct {
	// up and down hold the tokens below top, each from its end of the way.
	up, down []int
	top      int
}

func (s *sentence) ancestors(i int) []int {
	line := make([]int, 0, maxDepth)
	for ; i != none && len(line) < maxDepth; i = s.head(i) {
		line = append(line, i)
	}
	return line
}

func (s *sentence) route(from, to int) route {
	up, down := s.ancestors(from), s.ancestors(to)
	for u, token := range up {
		if d := slices.Index(down, token); d >= 0 {
			return route{up[:u], down[:d], token}
		}
	}
	return route{up, down, none}
}

func (r route) steps() int { return len(r.up) + len(r.down) }

// path names the relations on a short route.
func (s *sentence) path(r route) string {
	const longest = 4
	if r.steps() > longest || r.top == none {
		return "far"
	}
	var way string
	for _, i := range r.up {
		way += s.token(i).Dep + "<"
	}
	for _, i := range slices.Backward(r.down) {
		way += ">" + s.token(i).Dep
	}
	return way
}

// marker is the preposition or conjunction that introduces a token.
func (s *sentence) marker(i int) string { return s.word(s.child(i, "case", "mark")) }

// determiner is a noun's article or the like; a possessor and a number count as one each.
func (s *sentence) determiner(i int) string {
	switch det := s.find(i, func(child int) bool { return s.dep(child) == "det" || s.token(child).Dep == "nmod:poss" }); {
	case det == none && s.child(i, "nummod") != none:
		return "CD"
	case s.dep(det) == "nmod":
		return "'s"
	case s.word(det) == "an":
		return "a"
	default:
		return s.word(det)
	}
}

// bucket names the range that a count lies in.
func bucket(n int) string {
	if n < 0 {
		return "-" + bucket(-n)
	}
	for _, limit := range []int{0, 1, 2, 3, 5, 8, 15, 30} {
		if n <= limit {
			return strconv.Itoa(limit)
		}
	}
	return "many"
}

func yes(holds bool) string { return strconv.FormatBool(holds) }
