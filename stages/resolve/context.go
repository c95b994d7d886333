package resolve

import (
	"strings"

	"factmill/document"
)

// context reads what the rest of the sentence says of a clause.
func (s *sentence) context(i, depth int) document.Factuality {
	governor, dep := s.head(i), s.dep(i)
	switch {
	case depth > maxDepth:
		return document.Asserted
	case s.isConditional(i):
		return document.Hypothetical
	case governor == none:
		return s.sentenceType(i)
	case dep == "conj" && (s.child(i, "nsubj") == none || s.head(governor) != none):
		return s.context(governor, depth+1)
	case dep == "conj", dep == "parataxis":
		return document.Asserted
	case s.token(i).Dep == "acl:relcl":
		if anyones[s.word(governor)] || s.word(s.child(governor, "det")) == "any" {
			return document.Generic
		}
		return document.Asserted
	case dep == "advcl" && s.has(i, timeClauses, "mark", "advmod"):
		if s.isPresent(i) {
			return unlessNegated(s.factuality(governor, depth)) // "will resign when he is charged"
		}
		return document.Asserted
	case s.isFinite(i) || s.tense(i) == "MD" || s.isFinite(s.child(i, "aux", "cop")):
		return s.finiteContext(i, depth)
	}
	return s.nonFiniteContext(i, depth)
}

func unlessNegated(f document.Factuality) document.Factuality {
	if f == document.Negated {
		return document.Hypothetical
	}
	return f
}

func (s *sentence) isPresent(i int) bool { return s.tense(i) == "VBZ" || s.tense(i) == "VBP" }

// isConditional is true of a condition, and of a consequence that is still open.
func (s *sentence) isConditional(i int) bool {
	if s.statesCondition(i) {
		return true
	}
	condition := s.find(i, func(child int) bool {
		return (s.dep(child) == "advcl" || child < s.conditionEnd) && s.statesCondition(child) && s.word(s.child(child, "mark")) != "whether"
	})
	return condition != none && (s.tense(i) == "MD" || s.isPresent(i) && s.tag(i) != "VBN")
}

func (s *sentence) statesCondition(i int) bool {
	if s.has(i, conditions, "mark") || s.word(s.child(i, "mark")) == "in" && s.word(s.child(i, "mark")+1) == "case" {
		return true
	}
	if i < s.conditionEnd && s.child(i, "mark") == none && s.dep(i) != "acl" {
		return true
	}
	first := s.child(i, "aux") // "Had they attacked"
	return s.dep(i) == "advcl" && first != none && first < s.child(i, "nsubj") && s.child(i, "mark", "advmod") == none
}

// sentenceType tells questions, orders and a headline's "Minister to visit Oslo" from statements.
func (s *sentence) sentenceType(root int) document.Factuality {
	subject, auxiliary := s.child(root, "nsubj", "csubj", "expl"), s.child(root, "aux", "cop")
	asks := strings.Contains(s.word(len(s.words)-1), "?") || auxiliary != none && auxiliary < subject && auxiliary == 0
	switch {
	case asks && (auxiliary < subject || subject == none) && !questionWords[s.word(0)] && !s.has(root, questionWords, "advmod", "nsubj", "obj"):
		return document.Hypothetical
	case s.word(s.child(root, "mark")) == "to":
		return document.Future
	case s.tag(root) == "VB" && subject == none && s.dep(root) == "root":
		return document.Hypothetical
	}
	return document.Asserted
}

