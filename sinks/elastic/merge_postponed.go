package elastic

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"factmill/sinks"
)

const (
	// mostPostponed bounds the ledger. Past it, merging waits for the follower.
	mostPostponed = 10_000
	// offeredAgain is how many a turn offers, and offerAgainAfter the wait after a refusal.
	offeredAgain    = 100
	offerAgainAfter = 2 * time.Second
)

// postponed has the changes that the follower could not take in full, so that merging need not wait. It holds only ids and times.
type postponed struct {
	Due     time.Time                  `json:"due"`
	Changes map[string]postponedChange `json:"changes"`
}

type postponedChange struct {
	Absorbed []string  `json:"absorbed,omitempty"`
	News     time.Time `json:"news,omitzero"`
}

func (p *postponed) isDue() bool { return p != nil && !p.Due.After(time.Now()) }

// takePostponed takes some changes out of the ledger, if they are due, and returns them with their incidents as they stand.
func (t *turn) takePostponed(ctx context.Context) (changes []sinks.IncidentChange, err error) {
	p := t.ledger.Postponed
	if !p.isDue() {
		return nil, nil
	}
	ids := slices.Sorted(maps.Keys(p.Changes))
	for _, id := range ids[:min(len(ids), offeredAgain)] {
		incident, err := t.incident(ctx, id)
		if err != nil {
			return nil, err
		}
		if c := p.Changes[id]; incident != nil {
			if incident.ID != id {
				c.Absorbed = append(c.Absorbed, id)
			}
			changes = append(changes, sinks.IncidentChange{ID: incident.ID, Incident: incident, Absorbed: c.Absorbed, News: c.News, Postponed: true})
		}
		delete(p.Changes, id)
	}
	if len(p.Changes) == 0 {
		t.ledger.Postponed = nil
	}
	return changes, nil
}

func (l *ledger) postpone(changes []sinks.IncidentChange) error {
	if len(changes) == 0 {
		return nil
	}
	if l.Postponed == nil {
		l.Postponed = &postponed{Changes: map[string]postponedChange{}}
	}
	l.Postponed.Due = time.Now().Add(offerAgainAfter)
	for _, c := range changes {
		held := l.Postponed.Changes[c.ID]
		for _, id := range c.Absorbed {
			held.Absorbed = appendNew(held.Absorbed, id)
		}
		held.News = later(held.News, c.News)
		l.Postponed.Changes[c.ID] = held
	}
	if len(l.Postponed.Changes) > mostPostponed {
		return fmt.Errorf("the alerts of %d incidents could not be stored, and no more can wait: `factmill check` names the cause", mostPostponed)
	}
	return nil
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
