package resolve

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/spelling"
)

// An event is compared with so many of the latest reports of its type.
const reportReach = 24

// novelties mark an event or a participant as a further one.
var novelties = setOf("another second third other separate separately again earlier previous previously similar new further more later")

// report is one real event, with every mention of it.
type report struct {
	mentions []*document.Event
	// fullest is the mention that is counted. It takes the others' date unless
	// it is timed, that is, its own sentence tells a time.
	timed    bool
	fullest  *document.Event
	detail   int
	date     string
	fillers  map[string][]filler
	triggers set
}

// filler is a participant: a name, else a head word with its number.
type filler struct{ name, head, number string }

// markRepeats groups the mentions of one event. The fullest stands for them all,
// so that a count of the others loses no name that a headline left out.
func markRepeats(sentences []*sentence) {
	type kind struct {
		label      string
		factuality document.Factuality
		quoted     bool
	}
	byKind := map[kind][]*report{}
	for _, s := range sentences {
		for i := range s.Events {
			event := &s.Events[i]
			key, next := kind{event.Type, event.Factuality, s.Quoted}, s.newReport(event)
			earlier := byKind[key]
			if same := s.sameReport(next, earlier[max(len(earlier)-reportReach, 0):]); same != nil {
				same.add(next)
			} else {
				byKind[key] = append(earlier, next)
			}
		}
	}
	for _, reports := range byKind {
		for _, r := range reports {
			for _, event := range r.mentions {
				event.Repeat = event != r.fullest
			}
			if !r.timed {
				r.fullest.Date = r.date
			}
		}
	}
}

func (s *sentence) newReport(event *document.Event) *report {
	r := &report{
		mentions: []*document.Event{event}, fullest: event, timed: s.timed, date: event.Date,
		fillers: map[string][]filler{}, triggers: set{s.word(event.Trigger.End - 1): true},
	}
	if event.Date != "" {
		r.detail++
	}
	for _, argument := range event.Arguments[:min(len(event.Arguments), reportReach)] {
		f := s.filler(argument.Mention)
		r.fillers[argument.Role] = append(r.fillers[argument.Role], f)
		r.detail++
		if f.name != "" {
			r.detail += 2
		}
	}
	return r
}

func (s *sentence) filler(m int) filler {
	mention, top := s.Mentions[m], s.topOf(m)
	if mention.Canonical != "" {
		return filler{name: mention.Canonical}
	}
	head := s.words[top]
	if words := strings.Fields(spelling.Key(mention.Phrase)); mention.Kind == document.Pronoun && len(words) > 0 {
		head = last(words)
	} else if mention.Kind == document.Pronoun {
		head = ""
	}
	return filler{head: head, number: s.word(s.child(top, "nummod"))}
}

// sameReport returns the earlier report that an event repeats. It takes a shared
// participant, or words such as "the attack" that point back, and no conflict.
func (s *sentence) sameReport(next *report, earlier []*report) *report {
	event := next.fullest
	trigger := s.top(event.Trigger)
	isNew := func(i int) bool { return s.has(i, novelties, "det", "amod", "advmod") }
	if isNew(trigger) || slices.ContainsFunc(event.Arguments, func(a document.Argument) bool { return isNew(s.topOf(a.Mention)) }) {
		return nil
	}
	pointsBack := !s.isPredicate(trigger) && s.isDefinite(trigger)
	var pointedAt *report
	for _, r := range slices.Backward(earlier) {
		shared, agrees := r.compare(next)
		if agrees && shared {
			return r
		}
		if agrees && pointsBack && !r.lacksNamesOf(next) && (pointedAt == nil || r.triggers[s.words[trigger]]) {
			pointedAt = r
		}
	}
	return pointedAt
}

// compare reports whether two reports have a participant in common, and whether they can be one event.
func (r *report) compare(next *report) (shared, agrees bool) {
	if !strings.HasPrefix(r.date, next.date) && !strings.HasPrefix(next.date, r.date) {
		return false, false
	}
	doubt := false
	for role, fillers := range next.fillers {
		known := r.fillers[role]
		switch {
		case len(known) == 0:
		case coveredBy(fillers, known) || coveredBy(known, fillers):
			shared = shared || !strings.EqualFold(role, "place") || len(next.fillers) == 1 || len(r.fillers) == 1
		case hasName(fillers) == hasName(known):
			return false, false
		case !strings.EqualFold(role, "place"):
			doubt = true // "a banker" may or may not be Ana Silva
		}
	}
	if doubt {
		// Only a place in common tells that "police" did not arrest two people.
		shared = shared && hasName(next.fillers["place"]) && coveredBy(next.fillers["place"], r.fillers["place"])
	}
	return shared, true
}

func (r *report) lacksNamesOf(next *report) bool {
	for role, fillers := range next.fillers {
		if hasName(fillers) && !coveredBy(fillers, r.fillers[role]) && next.detail <= r.detail {
			return true
		}
	}
	return false
}

func hasName(fillers []filler) bool {
	return slices.ContainsFunc(fillers, func(f filler) bool { return f.name != "" })
}

func coveredBy(fillers, known []filler) bool {
	return !slices.ContainsFunc(fillers, func(f filler) bool { return !slices.ContainsFunc(known, f.matches) })
}

func (f filler) matches(other filler) bool {
	return f.name == other.name && f.head == other.head && f.name+f.head != "" &&
		(f.number == other.number || f.number == "" || other.number == "")
}

func (r *report) add(next *report) {
	r.mentions = append(r.mentions, next.fullest)
	if next.detail > r.detail {
		r.fullest, r.timed, r.detail = next.fullest, next.timed, next.detail
	}
	if len(next.date) > len(r.date) {
		r.date = next.date
	}
	for role, fillers := range next.fillers {
		if known := r.fillers[role]; len(fillers) > len(known) || hasName(fillers) && !hasName(known) {
			r.fillers[role] = fillers
		}
	}
	for trigger := range next.triggers {
		r.triggers[trigger] = true
	}
}
