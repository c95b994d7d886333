package incident

import (
	"slices"
	"strings"
)

// group is the mentions of one happening, in order.
type group struct {
	mentions []*mention
	// lead is its first mention that is no consequence, or else its first.
	lead *mention
	// harmful is set if it may have a toll.
	harmful bool
	// date is the first that a mention has.
	date string
	main bool
	// draft is set once the group is taken to be an incident.
	draft *draft
}

func newGroup(m *mention) *group {
	g := &group{lead: m}
	g.add(m)
	return g
}

func (g *group) add(mentions ...*mention) {
	for _, m := range mentions {
		g.mentions, m.group = append(g.mentions, m), g
		if familyOf(g.lead.Type) == consequence && familyOf(m.Type) != consequence {
			g.lead = m
		}
		g.harmful = g.harmful || familyOf(m.Type) != ordinary
		if g.date == "" {
			g.date = m.date()
		}
	}
}

// bounds put an event before or after a time, not at it.
var bounds = setOf("since until till before after by from between than to through")

// date is the event's, or else one that is close by in the tree: that of "struck" in "an earthquake struck on Monday".
func (m *mention) date() string {
	s := m.in
	for _, d := range s.dates {
		if at := s.top(d.Words); m.Date == "" && d.reading == "" && s.nearest[at] == m && !bounds[s.word(d.First-1)] && s.child(s.head(at), "ccomp") == none {
			if _, steps := s.path(at, m.at); steps <= 2 {
				return d.text
			}
		}
	}
	return m.Date
}

func (g *group) last() *mention { return g.mentions[len(g.mentions)-1] }

// sample returns at most 2n mentions: the first and the latest.
func (g *group) sample(n int) []*mention {
	if len(g.mentions) <= 2*n {
		return g.mentions
	}
	return slices.Concat(g.mentions[:n], g.mentions[len(g.mentions)-n:])
}

// surest is the highest confidence among its mentions.
func (g *group) surest() (confidence float64) {
	for _, m := range g.mentions {
		confidence = max(confidence, m.Confidence)
	}
	return confidence
}

// counts reports whether the group can be an incident.
func (g *group) counts() bool { return g.lead.counts() }

// standing is what a feature knows of the group's place in the document.
func (g *group) standing() string {
	if g.main {
		return "main"
	}
	return "side"
}

// agreement compares two dates, either of which may be missing or less exact.
func agreement(a, b string) string {
	switch {
	case a == "" && b == "":
		return "neither"
	case a == "":
		return "second only"
	case b == "":
		return "first only"
	case strings.HasPrefix(a, b) || strings.HasPrefix(b, a):
		return "agree"
	case a[:4] != b[:4]:
		return "other year"
	}
	return "differ"
}

// markRepeats leaves one mention of each type to be counted. It is the fullest, so
// that a count loses no name that a headline left out.
func (g *group) markRepeats() {
	fullest := map[string]*mention{}
	for _, m := range g.mentions {
		if best := fullest[m.Type]; best == nil || m.detail() > best.detail() {
			fullest[m.Type] = m
		}
	}
	for _, m := range g.mentions {
		m.Repeat = m != fullest[m.Type]
	}
}

func (m *mention) detail() int {
	detail := len(m.Arguments)
	if m.Date != "" {
		detail++
	}
	for _, f := range m.fillers {
		if f.named {
			detail += 2
		}
	}
	return detail
}
