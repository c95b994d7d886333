package incident

import (
	"slices"

	"factmill/models/scorer"
)

// The main incident is among a document's first mainReach.
const mainReach = 16

// contenders returns the groups that may be the main incident, with their features.
func (r *report) contenders() (groups []*group, candidates []scorer.Features) {
	for _, g := range r.groups {
		if g.counts() && len(groups) < mainReach {
			groups = append(groups, g)
		}
	}
	for rank, g := range groups {
		f := r.groupFeatures(g)
		larger := 0
		for _, rival := range groups {
			if len(rival.mentions) > len(g.mentions) {
				larger++
			}
			if rival != g && rival.mentions[0].in.part != "body" {
				f.Add("rival", g.lead.label, rival.lead.label)
				f.Add("rival opens", g.mentions[0].in.part, rival.mentions[0].in.part, string(familyOf(rival.lead.Type)))
			}
		}
		f.Add("rank", bucket(rank))
		f.Add("rank in its family", yes(slices.ContainsFunc(groups[:rank], func(rival *group) bool { return rival.harmful == g.harmful })), yes(g.harmful))
		f.Add("larger", bucket(larger))
		f.Add("length", bucket(len(r.sentences)), bucket(len(g.mentions)))
		for _, m := range r.mentions[:min(len(r.mentions), 4)] {
			f.AddIf(!m.counts() && m.in.part != "body", "opens with", string(m.Factuality), m.in.part, yes(m.Type == g.lead.Type))
		}
		// A headline often words its event in a way that is no trigger.
		f.Add("a trigger's stem opens", yes(slices.ContainsFunc(g.sample(6), func(m *mention) bool { return slices.Contains(r.opening, stem(m.word)) })), g.mentions[0].in.part)
		for _, word := range r.opening[:min(len(r.opening), 8)] {
			f.AddValue(0.4, "opening word", word, g.lead.label)
		}
		candidates = append(candidates, f)
	}
	return groups, candidates
}

// groupFeatures tell whether a group is real, and whether it is the news.
func (r *report) groupFeatures(g *group) scorer.Features {
	f := make(scorer.Features, 0, 48)
	first, label := g.mentions[0], g.lead.label
	var surest float64
	var words, parts []string
	arguments, overlap, counted := 0, 0, false
	for _, m := range g.sample(6) {
		surest, arguments, counted = max(surest, m.Confidence), max(arguments, len(m.Arguments)), counted || m.counted != nil
		if m.in.part == "body" {
			overlap = max(overlap, shared(m.in.content, r.opening))
		} else if part := m.in.part + yes(m.in.head(m.at) == none); !slices.Contains(parts, part) {
			parts = append(parts, part)
			f.Add("in", part)
			f.Add("in", m.in.part, label)
		}
		if !slices.Contains(words, m.word) {
			words = append(words, m.word)
			f.Add("trigger", m.word)
		}
	}
	s := first.in
	f.Add("type", label)
	f.Add("family", string(familyOf(g.lead.Type)), yes(counted))
	f.Add("size", bucket(len(g.mentions)))
	f.Add("size", bucket(len(g.mentions)), string(familyOf(g.lead.Type)))
	f.Add("starts", bucket(s.index), s.part)
	f.Add("confidence", fifth(surest))
	f.AddValue(2*surest-1, "confidence")
	f.Add("arguments", bucket(arguments))
	f.Add("overlap", bucket(overlap))
	f.Add("age", r.age(g.date))
	f.Add("first", s.token(first.at).Tag, s.word(s.child(first.at, "det", "aux", "aux:pass")))
	f.Add("first dep", s.dep(first.at), s.word(s.child(first.at, "case", "mark")))
	f.Add("governor", s.form(s.head(first.at)))
	return f
}

// types returns what a group's type may be. Deaths with no cause among the mentions may yet have one in the words.
func (g *group) types() (types []string, candidates []scorer.Features) {
	mentions := g.sample(6)
	types = []string{g.lead.Type}
	for _, m := range mentions {
		if (familyOf(m.Type) != consequence || familyOf(g.lead.Type) == consequence) && !slices.Contains(types, m.Type) {
			types = append(types, m.Type)
		}
	}
	caused := familyOf(g.lead.Type) != consequence
	if !caused {
		types = append(types, "Attack", "Disaster")
	}
	if len(types) == 1 || g.lead.label == unseenType {
		return []string{g.lead.Type}, nil
	}
	for _, name := range types {
		var f scorer.Features
		votes := 0.0
		var seen []string
		for _, m := range mentions {
			if m.Type == name {
				votes += m.Confidence
			}
			f.AddValue(0.5, "trigger", name, m.word)
			for _, participant := range m.fillers {
				f.AddValue(0.5, "role", name, m.label, participant.role)
			}
			for _, word := range m.in.content {
				if !caused && len(seen) < 40 && !slices.Contains(seen, word) {
					seen = append(seen, word)
					f.AddValue(0.5, "word", name, word)
				}
			}
		}
		f.Add("type", name, g.lead.label)
		f.Add("votes", fifth(votes/float64(len(mentions))))
		candidates = append(candidates, f)
	}
	return types, candidates
}

// subtype is the one that the mentions of a type give most.
func (g *group) subtype(eventType string) (best string) {
	votes := map[string]float64{}
	for _, m := range g.mentions {
		if m.Type == eventType && m.Subtype != "" {
			if votes[m.Subtype] += m.Confidence; best == "" || votes[m.Subtype] > votes[best] {
				best = m.Subtype
			}
		}
	}
	return best
}
