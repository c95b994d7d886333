package score

import (
	"slices"

	"factmill/document"
	"factmill/models/joint"
	"factmill/models/labelled"
)

// addJudgements scores what a model says about the events and relations that it found.
func (t Tally) addJudgements(gold labelled.Example, got joint.Analysis) {
	for _, event := range got.Events {
		at := slices.IndexFunc(gold.Events, func(e labelled.Event) bool { return e.Trigger == event.Trigger && e.Type == event.Type })
		if at < 0 || event.Factuality == "" {
			continue
		}
		want := gold.Events[at]
		t.compareLabels(Factuality, string(want.Factuality), string(event.Factuality))
		t.compareLabels(Subtypes, want.Subtype, event.Subtype)
		var time Counts
		for _, a := range want.Arguments {
			if a.Role == labelled.TimeRole {
				if time.Gold = 1; gold.Entities[a.Entity].Overlaps(event.Time) {
					time.Right = 1
				}
			}
		}
		if event.Time.End > 0 {
			time.Predicted = 1
		}
		t.count(Times, "", time)
	}
	name := func(s document.Status) string {
		if s.Former {
			return "former"
		}
		return string(s.Factuality)
	}
	for _, r := range got.Relations {
		for _, want := range gold.Relations {
			if r.Factuality != "" && want.Type == r.Type && gold.Entities[want.Head].Words == got.Mentions[r.Head].Words && gold.Entities[want.Tail].Words == got.Mentions[r.Tail].Words {
				t.compareLabels(Statuses, name(want.Status), name(r.Status))
			}
		}
	}
}

// addPredicates scores the events that were found on words of which a corpus says whether they happened.
// Such a corpus takes a firm plan for a fact, so future events are left out.
func (t Tally) addPredicates(gold []labelled.Predicate, events []document.Event) {
	names := map[bool]string{true: "asserted", false: "not asserted"}
	for _, event := range events {
		at := slices.IndexFunc(gold, func(p labelled.Predicate) bool { return p.Overlaps(event.Trigger) })
		if at >= 0 && event.Factuality != "" && event.Factuality != document.Future {
			t.compareLabels(Happened, names[gold[at].Happened], names[event.Factuality == document.Asserted])
		}
	}
}

// compareLabels counts one decision. An empty label is none.
func (t Tally) compareLabels(measure, want, got string) {
	if want != "" {
		t.count(measure, want, Counts{Gold: 1})
	}
	if got != "" {
		t.count(measure, got, Counts{Predicted: 1})
	}
	if got != "" && got == want {
		t.count(measure, got, Counts{Right: 1})
	}
}
