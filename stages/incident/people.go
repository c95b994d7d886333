package incident

import (
	"cmp"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/scorer"
	"factmill/stages/incident/count"
)

// fate is what a sentence says happened to some people.
type fate int

const (
	killed fate = iota
	injured
	// hit is for "three people were shot", who may have lived or died.
	hit
	fates
)

var fateNames = [fates]string{"killed", "injured", "hit"}

// people is a number of people that a sentence speaks of.
type people struct {
	in *sentence
	document.Toll
	// Words give the number, and at is the noun, or else the number itself.
	document.Words
	at int
	// kind is "number", "ordinal", "one" for a person in the singular, or "implied" for an event such as "the murder".
	kind string
	// event is the one that they are victims of, if the model found it.
	event *mention
	// tally is a word such as "toll" that the number gives the value of.
	tally string
	// name is set for one person whose name is known.
	name   string
	chance [fates]float64
}

// findPeople lists whoever could be counted among the dead or the injured. An event that is told as a rate becomes generic.
func (s *sentence) findPeople() {
	victims := map[int]*mention{}
	for _, m := range s.mentions {
		for _, a := range m.Arguments {
			at := s.top(s.Mentions[a.Mention].Words)
			if side(a.Role) == "victim" && (victims[at] == nil || familyOf(m.Type) == consequence) {
				victims[at] = m
			}
		}
	}
	taken := map[int]bool{}
	add := func(p *people) {
		if len(s.people) < maxPerSentence {
			p.in, taken[p.at] = s, true
			if p.event == nil {
				p.event = victims[p.at]
			}
			if p.event != nil && p.event.counted == nil {
				p.event.counted = p
			}
			s.people = append(s.people, p)
		}
	}
	for _, n := range count.Find(s.words) {
		switch p := s.numbered(n); {
		case p == nil:
		case !n.Rate:
			add(p)
		default:
			taken[p.at] = true
			if m := cmp.Or(victims[p.at], s.nearest[p.at]); m != nil && (m == victims[p.at] || m.at == p.at) {
				m.Factuality = document.Generic
			}
		}
	}
	for _, entity := range s.Mentions {
		if at := s.top(entity.Words); !taken[at] && s.isOnePerson(entity, at) && (victims[at] != nil || s.isParticipant(at)) {
			add(&people{Toll: document.Toll{Count: 1}, Words: entity.Words, at: at, kind: "one", name: entity.Canonical})
		}
	}
	for _, m := range s.mentions {
		if (m.Type == "Die" || m.Type == "Injure" || m.Type == "Attack") && m.counted == nil && len(s.people) < maxPerSentence {
			s.people = append(s.people, &people{in: s, Toll: document.Toll{Count: 1}, Words: m.Trigger, at: m.at, kind: "implied", event: m})
		}
	}
	slices.SortStableFunc(s.people, func(a, b *people) int { return a.First - b.First })
}

// numbered ties a number to what it counts. It returns nil if the model knows that to be no people.
func (s *sentence) numbered(n count.Number) *people {
	p := &people{Toll: n.Toll, Words: n.Words, at: n.Head, kind: "number"}
	for range 3 {
		if head := s.head(p.at); head > p.at && slices.Contains([]string{"nummod", "det", "amod", "compound"}, s.dep(p.at)) {
			p.at = head
		}
	}
	if n.Ordinal {
		p.kind = "ordinal"
	}
	if tally := s.tallyBefore(n); tally != none && p.at == n.Head {
		p.tally = s.words[tally]
		if m := s.nearest[tally]; m != nil && (m.Type == "Die" || m.Type == "Injure") {
			p.event = m
		}
	}
	switch s.entityType(p.at) {
	case "TIME", "MONEY", "GPE", "LOC", "FAC", "VEH", "WEA":
		return nil
	case "":
		if n.Ordinal && p.at != n.Head {
			return nil
		}
	}
	return p
}

var (
	tallies = setOf("toll number count total")
	arrives = setOf("to at is was now reached reaches hit hits passed passes tops topped exceeds exceeded nears")
)

// tallyBefore finds "toll" in "the death toll from the quake has risen to 31", where the number is no argument of the event.
func (s *sentence) tallyBefore(n count.Number) int {
	const reach = 24
	if !arrives[s.word(n.First-1)] && !arrives[s.word(n.First)] {
		return none
	}
	for i := n.First - 1; i >= max(n.First-reach, 0); i-- {
		if tallies[s.words[i]] {
			return i
		}
	}
	return none
}

