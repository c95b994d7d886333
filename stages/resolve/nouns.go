package resolve

import (
	"strings"

	"factmill/document"
)

var (
	definites = setOf("the this that these those")
	aims      = inflected("call push press appeal brace warn")
)

// nounFactuality judges a noun or an adjective. A definite noun takes its event
// for granted ("did not claim the attack"); any other follows its clause.
func (s *sentence) nounFactuality(i, depth int) document.Factuality {
	governor, dep, preposition := s.head(i), s.dep(i), s.word(s.child(i, "case"))
	word := s.word(governor)
	switch {
	case s.has(i, negations, "det", "advmod", "cc"), s.has(i, negatingModifiers, "amod"), privatives[preposition]:
		return document.Negated
	case s.has(i, futureModifiers, "amod"):
		return document.Future
	case unrealCompounds[s.word(i+1)] && s.tag(i) == "NN" && !s.isVerb(i+1):
		return document.Hypothetical
	case governor == none:
		return document.Asserted
	case dep == "conj" && s.child(i, "det", "nummod") == none && !s.isPredicate(governor):
		return s.factuality(governor, depth)
	case dep == "compound" && unrealCompounds[word]:
		return document.Hypothetical
	case dep == "compound" && genericCompounds[word]:
		return document.Generic
	case dep == "compound", dep == "amod":
		return s.modifierFactuality(i, depth)
	case preposition == "to" && condemnations[word], preposition == "of" && (word == "case" || word == "event") && s.word(s.child(governor, "case")) == "in":
		return document.Hypothetical
	}
	f := s.governedNoun(i, preposition, depth)
	if f != document.Negated && s.has(i, possibleModifiers, "amod", "det") {
		return document.Hypothetical
	}
	return f
}

var condemnations = inflected("sentence condemn")

// modifierFactuality judges "dead" in "no dead civilians", and "bomb" in "a possible bomb attack".
func (s *sentence) modifierFactuality(i, depth int) document.Factuality {
	if s.dep(i) == "amod" && !s.has(s.head(i), negations, "det") {
		return document.Asserted
	}
	return s.factuality(s.head(i), depth)
}

func (s *sentence) governedNoun(i int, preposition string, depth int) document.Factuality {
	if depth > maxDepth {
		return document.Asserted
	}
	governor, dep := s.head(i), s.dep(i)
	word := s.word(governor)
	object := dep == "obj" || s.token(i).Dep == "nsubj:pass" || dep == "xcomp" || dep == "obl" && preposition == ""
	switch {
	case accusations[s.words[i]] && object && s.denies(governor):
		return document.Asserted
	case object && (!speechVerbs[word] || s.denies(governor)), dep == "nmod" && (preposition == "of" || preposition == "for") && !s.isDefinite(i):
		if f, ok := s.governed(governor, depth); ok && (!s.isDefinite(i) || f != document.Hypothetical) {
			return f
		}
	case aims[word] && (preposition == "for" || preposition == "of") && !s.isDefinite(i), aims[word] && preposition == "for" && s.child(i, "nmod") != none:
		return document.Hypothetical
	}
	switch {
	case dep == "nmod" && preposition == "of" && (sources[word] || doubtable[word]) && !s.isDefinite(i):
		return s.factuality(governor, depth) // "no reports of injuries"
	case dep != "nsubj" && !object:
		if above := s.factuality(governor, depth); dep == "obl" && !s.isDefinite(i) && preposition != "after" && preposition != "following" && above != document.Negated {
			return above
		}
		return document.Asserted
	case bringers[word] && (!s.isDefinite(i) || s.child(governor, "obj") == none || dep == "obj" || s.word(governor+1) == "place"):
		return s.factuality(governor, depth)
	case s.isDefinite(i):
		return document.Asserted
	}
	above := s.factuality(governor, depth)
	if dep == "nsubj" && above == document.Negated {
		return document.Asserted // "a blast hurt no one"
	}
	return above
}

func (s *sentence) isDefinite(i int) bool {
	return s.has(i, definites, "det") || s.find(i, func(child int) bool { return s.token(child).Dep == "nmod:poss" }) != none
}

// isGeneric is true of habits and truths: "Earthquakes often hit Japan", "Guns kill people."
func (s *sentence) isGeneric(trigger int, event *document.Event) bool {
	clause, subject := trigger, s.child(trigger, "nsubj")
	if !s.isPredicate(trigger) {
		if s.dep(trigger) != "nsubj" && s.dep(trigger) != "obj" || s.isDefinite(trigger) {
			return false
		}
		clause, subject = s.head(trigger), s.child(s.head(trigger), "nsubj")
	}
	for steps := 0; subject == none && s.dep(clause) == "conj" && steps < maxDepth; steps++ {
		clause = s.head(clause)
		subject = s.child(clause, "nsubj")
	}
	// "hit" and "hurt" look the same in every tense.
	if !s.isSimplePresent(clause) && (s.tense(clause) != "VBN" || strings.HasSuffix(s.word(clause), "ed") || !s.has(clause, habits, "advmod")) {
		return false
	}
	if s.has(clause, habits, "advmod") || s.find(clause, func(child int) bool { return s.has(child, each, "det") }) != none {
		return true
	}
	if s.isHeadline() || !s.isBare(subject) || ongoing[s.word(clause)] {
		return false
	}
	for _, argument := range event.Arguments {
		if s.Mentions[argument.Mention].Kind == document.Name && s.child(clause, "cop") == none || s.child(s.topOf(argument.Mention), "nummod") != none {
			return false
		}
	}
	return true
}

var (
	ongoing      = inflected("continue remain underway ongoing rage resume begin erupt say")
	simpleVoices = setOf("is are am get gets do does")
)

func (s *sentence) isSimplePresent(i int) bool {
	first := s.child(i, "aux")
	if s.tag(i) == "VB" && first == none {
		return s.child(i, "nsubj") != none && s.child(i, "mark") == none // taggers confuse VB with VBP
	}
	return s.isPresent(i) && s.tag(i) != "VBG" && (first == none || simpleVoices[s.words[first]] && s.word(first+1) != "being")
}

// isBare is true of a common noun that stands for its whole kind.
func (s *sentence) isBare(i int) bool {
	return s.token(i).POS == "NOUN" && s.child(i, "det", "nummod", "nmod", "compound") == none &&
		s.find(i, func(child int) bool { return s.mention[child] != none }) == none
}
