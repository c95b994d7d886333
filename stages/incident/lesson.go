package incident

import (
	"slices"

	"factmill/document"
)

// Lesson is a resolved document, as the models annotated it, and the truth about it.
type Lesson struct {
	Document *document.Document
	Events   []TrueEvent
	// Record, if set, stands for Events: it is a database's entry on the main incident. It may
	// tell what the text does not, and its toll is 0 where the text has none.
	Record *Truth
}

// TrueEvent is a labelled trigger.
type TrueEvent struct {
	Trigger  document.Span
	Type     string
	Asserted bool
	// Count is how many people it counts, if it does. They are among Victims, if the sentence has words for them.
	Count   *document.Toll
	Victims []document.Span
	// Incident is nil for an event that is part of none.
	Incident *Truth
}

// Truth is a labelled incident. A value that the text does not give is empty.
type Truth struct {
	Main                bool
	Type, Date, Country string
	// Places are the right names for its town, or else for its region or country.
	Places          []string
	Killed, Injured *document.Toll
	// Sketchy is set where the country is not labelled, nor perhaps the place, and Time stands for Date.
	Sketchy bool
	Time    document.Span
}

func overlap(a, b document.Span) bool { return a.Start < b.End && b.Start < a.End }

// eventOf returns the labelled event that a mention is, or nil if the model made it up.
func (l Lesson) eventOf(m *mention) *TrueEvent {
	trigger := m.in.SpanOf(m.Trigger)
	if i := slices.IndexFunc(l.Events, func(e TrueEvent) bool { return overlap(e.Trigger, trigger) }); i >= 0 {
		return &l.Events[i]
	}
	return nil
}

func (l Lesson) incidentOf(m *mention) *Truth {
	if e := l.eventOf(m); e != nil && (e.Type == m.Type || familyOf(e.Type) != ordinary && familyOf(m.Type) != ordinary) {
		return e.Incident
	}
	return nil
}

// truthOf returns the incident that most of a group's mentions are of, and how many are.
func (l Lesson) truthOf(g *group) (best *Truth, mentions int) {
	votes := map[*Truth]int{}
	for _, m := range g.mentions {
		if truth := l.incidentOf(m); truth != nil {
			if votes[truth]++; votes[truth] > mentions {
				best, mentions = truth, votes[truth]
			}
		}
	}
	return best, mentions
}

// match pairs each labelled incident with the group that has most of its mentions.
func (l Lesson) match(r *report) map[*group]*Truth {
	holder, most := map[*Truth]*group{}, map[*Truth]int{}
	for _, g := range r.groups {
		if truth, mentions := l.truthOf(g); g.counts() && mentions > most[truth] {
			holder[truth], most[truth] = g, mentions
		}
	}
	matched := map[*group]*Truth{}
	for truth, g := range holder {
		matched[g] = truth
	}
	return matched
}

var fatesOfEvents = map[string]fate{"Die": killed, "Injure": injured, "Attack": hit}

// fateOf returns the labelled fate of some people, in a list that is empty if they have none.
// Those who are "shot and killed" have two, and the graver counts.
func (l Lesson) fateOf(p *people) []int {
	s, best := p.in, fates
	noun, number := s.Tokens[p.at].Span, s.SpanOf(p.Words)
	whole := s.token(s.wholeOf(p.at)).Span
	for _, e := range l.Events {
		outcome, harms := fatesOfEvents[e.Type]
		if !harms || !overlap(e.Trigger, s.Span) || !e.Asserted && (p.Count > 0 || outcome == hit) {
			continue
		}
		sameCount := e.Count != nil && e.Count.Count == p.Count
		victim := slices.ContainsFunc(e.Victims, func(v document.Span) bool { return overlap(v, noun) || overlap(v, number) || overlap(v, whole) })
		switch {
		case p.kind == "implied":
			victim = sameCount && overlap(e.Trigger, noun)
		case p.kind == "number" && sameCount && (p.Count != 1 || len(e.Victims) == 0):
			victim = true
		case p.Count == 0 && overlap(e.Trigger, noun):
			victim = true
		case outcome == hit && e.Count == nil:
			victim = false
		}
		if victim {
			best = min(best, outcome)
		}
	}
	if best == fates {
		return nil
	}
	return []int{int(best)}
}
