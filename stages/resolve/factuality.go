package resolve

import (
	"slices"
	"strings"

	"factmill/document"
)

// judgeEvents reads each event's factuality and attribution from the parse.
func (s *sentence) judgeEvents() {
	credited := s.endsInCredit()
	if s.word(0) == "if" || s.word(0) == "unless" {
		s.conditionEnd = slices.Index(s.words, ",")
	}
	for i := range s.Events {
		event := &s.Events[i]
		trigger := s.top(event.Trigger)
		if !s.byModel {
			event.Factuality = s.factuality(trigger, 0)
			if event.Factuality == document.Asserted && s.isGeneric(trigger, event) {
				event.Factuality = document.Generic
			}
		}
		event.Attributed = credited || s.isAttributed(trigger)
	}
}

// factuality judges the event or state that a token names. Each step up the tree adds to depth.
func (s *sentence) factuality(i, depth int) document.Factuality {
	switch {
	case i == none || depth > maxDepth:
		return document.Asserted
	case s.judged[i] != "":
	case s.isPredicate(i) && s.dep(i) != "amod":
		s.judged[i] = embed(s.ownClause(i, depth), s.context(i, depth+1))
	default:
		s.judged[i] = s.nounFactuality(i, depth+1)
	}
	return s.judged[i]
}

// embed puts what a clause says of itself inside what its context says of it.
func embed(own, context document.Factuality) document.Factuality {
	switch {
	case context == document.Asserted:
		return own
	case own == document.Negated && context == document.Negated:
		return document.Hypothetical
	case own == document.Negated && context != document.Hypothetical:
		return own
	}
	return context
}

// ownClause reads a clause's negation and auxiliaries.
func (s *sentence) ownClause(i, depth int) document.Factuality {
	mood := s.mood(i)
	switch {
	case s.isNegated(i):
		if mood == document.Hypothetical && s.has(i, unsureModals, "aux") {
			return mood
		}
		return document.Negated
	case mood == document.Asserted && s.sharesAuxiliaries(i) && depth < maxDepth:
		shared := s.ownClause(s.head(i), depth+1)
		if shared == document.Negated && (s.word(s.child(i, "cc")) == "but" || s.isFinite(i)) && s.word(s.child(i, "cc")) != "or" {
			return s.mood(s.head(i))
		}
		return shared
	}
	return mood
}

func (s *sentence) isFinite(i int) bool {
	tag := s.tag(i)
	return tag == "VBD" || tag == "VBZ" || tag == "VBP"
}

// leadIn returns the last of the words that stands in the run of auxiliaries and
// adverbs before a verb, or none. That run is plain to see even in a wrong parse.
func (s *sentence) leadIn(i int, words set) int {
	const longest = 4
	for at := i - 1; at >= max(i-longest, 0); at-- {
		if words[s.words[at]] && (s.tag(at) == "MD" || !strings.HasPrefix(s.tag(at), "NN")) {
			return at
		}
		if !auxiliaries[s.words[at]] && s.tag(at) != "RB" && s.tag(at) != "MD" {
			break
		}
	}
	return none
}

func (s *sentence) isNegated(i int) bool {
	if at := s.leadIn(i, verbNegations); at != none {
		return !notNegatedBefore[s.word(at+1)] && !s.isDelayed(i)
	}
	return s.find(i, func(child int) bool {
		word := s.words[child]
		switch s.dep(child) {
		case "advmod", "cc", "aux":
			if word == "longer" || word == "yet" {
				return s.word(child-1) == "no" || s.word(child+1) == "to"
			}
			return negations[word] && !notNegatedBefore[s.word(child+1)] && !s.isDelayed(i) || averted[word] && child == i-1 || word == "cannot"
		case "mark", "case":
			return privatives[word]
		case "nsubj", "obj":
			return nobodies[word] || s.has(child, negations, "det", "cc") && s.word(child+1) != "than"
		}
		return false
	}) != none
}

// isDelayed is true of "was not arrested until May", which says that he was.
func (s *sentence) isDelayed(i int) bool {
	return s.tense(i) == "VBD" && s.find(i, func(child int) bool { return s.word(s.child(child, "case", "mark")) == "until" }) != none
}

func (s *sentence) mood(i int) document.Factuality {
	modal := s.find(i, func(child int) bool { return s.dep(child) == "aux" && modals[s.words[child]] && s.tag(child) != "VBD" })
	modal = max(modal, s.leadIn(i, modals))
	switch {
	case s.has(i, hedges, "advmod"):
		return document.Hypothetical
	case s.has(i, futureAuxiliaries, "aux"), s.leadIn(i, futureAuxiliaries) != none:
		return document.Future
	case modal == none:
		return document.Asserted
	case s.words[modal] != "would" || s.word(modal+1) == "have":
		return document.Hypothetical
	case s.word(modal+1) == "later" || s.word(modal+1) == "eventually":
		return document.Asserted
	case s.isReported(i):
		return document.Future // "said she would visit"
	}
	return document.Hypothetical
}

func (s *sentence) isReported(i int) bool {
	governor := s.word(s.head(i))
	return s.dep(i) == "ccomp" && (speechVerbs[governor] || planners[governor]) && s.quotation[i] == 0 ||
		s.has(i, speechVerbs, "parataxis")
}
