package train

import (
	"slices"

	"factmill/document"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/weights"
	"factmill/training/score"
)

// A file marks one of the parent's labels throughout if it has markedShare of what the parent finds, and leastMarks of them.
const (
	markedShare = 0.8
	leastMarks  = 5
)

// complete prepares a file for a run that adds labels. Its format may say that all is marked, but people mark only
// what they came to teach. So the parent's finds fill in the labels that the file does not mark throughout, and a
// new label that only other files have is left unknown. Labels that a file lists as marked are taken at its word.
func complete(examples []labelled.Example, raw []joint.Analysis, parent weights.Manifest, wider document.Schema) []labelled.Example {
	tally := score.Count(examples, raw, parent.Confidence)
	leftOut := func(measure, label string) bool {
		counts := tally.Of(measure, label)
		if names := tally.Of(score.Names, label); measure == score.Entities { // which here means the other mentions
			counts.Right, counts.Predicted = counts.Right-names.Right, counts.Predicted-names.Predicted
		}
		return counts.Right < leastMarks || float64(counts.Right) < markedShare*float64(counts.Predicted)
	}
	own := labelled.Widen(parent.Schema, examples)
	if !slices.ContainsFunc(examples, func(e labelled.Example) bool { return len(e.Entities)+len(e.Events) > 0 }) {
		own = wider // a file with no marks at all can only hold counterexamples
	}
	listed := labelled.CoverageOf(own)
	hasRelations := slices.ContainsFunc(examples, func(e labelled.Example) bool { return len(e.Relations) > 0 })
	completed := make([]labelled.Example, len(examples))
	for i, example := range examples {
		f := filler{example.Clone(), raw[i].Confident(parent.Confidence).Example(example.Words), leftOut}
		if !hasRelations && isAll(f.Marked.Relations) {
			f.Marked.Relations = nil // rehearsal keeps them better than the parent's guesses on a few sentences do
		}
		mentions := f.addMentions()
		f.addRelations(mentions)
		f.addEvents(mentions)
		spellOut := func(marked *labelled.Labels, labels labelled.Labels) {
			if isAll(*marked) {
				*marked = labels
			}
		}
		spellOut(&f.Marked.Names, listed.Names)
		spellOut(&f.Marked.Others, listed.Others)
		spellOut(&f.Marked.Relations, listed.Relations)
		spellOut(&f.Marked.Events, listed.Events)
		spellOut(&f.Marked.Roles, listed.Roles)
		completed[i] = f.Example
	}
	return completed
}

func isAll(marked labelled.Labels) bool { return marked.Has(labelled.All[0]) }

// filler adds what the parent found to an example, where the example's own labels leave room.
type filler struct {
	labelled.Example
	found   labelled.Example
	leftOut func(measure, label string) bool
}

// addMentions returns the index that each found mention has in the example, or -1.
func (f *filler) addMentions() (indices []int) {
	for _, mention := range f.found.Entities {
		measure, marked := score.Entities, f.Marked.Others
		if mention.Kind == document.Name {
			measure, marked = score.Names, f.Marked.Names
		}
		index := slices.IndexFunc(f.Entities, func(e labelled.Entity) bool { return e.Overlaps(mention.Words) })
		if index < 0 && isAll(marked) && f.leftOut(measure, mention.Types[0]) {
			index, f.Entities = len(f.Entities), append(f.Entities, mention)
		}
		indices = append(indices, index)
	}
	return indices
}

func (f *filler) addRelations(mentions []int) {
	for _, relation := range f.found.Relations {
		head, tail := mentions[relation.Head], mentions[relation.Tail]
		taken := slices.ContainsFunc(f.Relations, func(r labelled.Relation) bool {
			return r.Head == head && r.Tail == tail || r.Head == tail && r.Tail == head
		})
		if min(head, tail) >= 0 && head != tail && !taken && isAll(f.Marked.Relations) && f.leftOut(score.Relations, relation.Type) {
			relation.Head, relation.Tail = head, tail
			f.Relations = append(f.Relations, relation)
		}
	}
}

func (f *filler) addEvents(mentions []int) {
	for _, found := range f.found.Events {
		index := slices.IndexFunc(f.Events, func(e labelled.Event) bool { return e.Trigger.Overlaps(found.Trigger) })
		added := index < 0 && isAll(f.Marked.Events) && f.leftOut(score.Triggers, found.Type)
		if added {
			index, f.Events = len(f.Events), append(f.Events, found)
			f.Events[index].Arguments = nil
		}
		if index < 0 || f.Events[index].Type != found.Type {
			continue
		}
		event := &f.Events[index]
		for _, argument := range found.Arguments {
			argument.Entity = mentions[argument.Entity]
			taken := slices.ContainsFunc(event.Arguments, func(a labelled.Argument) bool { return a.Entity == argument.Entity })
			// A judged sentence gives its own events their times.
			open := isAll(f.Marked.Roles) && f.leftOut(score.Roles, argument.Role) && argument.Role != labelled.TimeRole
			if argument.Entity >= 0 && !taken && (added || open) {
				event.Arguments = append(event.Arguments, argument)
			}
		}
	}
}
