package resolve

import (
	"cmp"
	"slices"
	"strings"

	"factmill/document"
)

// A pronoun looks back over so many sentences and mentions. It takes the most
// salient entity that fits, if that is margin times as salient as the next.
const (
	sentenceReach = 3
	mentionReach  = 48
	margin        = 1.7
)

var (
	relatives   = setOf("who whom whose which that where")
	neuters     = setOf("it its itself")
	plurals     = setOf("they them their theirs themselves")
	firstPerson = setOf("i me my mine myself")
)

// reference is a mention that a later pronoun may point back to.
type reference struct {
	s *sentence
	// sentence is the number of s, and top the mention's governing token.
	sentence, top int
	referent      *entity
}

func linkPronouns(sentences []*sentence) {
	var recent []reference
	for n, s := range sentences {
		for _, m := range s.mentionsInOrder() {
			here := reference{s: s, sentence: n, top: s.topOf(m)}
			if s.Mentions[m].Kind == document.Pronoun {
				s.referents[m] = here.antecedent(m, recent[max(len(recent)-mentionReach, 0):])
			}
			if here.referent = s.referents[m]; here.referent != nil && !s.isDescription(m) {
				recent = append(recent, here)
			}
		}
	}
	linkSpeakers(sentences)
}

func (s *sentence) mentionsInOrder() []int {
	order := make([]int, len(s.Mentions))
	for m := range order {
		order[m] = m
	}
	slices.SortFunc(order, func(a, b int) int { return s.Mentions[a].First - s.Mentions[b].First })
	return order
}

// isDescription is true of a mention that only says more of another, and of an adjective.
func (s *sentence) isDescription(m int) bool {
	top := s.topOf(m)
	if s.Mentions[m].Kind == document.Pronoun {
		return relatives[s.words[top]]
	}
	return s.Mentions[m].Kind == document.Nominal && (s.dep(top) == "amod" || s.dep(top) == "compound" || s.child(top, "cop") != none)
}

// antecedent returns what a pronoun refers to. If unsure it returns a new,
// nameless entity, so that the pronouns after it do not skip to someone else.
func (p reference) antecedent(m int, recent []reference) *entity {
	word := p.s.words[p.top]
	wanted := &entity{class: p.s.class(m), gender: genderOfPronoun[word], plural: plurals[word]}
	switch {
	case relatives[word]:
		return p.s.relativeAntecedent(m)
	case wanted.gender != unknown:
		wanted.class = person
	case neuters[word] && (wanted.class == person || p.role() == "obj"), !neuters[word] && !plurals[word]:
		return nil
	}
	best := p.mostSalient(wanted, recent)
	if best == nil {
		return wanted
	}
	best.gender = cmp.Or(best.gender, wanted.gender)
	return best
}

// relativeAntecedent returns what the clause of "who" or "which" describes.
func (s *sentence) relativeAntecedent(m int) *entity {
	before := s.Mentions[m].First - 1
	if s.word(before) == "," {
		before--
	}
	described := before
	for i, steps := s.topOf(m), 0; i != none && steps < maxDepth; i, steps = s.head(i), steps+1 {
		if s.dep(i) == "acl" {
			described = s.head(i)
			break
		}
	}
	for _, token := range []int{described, before} {
		noun := s.mentionAt(token)
		if noun == none || noun == m || (s.class(noun) == person) != (s.class(m) == person) {
			continue
		}
		if conjunct := s.child(s.topOf(noun), "conj"); conjunct != none && conjunct < before+1 {
			return nil
		}
		return s.referents[noun]
	}
	return nil
}

func (p reference) mostSalient(wanted *entity, recent []reference) *entity {
	type candidate struct {
		entity      *entity
		best, total float64
		subject     bool
	}
	var candidates []candidate
	barred := p.barred(recent)
	for _, r := range recent {
		if p.sentence-r.sentence > sentenceReach || slices.Contains(barred, r.referent) || !r.fits(wanted) {
			continue
		}
		at := slices.IndexFunc(candidates, func(c candidate) bool { return c.entity == r.referent })
		if at < 0 {
			at, candidates = len(candidates), append(candidates, candidate{entity: r.referent})
		}
		c, salience := &candidates[at], p.salience(r, wanted)
		c.best, c.total = max(c.best, salience), c.total+salience
		c.subject = c.subject || r.role() == "nsubj" && p.sentence-r.sentence <= 1
	}
	// An entity's best mention counts most, so that a frequent name does not drown a fresh one.
	score := func(c candidate) float64 { return c.best + (c.total-c.best)/4 }
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(score(b), score(a)) })
	if len(candidates) == 0 || len(candidates) > 1 && score(candidates[0]) < margin*score(candidates[1]) {
		return nil
	}
	if wanted.gender == unknown && !candidates[0].subject {
		return nil // "it" and "they" have too many unmarked rivals
	}
	return candidates[0].entity
}

