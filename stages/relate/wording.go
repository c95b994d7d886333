package relate

import (
	"slices"
	"strings"

	"factmill/document"
)

// place is where a word stands, seen from a pair.
type place int

const (
	// onPath words link the ends in the parse tree, and beside ones hang from those: "took" and "court" in "X took Y to court".
	onPath place = iota
	beside
	between
	atHead
	atTail
	places
)

// step is one arc on the way from head to tail.
type step struct {
	// dep includes the preposition, as in "obl from".
	dep  string
	down bool
}

func (s step) String() string {
	if s.down {
		return "↓" + s.dep
	}
	return "↑" + s.dep
}

// stop is where a word on the path stands, by the steps before it, and its part of speech.
type stop struct {
	after int
	pos   string
}

// wording is how a sentence links an ordered pair, as far as the extractor's output tells.
type wording struct {
	// words are in lower case. Those on the path go from head to tail, and have a stop each.
	words [places][]string
	steps []step
	stops []stop
	ends  [2]end
	// roles and relations are what the extractor found between the ends, such as "Sue plaintiff defendant".
	roles, relations []string
	// The names that stand on the path, and between the ends in the text.
	namesOnPath, namesBetween int
}

func (w wording) headFirst() bool { return w.ends[0].First < w.ends[1].First }

func carriesMeaning(token document.Token) bool {
	return token.POS == "VERB" || token.POS == "NOUN" || token.POS == "ADJ" || token.POS == "PROPN" || token.Dep == "compound:prt"
}

// wordingOf takes a sentence that the extractor has annotated.
func (t tree) wordingOf(head, tail end) wording {
	w, way := wording{ends: [2]end{head, tail}}, t.way(head.top, tail.top)
	form := func(word int) string { return strings.ToLower(t.tokens[word].Text) }
	isCue := func(word int) bool {
		at := document.Words{First: word, End: word + 1}
		return carriesMeaning(t.tokens[word]) && !t.named[word] && !at.Overlaps(head.Words) && !at.Overlaps(tail.Words)
	}
	for i, word := range way {
		if i > 0 {
			w.steps = append(w.steps, t.step(way[i-1], word))
		}
		if isCue(word) {
			w.words[onPath], w.stops = append(w.words[onPath], form(word)), append(w.stops, stop{i, t.tokens[word].POS})
		} else if t.named[word] && i > 0 && i < len(way)-1 {
			w.namesOnPath++
		}
		for _, child := range t.children[word] {
			if isCue(child) && !slices.Contains(way, child) {
				w.words[beside] = append(w.words[beside], form(child))
			}
		}
	}
	from, to := min(head.End, tail.End), max(head.First, tail.First)
	for word := from; word < min(to, from+maxGap); word++ {
		if isCue(word) {
			w.words[between] = append(w.words[between], form(word))
		} else if t.named[word] && (word == from || !t.named[word-1]) {
			w.namesBetween++
		}
	}
	w.words[atHead], w.words[atTail] = []string{form(head.top)}, []string{form(tail.top)}
	w.roles, w.relations = linksOf(t.sentence, head.Words, tail.Words)
	return w
}

func (t tree) step(from, to int) step {
	s, lower := step{down: t.tokens[to].Head == from}, from
	if s.down {
		lower = to
	}
	s.dep = t.tokens[lower].Dep
	for _, child := range t.children[lower] {
		if t.tokens[child].Dep == "case" && s.dep != "nmod:poss" {
			s.dep, _, _ = strings.Cut(s.dep, ":")
			s.dep += " " + strings.ToLower(t.tokens[child].Text)
			break
		}
	}
	return s
}

func linksOf(s *document.Sentence, head, tail document.Words) (roles, relations []string) {
	for _, event := range s.Events {
		for _, a := range event.Arguments {
			for _, b := range event.Arguments {
				if s.Mentions[a.Mention].Overlaps(head) && s.Mentions[b.Mention].Overlaps(tail) {
					roles = append(roles, strings.Join([]string{event.Type, a.Role, b.Role}, " "))
				}
			}
		}
	}
	for _, r := range s.Relations {
		from, to := s.Mentions[r.Head], s.Mentions[r.Tail]
		if r.Stage != document.CausalGF && from.Overlaps(head) && to.Overlaps(tail) {
			relations = append(relations, r.Type)
		} else if r.Stage != document.CausalGF && from.Overlaps(tail) && to.Overlaps(head) {
			relations = append(relations, r.Type+" reversed")
		}
	}
	return roles, relations
}
