package train

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/training/score"
)

// What becomes of the labels of the model that a run starts from, its parent.
const (
	// AutoLabels adds, unless the files have other names for manyRenamed of the parent's labels.
	AutoLabels    = "auto"
	AddLabels     = "add"
	ReplaceLabels = "replace"
)

// LabelChoices lists them.
var LabelChoices = []string{AutoLabels, AddLabels, ReplaceLabels}

const (
	manyRenamed = 5
	// hostShare of a new label's facts must have one label of the parent's, for that to be its host.
	hostShare = 0.1
)

// meetParent compares the files with what the parent finds in them. It returns the examples to
// learn from, and a rehearsal unless the files' labels are to replace the parent's.
func (j Joint) meetParent(ctx context.Context) (data map[string][]labelled.Example, r *rehearsal, err error) {
	alone := withoutJudgements(j.Data)
	if j.Labels == ReplaceLabels {
		return alone, nil, nil
	}
	parent, err := joint.Load(j.From, j.EncoderDir, j.Device)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if r == nil || err != nil {
			parent.Close()
		}
	}()
	old := parent.Manifest.Schema
	if data = maps.Clone(j.Data); !old.Judges {
		data = maps.Clone(alone)
	}
	wider := labelled.Widen(old, allOf(data))
	added := addedLabels(old, wider)
	if len(added) == 0 {
		r, err = newRehearsal(parent, nil)
		return data, r, err
	}

	taken := takings{}
	for name, examples := range data {
		raw, err := score.Predict(ctx, parent, examples)
		if err != nil {
			return nil, nil, err
		}
		for i, example := range examples {
			taken.count(example, raw[i].Confident(parent.Manifest.Confidence))
		}
		data[name] = complete(examples, raw, parent.Manifest, wider)
	}
	hosts, renamed := taken.hosts(old)
	if j.Labels != AddLabels && len(renamed) >= manyRenamed {
		fmt.Fprintf(j.Progress, "the files have a schema of their own: model %s has other names for %s; to keep its labels too, use --schema add\n",
			parent.Manifest.Version, strings.Join(renamed, ", "))
		return alone, nil, nil
	}
	fmt.Fprintf(j.Progress, "adding to the labels of model %s: %s\n", parent.Manifest.Version, strings.Join(added, ", "))
	r, err = newRehearsal(parent, hosts)
	return data, r, err
}

// withoutJudgements is the data for a model that has no heads for them. It would take a time for a role.
func withoutJudgements(data map[string][]labelled.Example) map[string][]labelled.Example {
	plain := map[string][]labelled.Example{}
	for name, examples := range data {
		plain[name] = slices.Clone(examples)
		for i, example := range examples {
			if example.Marked.Judged {
				example = example.Clone()
				for k, event := range example.Events {
					example.Events[k].Arguments = slices.DeleteFunc(event.Arguments, func(a labelled.Argument) bool { return a.Role == labelled.TimeRole })
				}
				plain[name][i] = example
			}
		}
	}
	return plain
}

// addedLabels describes what a wider schema adds, so that a misspelt label shows.
func addedLabels(old, wider document.Schema) (added []string) {
	describe := func(what string, labels []string, known int) {
		for _, label := range labels[known:] {
			added = append(added, what+" "+label)
		}
	}
	describe("entity type", wider.Entities, len(old.Entities))
	describe("relation", wider.Relations, len(old.Relations))
	describe("event", wider.EventNames(), len(old.Events))
	for i, event := range wider.Events {
		var known document.EventType
		if i < len(old.Events) {
			known = old.Events[i]
		}
		describe(event.Name+" role", event.Roles, len(known.Roles))
		describe(event.Name+" subtype", event.Subtypes, len(known.Subtypes))
	}
	return added
}

// takings counts, for each label of the files, what the parent calls the same facts. "" stands for nothing.
type takings map[string]map[string]int

func (t takings) count(example labelled.Example, found da4jie.Facts) {
	theirs := factsOf(found.Example(example.Words))
	for place, label := range factsOf(example) {
		if t[label] == nil {
			t[label] = map[string]int{}
		}
		t[label][theirs[place]]++
	}
}

// hosts also lists the new types, roles aside, that are mostly given to what the parent finds already.
func (t takings) hosts(old document.Schema) (hosts da4jie.Hosts, renamed []string) {
	hosts = da4jie.Hosts{}
	known := slices.Concat(old.Entities, old.Relations, old.EventNames())
	for _, label := range slices.Sorted(maps.Keys(t)) {
		total, asType := 0, 0
		for theirs, count := range t[label] {
			if total += count; slices.Contains(known, theirs) {
				asType += count
			}
		}
		for _, theirs := range slices.Sorted(maps.Keys(t[label])) {
			if theirs != "" && theirs != label && float64(t[label][theirs]) >= hostShare*float64(total) {
				hosts[label] = append(hosts[label], theirs)
			}
		}
		if !slices.Contains(known, label) && 2*asType > total {
			renamed = append(renamed, label)
		}
	}
	return hosts, renamed
}

// place tells a fact by its task and the last words of its spans, on which schemas agree more than on the first.
type place struct {
	task          string
	first, second int
}

func factsOf(e labelled.Example) map[place]string {
	labels := map[place]string{}
	for _, entity := range e.Entities {
		if len(entity.Types) == 1 {
			labels[place{"entity", entity.End, 0}] = entity.Types[0]
		}
	}
	for _, relation := range e.Relations {
		labels[place{"relation", e.Entities[relation.Head].End, e.Entities[relation.Tail].End}] = relation.Type
	}
	for _, event := range e.Events {
		labels[place{"event", event.Trigger.End, 0}] = event.Type
		for _, argument := range event.Arguments {
			labels[place{"role", event.Trigger.End, e.Entities[argument.Entity].End}] = argument.Role
		}
	}
	return labels
}
