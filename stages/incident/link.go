package incident

import (
	"slices"
	"strings"

	"factmill/models/scorer"
)

// A sentence's mentions may join the groups of the latest linkReach mentions, or one of the
// document's first openingGroups, where its news is. Of those, maxLinks are weighed.
const (
	linkReach     = 60
	openingGroups = 8
	maxLinks      = 8
)

// linker returns the index of the group that a part joins, or none.
type linker func(d decision, part *group, groups []*group, candidates []scorer.Features) int

// link groups the mentions. Those of a sentence are grouped first, so that "the blast killed two"
// brings all its evidence to the question of whether it was reported before.
func (r *report) link(join linker) {
	r.groups = nil
	before := 0
	for _, s := range r.sentences {
		for _, part := range s.parts(join) {
			groups := r.joinable(part, r.mentions[max(before-linkReach, 0):before])
			candidates := make([]scorer.Features, len(groups))
			for rank := range groups {
				candidates[rank] = r.linkFeatures(part, groups, rank)
			}
			if best := join(sameIncident, part, groups, candidates); best != none {
				groups[best].add(part.mentions...)
			} else {
				r.groups = append(r.groups, part)
			}
		}
		before += len(s.mentions)
	}
}

// parts groups the mentions of one sentence.
func (s *sentence) parts(join linker) (parts []*group) {
	for _, m := range s.mentions {
		part := newGroup(m)
		var groups []*group
		var candidates []scorer.Features
		for _, g := range slices.Backward(parts[max(len(parts)-maxLinks, 0):]) {
			if part.mayJoin(g) {
				groups, candidates = append(groups, g), append(candidates, m.clauseFeatures(g, len(groups)))
			}
		}
		if best := join(sameInSentence, part, groups, candidates); best != none {
			groups[best].add(m)
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

func (r *report) joinable(part *group, latest []*mention) (groups []*group) {
	offer := func(g *group, most int) {
		if len(groups) < most && g.mentions[0].in != part.lead.in && part.mayJoin(g) && !slices.Contains(groups, g) {
			groups = append(groups, g)
		}
	}
	for _, m := range slices.Backward(latest) {
		offer(m.group, maxLinks-2)
	}
	for _, g := range r.groups[:min(len(r.groups), openingGroups)] {
		offer(g, maxLinks)
	}
	return groups
}

func (g *group) mayJoin(other *group) bool {
	a, b := g.lead, other.lead
	switch mine, theirs := familyOf(a.Type), familyOf(b.Type); {
	case a.Factuality != b.Factuality || a.in.Quoted != b.in.Quoted:
		return false
	case areYearsApart(g.date, other.date) && mine != consequence && theirs != consequence:
		return false
	case a.in != b.in && a.isAnother() && other.last().in.part != "title" && !b.isAnother():
		return false
	case a.Type == b.Type, mine != ordinary && theirs != ordinary:
		return true
	default: // a user's own type may cause deaths too
		return mine == consequence && b.label == unseenType || theirs == consequence && a.label == unseenType
	}
}

// areYearsApart spares the turn of a year, where days of two years can be close.
func areYearsApart(a, b string) bool {
	atTurn := func(date string) bool {
		return strings.HasPrefix(date[4:], "-12") || strings.HasPrefix(date[4:], "-01")
	}
	return agreement(a, b) == "other year" && (!atTurn(a) || !atTurn(b))
}

// isAnother is true of "another strike" and "a separate attack".
func (m *mention) isAnother() bool {
	return familyOf(m.Type) != consequence && slices.ContainsFunc(m.in.children[m.at], func(child int) bool {
		return child < m.at && (m.in.words[child] == "another" || m.in.words[child] == "separate" && m.in.token(m.at).Tag == "NN")
	})
}

// join takes the likeliest group, if joining any is clearly likelier than not: a wrong join loses an incident and mixes two tolls.
// A headline is the exception, since the text goes on to tell what it told.
func (f *Finder) join(d decision, _ *group, groups []*group, candidates []scorer.Features) int {
	chances := f.models[d].Probabilities(candidates)
	best := choose(chances, func(int) bool { return true }, 0.5)
	if best != none && d == sameIncident && groups[best].last().in.part == "title" {
		return best
	}
	return choose(chances, func(int) bool { return true }, 2)
}
