package resolve

import (
	"slices"
	"strings"

	"factmill/document"
)

var enclosing = setOf("in near outside")

// widenPlaces adds the named place that an event's place lies in, so that a
// search for Cairo finds "died in a hospital in Cairo".
func (s *sentence) widenPlaces() {
	for e := range s.Events {
		event := &s.Events[e]
		for _, argument := range event.Arguments {
			if !strings.EqualFold(argument.Role, "place") {
				continue
			}
			argument.Mention = s.surroundings(argument.Mention)
			if argument.Mention != none && !slices.ContainsFunc(event.Arguments, func(a document.Argument) bool { return a.Mention == argument.Mention }) {
				event.Arguments = append(event.Arguments, argument)
			}
		}
	}
}

// surroundings returns the named place that modifies a mention, or none.
func (s *sentence) surroundings(m int) int {
	return s.mentionAt(s.find(s.topOf(m), func(child int) bool {
		outer := s.mentionAt(child)
		return outer != none && s.class(outer).isPlace() && s.Mentions[outer].Kind == document.Name &&
			s.dep(child) == "nmod" && s.has(child, enclosing, "case")
	}))
}