// finiteContext judges a clause with a tense of its own, which only a few governors overrule.
func (s *sentence) finiteContext(i, depth int) document.Factuality {
	governor, dep := s.head(i), s.dep(i)
	if dep != "ccomp" && dep != "csubj" && dep != "acl" || s.quotation[i] != s.quotation[governor] || s.has(i, questionWords, "advmod", "nsubj", "obj") {
		return document.Asserted
	}
	word, above := s.words[governor], s.factuality(governor, depth)
	switch {
	case s.denies(governor), word == "true" && above == document.Negated, s.dep(governor) == "obj" && s.denies(s.head(governor)):
		if above == document.Negated && deniers[word] {
			return document.Asserted
		}
		return document.Negated
	case wishers[word] && !speechVerbs[word], s.tag(i) == "VB" && s.child(i, "aux") == none:
		return document.Hypothetical
	case above != document.Asserted && above != document.Future && doubtable[word]:
		return document.Hypothetical // "there is no evidence that", "could not confirm that"
	}
	return document.Asserted
}

var doubtable = inflected("say said confirm think thought believe prove verify evidence proof sign indication suggest clear sure certain mean true")

// denies also knows "ruled out", "called off" and "stopped them from".
func (s *sentence) denies(i int) bool {
	word, particle := s.word(i), s.word(s.child(i, "compound"))
	return deniers[word] || strings.HasPrefix(word, "rul") && particle == "out" || strings.HasPrefix(word, "call") && particle == "off"
}

// nonFiniteContext judges an infinitive or a participle by the word that governs it.
func (s *sentence) nonFiniteContext(i, depth int) document.Factuality {
	governor, mark := s.head(i), s.word(s.child(i, "mark"))
	infinitive := s.find(i, func(child int) bool { return s.dep(child) == "mark" && s.words[child] == "to" }) != none && s.tag(i) != "VBG"
	complement := s.dep(i) == "xcomp" || s.dep(i) == "ccomp" || infinitive || mark == "of" || mark == "from" || mark == "on" || mark == "about"
	if complement {
		if f, ok := s.governed(governor, depth); ok {
			return f
		}
	}
	word := s.words[governor]
	switch {
	case mark == "from" && stoppers[word]:
		return document.Negated
	case !infinitive && (s.dep(i) == "acl" || mark != "" && mark != "by"):
		return document.Asserted
	case !infinitive && !complement:
		if above := s.factuality(governor, depth); above != document.Negated && i > governor {
			return above // "could explode, killing dozens"
		}
		return document.Asserted
	case !infinitive, enablers[word] && !s.isObligation(governor, i), s.has(governor, enablers, "amod"):
		return s.factuality(governor, depth)
	case s.word(s.child(i, "aux")) == "have", speechVerbs[word] && s.child(i, "cop") != none:
		return unlessNegated(s.factuality(governor, depth)) // "is said to have fled"
	case s.tag(governor) != "VB" && copulas[word], word == "about", agrees[word], s.isHeadline() && !s.isVerb(governor):
		return document.Future
	}
	return document.Hypothetical
}

var (
	stoppers = inflected("stop keep kept save protect ban deter")
	copulas  = setOf("is are am was were 's")
	agrees   = inflected("agree decide")
)

// isObligation tells "have to leave" from "had to leave", which took place.
func (s *sentence) isObligation(governor, i int) bool {
	word := s.words[governor]
	return (word == "have" || word == "has" || word == "got") && s.dep(i) == "xcomp"
}

// governed says what a word such as "refused", "wants" or "plans" makes of the event below it.
func (s *sentence) governed(governor, depth int) (document.Factuality, bool) {
	word := s.word(governor)
	switch {
	case s.denies(governor):
		switch above := s.factuality(governor, depth); above {
		case document.Asserted:
			return document.Negated, true
		case document.Negated:
			return document.Asserted, true // "failed to prevent the attack"
		default:
			return document.Hypothetical, true
		}
	case wishers[word]:
		return document.Hypothetical, true
	case planners[word]:
		above := s.factuality(governor, depth)
		if above == document.Asserted && s.tense(governor) == "VBD" && s.child(governor, "aux") != none && s.tag(governor) == "VBG" {
			return document.Hypothetical, true // "was planning to"
		}
		if above == document.Asserted {
			return document.Future, true
		}
		return above, true
	}
	return "", false
}
