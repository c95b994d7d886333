package incidents

import (
	"cmp"
	"slices"
)

// Decision says where a report belongs.
type Decision struct {
	// Into is the id of the incident that it joins. If it is the profile's own, the report starts an incident.
	Into string
	// Absorbed are the candidates that turn out to be that incident too. Their reports move to it, and their ids lead to it from then on.
	Absorbed []string
}

// A report joins an incident at leastChance, which is under a half as training has more lookalikes than news does.
// Two incidents need leastToUnite, as each new report gives them another try, and nothing parts them again.
const leastChance, leastToUnite = 0.4, 0.75

// Decide places a report's Profile among the candidates that a store found. Of incidents that unite, the one with the
// most reports keeps its id. It takes a stored incident's profile too, as when two replicas have each started
// the same incident: then its id and Into, if they differ, unite as well.
func (m *Matcher) Decide(p *Profile, candidates []*Profile) Decision {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *Profile) bool { return c.ID == p.ID })
	slices.SortFunc(candidates, func(a, b *Profile) int { return cmp.Or(b.Size-a.Size, cmp.Compare(a.ID, b.ID)) })
	joined, whole := make([]bool, len(candidates)), p
	for {
		best, surest := -1, leastChance
		if whole.Size > 1 {
			surest = leastToUnite
		}
		for i, c := range candidates {
			if joined[i] {
				continue
			}
			if chance := m.chance(whole, c); chance > surest {
				best, surest = i, chance
			}
		}
		if best < 0 {
			break
		}
		joined[best], whole = true, whole.with(candidates[best])
	}
	var ids []string
	for i, c := range candidates {
		if joined[i] {
			ids = append(ids, c.ID)
		}
	}
	if len(ids) == 0 || p.Size > candidates[slices.Index(joined, true)].Size {
		return Decision{Into: p.ID, Absorbed: ids}
	}
	return Decision{Into: ids[0], Absorbed: ids[1:]}
}
