package alert

import (
	"slices"

	"factmill/config"
	"factmill/incidents"
	"factmill/sinks/elastic"
)

// Rehearsal finds what would have fired, with every receiver up. It stores and sends nothing.
type Rehearsal struct {
	watches config.Watches
	// states has those of each incident that has fired, in the order of the watches.
	states map[string][]elastic.AlertState
}

// NewRehearsal starts with nothing told.
func NewRehearsal(watches config.Watches) *Rehearsal {
	return &Rehearsal{watches, map[string][]elastic.AlertState{}}
}

// Observe returns the alerts that a change raises.
func (r *Rehearsal) Observe(c Change) (fired []Message) {
	states := make([]elastic.AlertState, len(r.watches))
	for _, id := range append([]string{c.Incident.ID}, c.Absorbed...) {
		for at := range r.states[id] {
			absorb(&states[at], &r.states[id][at])
		}
		delete(r.states, id)
	}
	for at, w := range r.watches {
		s := &states[at]
		if advance(s, w, c); s.Pending != nil {
			fired = append(fired, messageOf(w, s, c.Incident))
			s.Told, s.Pending = highest(s.Told, &s.Pending.Toll), nil
		}
	}
	if slices.ContainsFunc(states, func(s elastic.AlertState) bool { return s.Told != nil }) {
		r.states[c.Incident.ID] = states
	}
	return fired
}

// Reports merges reports one by one, in the order of their publication, and returns the alerts along the way.
func (r *Rehearsal) Reports(matcher *incidents.Matcher, reports []incidents.Report) (fired []Message) {
	slices.SortStableFunc(reports, func(a, b incidents.Report) int { return a.Published.Compare(b.Published) })
	memory := incidents.NewMemory(matcher)
	for _, report := range reports {
		decision := memory.Add(report)
		fired = append(fired, r.Observe(Change{Incident: memory.Incident(decision.Into), Absorbed: decision.Absorbed})...)
	}
	return fired
}
