package incident

import (
	"cmp"
	"slices"
	"strings"

	"factmill/document"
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
				p.event = cmp.Or(victims[p.at], victims[s.wholeOf(p.at)])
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
		case s.isWhole(p):
			taken[p.at] = true
		case !n.Rate:
			add(p)
			taken[s.wholeOf(p.at)] = true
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

// A noun stands fewer words than this after its number.
const farthestNoun = 10

// numbered ties a number to what it counts. It returns nil if the model knows that to be no people.
func (s *sentence) numbered(n count.Number) *people {
	p := &people{Toll: n.Toll, Words: n.Words, at: n.Head, kind: "number"}
	for range 3 {
		if head := s.head(p.at); head > p.at && head < n.End+farthestNoun && slices.Contains([]string{"nummod", "det", "amod", "compound"}, s.dep(p.at)) {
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

// isWhole is true of the 45 in "12 of the 45 miners" and "of the 45 miners, 12 died", and not in "of the 45 killed".
func (s *sentence) isWhole(p *people) bool {
	of := p.First - 1
	if tag := s.token(of).Tag; tag == "DT" || tag == "PRP$" {
		of--
	}
	if s.word(of) != "of" || of > 0 && s.token(of-1).Tag != "CD" && s.word(of-1) != "out" {
		return false
	}
	for i := p.End; i <= p.at+1; i++ {
		if s.harm(i) != "" || s.word(i) == "victims" {
			return of > 0 && s.token(i).Tag == "VBD"
		}
	}
	return true
}

// wholeOf returns "aides" in "three of his aides", or none.
func (s *sentence) wholeOf(at int) int {
	if s.word(at+1) != "of" {
		return none
	}
	return s.child(at, "nmod")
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
