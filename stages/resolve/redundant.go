package resolve

import (
	"slices"
	"strings"

	"factmill/document"
)

// dropRedundantFacts removes what a sentence says twice once its mentions are
// resolved, as when both "President" and "Lee" lead a country. The name stays.
func (s *sentence) dropRedundantFacts() {
	type link struct {
		label      string
		head, tail any
	}
	s.Relations = slices.DeleteFunc(s.Relations, func(r document.Relation) bool {
		return s.identity(r.Head) == s.identity(r.Tail) && (r.Type != "Alias" || !s.areTwoNames(r.Head, r.Tail))
	})
	s.Relations = keepBest(s.Relations,
		func(r document.Relation) link {
			if r.Type == "Alias" {
				return link{r.Type, r.Head, r.Tail}
			}
			return link{r.Type, s.identity(r.Head), s.identity(r.Tail)}
		},
		func(r document.Relation) float64 { return s.nameBonus(r.Head) + s.nameBonus(r.Tail) + r.Confidence })
	for i := range s.Events {
		s.Events[i].Arguments = keepBest(s.Events[i].Arguments,
			func(a document.Argument) link { return link{label: a.Role, head: s.identity(a.Mention)} },
			func(a document.Argument) float64 { return s.nameBonus(a.Mention) + a.Confidence })
	}
}

func (s *sentence) areTwoNames(a, b int) bool {
	first, second := s.Mentions[a], s.Mentions[b]
	return first.Kind == document.Name && second.Kind == document.Name && !strings.EqualFold(s.surface(first.Words), s.surface(second.Words))
}

// identity is equal for two mentions of one entity.
func (s *sentence) identity(m int) any {
	if name := s.Mentions[m].Canonical; name != "" {
		return name
	}
	if s.referents[m] != nil {
		return s.referents[m]
	}
	return m
}

func (s *sentence) nameBonus(m int) float64 {
	if s.Mentions[m].Kind == document.Name {
		return 1
	}
	return 0
}

// keepBest keeps the item of highest worth for each key, in order of first appearance.
func keepBest[T any, K comparable](items []T, key func(T) K, worth func(T) float64) []T {
	at := map[K]int{}
	kept := items[:0]
	for _, item := range items {
		if i, seen := at[key(item)]; !seen {
			at[key(item)], kept = len(kept), append(kept, item)
		} else if worth(item) > worth(kept[i]) {
			kept[i] = item
		}
	}
	return kept
}