func (r reference) fits(wanted *entity) bool {
	e := r.referent
	if e.class != wanted.class {
		return false
	}
	if e.class == person {
		return e.plural == wanted.plural && e.gender.admits(wanted.gender)
	}
	return wanted.plural && r.s.child(r.top, "conj") == none || !wanted.plural && !e.plural
}

// barred lists who a pronoun cannot be: the subject of its own verb, as in
// "Lee met him", and inside a quotation whoever has just been speaking.
func (p reference) barred(recent []reference) []*entity {
	var barred []*entity
	word, dep := p.s.words[p.top], p.s.dep(p.top)
	isObject := (dep == "obj" || dep == "iobj") && !strings.Contains(word, "sel")
	for _, r := range recent {
		ownSubject := isObject && r.s == p.s && r.role() == "nsubj" && r.governor() == p.s.head(p.top)
		speaker := p.inQuotation() && !r.inQuotation() && r.isSpeaker() && p.sentence-r.sentence <= 1
		if ownSubject || speaker && genderOfPronoun[word] != unknown {
			barred = append(barred, r.referent)
		}
	}
	return barred
}

// salience halves with each sentence between a mention and the pronoun.
func (p reference) salience(r reference, wanted *entity) float64 {
	salience := 1.5
	switch role := r.role(); {
	case role == "nsubj":
		salience = 4
	case r.referent.name != "" && wanted.gender != unknown, role == "obj":
		salience = 2.5
	}
	if r.s == p.s && r.role() == "nsubj" && p.s.dominates(r.governor(), p.top) {
		salience *= 1.5
	}
	if p.isSpeaker() && r.isSpeaker() {
		salience *= 2
	}
	if r.inQuotation() && !p.inQuotation() {
		salience /= 4
	}
	return salience / float64(int(1)<<(p.sentence-r.sentence))
}

// phraseTop steps from a name to the title or noun that it is in apposition to.
func (r reference) phraseTop() int {
	if dep := r.s.dep(r.top); dep == "appos" || dep == "flat" {
		return r.s.head(r.top)
	}
	return r.top
}

func (r reference) role() string      { return r.s.dep(r.phraseTop()) }
func (r reference) governor() int     { return r.s.head(r.phraseTop()) }
func (r reference) inQuotation() bool { return r.s.quotation[r.top] != 0 }

func (r reference) isSpeaker() bool {
	return r.s.token(r.phraseTop()).Dep == "nsubj" && speechVerbs[r.s.word(r.governor())]
}

func (s *sentence) dominates(ancestor, i int) bool {
	for range maxDepth {
		if i = s.head(i); i == none || i == ancestor {
			break
		}
	}
	return i != none && i == ancestor
}

// linkSpeakers reads "I" in a quotation as the one person who is said to speak it.
func linkSpeakers(sentences []*sentence) {
	speakers := map[int]*entity{}
	for _, s := range sentences {
		if speaker := s.onlySpeaker(); speaker != nil {
			for _, quotation := range s.quotation {
				speakers[quotation] = speaker
			}
		}
	}
	for _, s := range sentences {
		for m, mention := range s.Mentions {
			if quotation := s.quotation[mention.First]; quotation != 0 && mention.Kind == document.Pronoun && firstPerson[s.words[mention.First]] {
				s.referents[m] = speakers[quotation]
			}
		}
	}
}

func (s *sentence) onlySpeaker() *entity {
	var speaker *entity
	for m, referent := range s.referents {
		if r := (reference{s: s, top: s.topOf(m)}); referent == nil || r.inQuotation() || !r.isSpeaker() {
			continue
		}
		if referent.class != person || referent.plural || speaker != nil && speaker != referent {
			return nil
		}
		speaker = referent
	}
	return speaker
}
