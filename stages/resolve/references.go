package resolve

import (
	"slices"
	"strings"

	"factmill/document"
)

// reference is a mention, with what the scorer of referents needs to know of it.
type reference struct {
	s *sentence
	// m is the mention, and top its governing token.
	m, top int
	// sort groups the mentions that refer alike: "he" for she and him too, "the" for a definite noun.
	sort string
	// role is its phrase's relation to governor.
	role     string
	governor int
	// sides are those that it takes in the sentence's events.
	sides []string
}

// pronounSorts leaves out "you", "someone" and the like, which refer to no name.
var pronounSorts = func() map[string]string {
	sorts := map[string]string{}
	for _, line := range []string{
		"he him his himself she her hers herself", "it its itself", "they them their theirs themselves",
		"who whom whose which that where", "i me my mine myself", "we us our ours ourselves", "there here",
	} {
		words := strings.Fields(line)
		for _, word := range words {
			sorts[word] = words[0]
		}
	}
	return sorts
}()

const (
	suspect   = "suspect"
	victim    = "victim"
	authority = "authority"
)

var justice = setOf("Arrest Investigate Charge Trial Convict Sentence Ruling Release")

// sideOf tells who is blamed, who is harmed and who enforces the law. It is empty for other roles.
func sideOf(eventType, role string) string {
	role = strings.ToLower(role)
	switch {
	case role == "attacker", role == "agent" && (eventType == "Die" || eventType == "Injure"), role == "person" && justice[eventType]:
		return suspect
	case role == "victim", role == "target":
		return victim
	case role == "agent" && justice[eventType]:
		return authority
	}
	return ""
}

// referencesOf returns a document's mentions in order, without its times and amounts.
func referencesOf(sentences []*sentence) (all []*reference) {
	for _, s := range sentences {
		here := make([]*reference, len(s.Mentions))
		for m := range s.Mentions {
			here[m] = s.reference(m)
		}
		for _, event := range s.Events {
			for _, argument := range event.Arguments {
				if r, side := here[argument.Mention], sideOf(event.Type, argument.Role); side != "" && !slices.Contains(r.sides, side) {
					r.sides = append(r.sides, side)
				}
			}
		}
		here = slices.DeleteFunc(here, func(r *reference) bool { return s.class(r.m).isValue() })
		slices.SortStableFunc(here, func(a, b *reference) int { return a.mention().First - b.mention().First })
		all = append(all, here...)
	}
	return all
}

func (s *sentence) reference(m int) *reference {
	r := &reference{s: s, m: m, top: s.topOf(m), sort: "name"}
	phrase := r.top
	if dep := s.dep(phrase); dep == "appos" || dep == "flat" {
		phrase = s.head(phrase)
	}
	r.role, r.governor = s.token(phrase).Dep, s.head(phrase)
	switch s.Mentions[m].Kind {
	case document.Pronoun:
		r.sort = pronounSorts[s.words[r.top]]
	case document.Nominal:
		if r.sort = s.determiner(r.top); !slices.Contains([]string{"the", "a", "'s", "this", ""}, r.sort) {
			r.sort = "other"
		}
		r.sort += " noun"
	}
	return r
}

func (r *reference) mention() *document.Mention { return &r.s.Mentions[r.m] }
func (r *reference) referent() *entity          { return r.s.referents[r.m] }
func (r *reference) word() string               { return r.s.word(r.mention().End - 1) }
func (r *reference) isPronoun() bool            { return r.mention().Kind == document.Pronoun }
func (r *reference) isSubject() bool            { return strings.HasPrefix(r.role, "nsubj") }
func (r *reference) quotation() int             { return r.s.quotation[r.top] }
func (r *reference) isFirstPerson() bool        { return r.sort == "i" || r.sort == "we" }

func (r *reference) isSpeaker() bool {
	return (r.role == "nsubj" || r.role == "obj" && r.s.word(r.governor-1) == `"`) && speechVerbs[r.s.word(r.governor)] && r.quotation() == 0
}