var singulars = setOf("he she him her himself herself who another someone")

func (s *sentence) isOnePerson(entity document.Mention, at int) bool {
	if entity.Type != "PER" {
		return false
	}
	if entity.Kind == document.Pronoun {
		return singulars[s.words[at]] && (s.words[at] != "who" || !strings.HasSuffix(s.token(s.head(s.head(at))).Tag, "S"))
	}
	return !strings.HasSuffix(s.token(at).Tag, "S") && s.words[at] != "police" && s.words[at] != "people"
}

// isParticipant is true of the words that a missed event could have as its victim.
func (s *sentence) isParticipant(at int) bool {
	switch s.dep(at) {
	case "nsubj":
		return s.child(s.head(at), "ccomp") == none && s.dep(s.head(at)) != "parataxis" && s.word(s.head(at)) != "said"
	case "nsubj:pass", "obj", "conj", "root", "appos":
		return true
	}
	return false
}

// judgePeople says how likely each fate is.
func (r *report) judgePeople(model *scorer.Model) {
	for _, s := range r.sentences {
		for _, p := range s.people {
			copy(p.chance[:], model.Probabilities(p.fates()))
		}
	}
}

// fates returns the features of each fate. They are the same cues, under the fate's name.
func (p *people) fates() []scorer.Features {
	cues := p.cues()
	candidates := make([]scorer.Features, fates)
	for i := range candidates {
		candidates[i] = slices.Clone(cues)
		for j := range cues {
			candidates[i][j].ID += uint32(i) * 0x9e3779b9
		}
	}
	return candidates
}

func (p *people) cues() scorer.Features {
	s := p.in
	f := make(scorer.Features, 0, 40)
	f.Add("kind", p.kind, s.entityType(p.at), yes(p.Count == 0))
	f.Add("bound", string(p.Bound))
	f.AddIf(p.tally != "", "tally", p.tally)
	f.AddIf(p.tally != "", "tally", yes(p.event != nil))
	f.Add("noun", s.form(p.at), yes(p.kind == "implied"))
	f.Add("before", s.form(min(p.First, p.at)-1))
	last := max(p.at, p.End-1)
	f.Add("after", s.form(last+1))
	f.Add("after", s.form(last+1), s.form(last+2))
	f.Add("second after", s.form(last+2))
	if m := p.event; m != nil {
		f.Add("victim of", m.label, p.kind)
		f.Add("victim of", m.word, yes(p.kind == "implied"))
		f.Add("victim of", m.label, string(m.Factuality), yes(p.Count == 0))
		f.Add("confidence", m.label, fifth(m.Confidence))
		f.AddIf(p.kind == "implied", "implied by", s.token(m.at).Tag, m.label, yes(slices.ContainsFunc(m.fillers, func(f filler) bool { return f.role == "victim" })))
	} else if m := s.nearest[p.at]; m != nil {
		way, _ := s.path(p.at, m.at)
		f.Add("near", m.label, way)
		f.Add("near", m.word, yes(p.kind == "number"))
		f.Add("near", m.label, string(m.Factuality), m.roleOf(s, s.entity[p.at]), yes(m.counted == nil), p.kind)
	} else {
		f.Add("no event", p.kind)
	}
	// The second in "a woman and her son" shares the first one's verb.
	at := p.at
	for steps := 0; steps < 4 && s.head(at) != none && (s.dep(at) == "conj" || s.dep(at) == "appos") && s.token(s.head(at)).POS != "VERB"; steps++ {
		f.AddIf(steps == 0, "follows", s.dep(at), p.kind)
		at = s.head(at)
	}
	verb := s.head(at)
	f.Add("dep", s.dep(at), s.word(s.child(at, "case")))
	f.Add("governor", s.dep(at), s.form(verb))
	f.Add("governor", s.form(verb))
	f.Add("verb", s.form(s.verbAbove(at)))
	for _, child := range s.children[p.at] {
		f.AddIf(s.dep(child) != "punct" && s.dep(child) != "nummod", "child", s.form(child))
	}
	if verb != none {
		for _, sibling := range s.children[verb] {
			f.AddIf(sibling != at, "sibling", s.dep(sibling), s.form(sibling))
		}
	}
	for i := max(p.First-5, 0); i < min(last+7, len(s.words)); i++ {
		if pos := s.token(i).POS; i != p.at && (pos == "VERB" || pos == "ADJ" || pos == "ADV" || pos == "NOUN") {
			f.AddValue(0.5, "window", s.words[i], yes(i < p.at))
		}
	}
	return f
}
