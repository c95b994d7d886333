package document

import (
	"cmp"
	"slices"
	"strings"
)

// locatingRoles put an event on the map, best first. An attacker's country does not.
var locatingRoles = []string{"place", "destination", "target", "origin"}

// Locate returns the countries of one of the sentence's events, surest first,
// and one place, so that a map counts the event once. The place is the first
// one named in the surest country, which in "Lagos, Nigeria" is also the most
// exact. An event with no place that the gazetteer knows takes its incident's,
// and without that both are nil.
func (s *Sentence) Locate(e Event) (countries []string, place *Place) {
	for _, role := range locatingRoles {
		known := slices.DeleteFunc(slices.Clone(e.Arguments), func(a Argument) bool {
			return s.Mentions[a.Mention].Place == nil || !strings.EqualFold(a.Role, role)
		})
		if len(known) == 0 {
			continue
		}
		slices.SortStableFunc(known, func(a, b Argument) int { return cmp.Compare(b.Confidence, a.Confidence) })
		chosen := s.Mentions[known[0].Mention]
		for _, a := range known {
			m := s.Mentions[a.Mention]
			if country := m.Place.Country; country != "" && !slices.Contains(countries, country) {
				countries = append(countries, country)
			}
			if m.Place.Country == chosen.Place.Country && m.First < chosen.First {
				chosen = m
			}
		}
		return countries, chosen.Place
	}
	if e.Place != nil && e.Place.Country != "" {
		countries = []string{e.Place.Country}
	}
	return countries, e.Place
}
