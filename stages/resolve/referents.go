package resolve

import (
	"cmp"
	"slices"

	"factmill/document"
	"factmill/models/scorer"
)

// A mention looks back over so many others, and ahead over so many within two sentences.
const (
	reachBack      = 64
	reachAhead     = 20
	mostCandidates = 12
)

// The probabilities that a link needs. To name the wrong person as a suspect is the worst mistake.
const (
	leastName    = 0.9
	leastSuspect = 0.95
	leastPhrase  = 0.7
)

// past is what the text has said of an entity so far.
type past struct {
	mentions int
	// nouns are the first few that described it.
	nouns, sides []string
	// leanings are the names that a nameless entity may have, short of a link.
	leanings []leaning
}

type leaning struct {
	name        *entity
	probability float64
}

func (p *past) note(r *reference) {
	const mostNouns = 4
	p.mentions++
	if r.mention().Kind == document.Nominal && len(p.nouns) < mostNouns && !slices.Contains(p.nouns, r.word()) {
		p.nouns = append(p.nouns, r.word())
	}
	for _, side := range r.sides {
		if !slices.Contains(p.sides, side) {
			p.sides = append(p.sides, side)
		}
	}
}

// candidate is an entity that a mention may refer to.
type candidate struct {
	*entity
	// before has its nearest mentions on that side, nearest first, and after the next one.
	before []*reference
	after  *reference
}

// linkReferents gives each nominal and pronoun a named referent where the scorer is sure of
// one, and else a nameless one, so that the pronouns after it do not skip to someone else.
func (r *Resolver) linkReferents(sentences []*sentence) {
	all := referencesOf(sentences)
	for at, ref := range all {
		if ref.mention().Kind != document.Name && ref.referent() == nil && !ref.isFirstPerson() {
			r.linkReferent(all, at)
		}
		if e := ref.referent(); e != nil {
			e.note(ref)
		}
	}
	// These wait for their speaker, who often follows the quotation.
	for at, ref := range all {
		if ref.isFirstPerson() {
			r.linkReferent(all, at)
		}
	}
}

func (r *Resolver) linkReferent(all []*reference, at int) {
	ref := all[at]
	if ref.sort == "" {
		return
	}
	s, own := ref.s, r.describe(ref)
	candidates := candidatesFor(own, all, at)
	features := make([]scorer.Features, len(candidates))
	for i := range candidates {
		features[i] = ref.referentFeatures(own, candidates, i)
	}
	probabilities := r.decide(whichReferent, features, func(i int) bool { return own.truth != 0 && candidates[i].truth == own.truth })

	own.leanings = leaningsOf(candidates, probabilities)
	least := leastName
	if slices.Contains(ref.sides, suspect) && own.class == person {
		least = leastSuspect
	}
	referent := own
	if len(own.leanings) > 0 && own.leanings[0].probability >= least {
		referent = own.leanings[0].name
	} else if i := slices.IndexFunc(probabilities, func(p float64) bool { return p >= leastPhrase }); i >= 0 && candidates[i].name == "" {
		referent = candidates[i].entity
	} else if ref.isPronoun() && ref.sort != "he" && ref.sort != "it" && ref.sort != "they" {
		return
	}
	referent.gender = cmp.Or(referent.gender, own.gender)
	s.referents[ref.m] = referent
}

// describe returns what a mention itself tells of its referent, and gives a nominal its phrase.
func (r *Resolver) describe(ref *reference) *entity {
	s, mention := ref.s, ref.mention()
	e := &entity{class: s.class(ref.m), label: mention.Type, truth: s.truth.Entity(mention.Words)}
	if ref.isPronoun() {
		e.gender, e.plural = genderOfPronoun[ref.word()], ref.sort == "they" || ref.sort == "we"
		if e.gender != unknown {
			e.class = person
		}
		return e
	}
	mention.Phrase = r.phrase(s, s.phraseWords(ref.m))
	e.phrase, e.gender, e.plural = mention.Phrase, genderOfNoun[ref.word()], s.isPlural(ref.m)
	return e
}

// leaningsOf sums the probability of each name, likeliest first. It may be reached through a nameless candidate.
func leaningsOf(candidates []candidate, probabilities []float64) (all []leaning) {
	const negligible = 0.02
	add := func(name *entity, p float64) {
		if at := slices.IndexFunc(all, func(l leaning) bool { return l.name == name }); at >= 0 {
			all[at].probability += p
		} else if p > negligible {
			all = append(all, leaning{name, p})
		}
	}
	for i, c := range candidates {
		if c.name != "" {
			add(c.entity, probabilities[i])
		}
		for _, l := range c.leanings {
			add(l.name, probabilities[i]*l.probability)
		}
	}
	slices.SortStableFunc(all, func(a, b leaning) int { return cmp.Compare(b.probability, a.probability) })
	return all
}

// candidatesFor returns the entities around a mention that agree with it, the latest first.
func candidatesFor(own *entity, all []*reference, at int) (candidates []candidate) {
	const mentionsKept = 3
	ref := all[at]
	find := func(other *reference, room int) *candidate {
		e := other.referent()
		if i := slices.IndexFunc(candidates, func(c candidate) bool { return c.entity == e }); i >= 0 {
			return &candidates[i]
		}
		if e == nil || len(candidates) >= room || !ref.mayMean(own, other) {
			return nil
		}
		candidates = append(candidates, candidate{entity: e})
		return &candidates[len(candidates)-1]
	}
	for _, other := range slices.Backward(all[max(at-reachBack, 0):at]) {
		if c := find(other, mostCandidates-3); c != nil && len(c.before) < mentionsKept {
			c.before = append(c.before, other)
		}
	}
	for _, other := range all[at+1 : min(at+1+reachAhead, len(all))] {
		if ahead := other.s.number - ref.s.number; ahead > 2 || ahead > 0 && ref.isPronoun() && !ref.isFirstPerson() {
			break
		}
		if c := find(other, mostCandidates); c != nil && c.after == nil {
			c.after = other
		}
	}
	return candidates
}

// mayMean rules out what disagrees with a mention in type, number or gender.
func (r *reference) mayMean(own *entity, other *reference) bool {
	e, away := other.referent(), r.s.number-other.s.number
	alike := e.class == own.class && (e.class != unclassed || e.label == own.label) || e.class.isPlace() && own.class.isPlace()
	switch {
	case !e.gender.admits(own.gender), r.sort == "who" && away != 0:
		return false
	case e.name == "":
		// Only a third person's pronoun takes over a phrase.
		reach, takes := map[string]int{"he": 3, "it": 1, "they": 1, "who": 0}[r.sort]
		return takes && alike && away >= 0 && away <= reach && (e.plural == own.plural || r.sort == "who" || r.sort == "they" && e.class != person)
	case e.class == person:
		return alike && !own.plural && r.sort != "it"
	case r.sort == "he", r.sort == "i":
		return false
	}
	// A model cannot tell from one sentence whether "they" are people, a firm or a state.
	return alike || r.isPronoun() && (e.class == organization || e.class == polity) && (own.plural || own.class == organization || own.class == polity)
}
