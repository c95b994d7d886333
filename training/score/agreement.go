package score

import (
	"factmill/document"
	"factmill/models/joint"
	"factmill/models/labelled"
)

// Agreement scores one labelling of some sentences against another, as if it were a model's.
func Agreement(first, second []labelled.Example) Tally {
	tally := newTally()
	for i := range first {
		tally.add(first[i], prediction(second[i]))
	}
	return tally
}

// prediction presents labels as a model's output.
func prediction(e labelled.Example) (a joint.Analysis) {
	for _, entity := range e.Entities {
		a.Mentions = append(a.Mentions, document.Mention{Words: entity.Words, Type: entity.Types[0], Kind: entity.Kind})
	}
	for _, r := range e.Relations {
		a.Relations = append(a.Relations, document.Relation{Type: r.Type, Head: r.Head, Tail: r.Tail, Status: r.Status})
	}
	for _, event := range e.Events {
		found := document.Event{Trigger: event.Trigger, Type: event.Type, Subtype: event.Subtype, Factuality: event.Factuality}
		for _, argument := range event.Arguments {
			if argument.Role == labelled.TimeRole {
				found.Time = e.Entities[argument.Entity].Words
			} else {
				found.Arguments = append(found.Arguments, document.Argument{Role: argument.Role, Mention: argument.Entity})
			}
		}
		a.Events = append(a.Events, found)
	}
	return a
}
