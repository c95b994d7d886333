package resolve

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/scorer"
)

// leastUnasserted is how sure the scorer of events must be to speak for a relation.
const leastUnasserted = 0.7

// judgeRelations gives each relation a status, and drops those that would make useless
// rows: one that is denied, and one with an unresolved pronoun for an end. It follows judgeEvents.
func (r *Resolver) judgeRelations(s *sentence) {
	events := map[int]document.Factuality{}
	for _, event := range s.Events {
		events[s.top(event.Trigger)] = event.Factuality
	}
	for i := range s.Relations {
		relation := &s.Relations[i]
		head, tail := s.topOf(relation.Head), s.topOf(relation.Tail)
		if !s.Judged {
			relation.Former = r.weights.models[hasEnded].Probability(s.endedFeatures(relation.Type, head, tail)) > 0.5
		}
		// The labels have few relations that do not simply hold, so the words that state one overrule a model's head.
		switch predicate := s.predicateBetween(head, tail); {
		case predicate == none:
		case s.word(s.child(predicate, "advmod")) == "longer":
			relation.Status = document.Status{Former: true}
		case events[predicate] != "":
			relation.Factuality = events[predicate]
		case s.isDenied(predicate):
			relation.Factuality = document.Negated
		case !s.Judged:
			if at := slices.IndexFunc(r.factualities(s, predicate, ""), func(p float64) bool { return p >= leastUnasserted }); at >= 0 {
				relation.Factuality = document.Factualities[at]
			}
		}
		if relation.Factuality == "" || relation.Factuality == document.Generic {
			relation.Factuality = document.Asserted
		}
	}
	isUnknown := func(m int) bool { return s.Mentions[m].Kind == document.Pronoun && s.Mentions[m].Canonical == "" }
	s.Relations = slices.DeleteFunc(s.Relations, func(relation document.Relation) bool {
		return relation.Factuality == document.Negated || isUnknown(relation.Head) || isUnknown(relation.Tail) ||
			relation.Type == "Alias" && (s.isLabel(relation.Head) || s.isLabel(relation.Tail))
	})
}

// predicateBetween returns the word that joins two tokens in a clause, or none if they stand in one phrase.
// Of several it takes the lowest: "buy" in "agreed to buy".
func (s *sentence) predicateBetween(head, tail int) int {
	way := s.route(head, tail)
	below := slices.Concat(way.down, way.up)
	for _, i := range below {
		if i != head && i != tail && s.isVerb(i) {
			return i
		}
	}
	if way.top != none && (s.isVerb(way.top) || slices.ContainsFunc(below, func(i int) bool { return s.dep(i) == "nsubj" })) {
		return way.top
	}
	return none
}

func (s *sentence) isDenied(predicate int) bool {
	negation := s.find(predicate, func(child int) bool { return s.dep(child) == "advmod" && negations[s.words[child]] })
	return negation != none && s.word(negation+1) != "only" && s.word(negation+1) != "just"
}

func (s *sentence) endedFeatures(label string, head, tail int) (f scorer.Features) {
	way := s.route(head, tail)
	f.Add("type", label)
	f.Add("path", s.path(way))
	for _, i := range slices.Concat(way.up, way.down, []int{way.top}) {
		if i == none {
			continue
		}
		f.Add("on the way", s.shape(i))
		f.AddIf(s.isPredicate(i), "tense", s.tense(i), label)
		for _, child := range s.children[i] {
			switch s.dep(child) {
			case "amod", "advmod", "case", "aux", "cop":
				f.Add("modifier", s.shape(child))
			case "compound", "nmod":
				// "former" hangs on the title in "former Norvik chairman Ana Silva".
				f.Add("title's modifier", s.shape(s.child(child, "amod")))
			}
		}
	}
	for i := max(min(head, tail)-3, 0); i < min(max(head, tail), min(head, tail)+8); i++ {
		f.Add("near", s.shape(i))
		f.AddIf(strings.HasPrefix(s.words[i], "ex-"), "ex")
	}
	return f
}
