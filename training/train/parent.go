package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"factmill/document"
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

const manyRenamed = 5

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
	added, misspelt := addedLabels(old, wider)
	taken := takings{}
	for name, examples := range data {
		if len(added) == 0 && !slices.ContainsFunc(examples, hasBareSpans) {
			continue
		}
		raw, err := score.Predict(ctx, parent, examples)
		if err != nil {
			return nil, nil, err
		}
		data[name] = make([]labelled.Example, len(examples))
		for i, example := range examples {
			found := raw[i].Confident(parent.Manifest.Confidence)
			data[name][i] = narrowBareSpans(example, raw[i].Tree, found.Mentions)
			taken.count(data[name][i], found)
		}
		if len(added) > 0 {
			data[name] = complete(data[name], raw, parent.Manifest, wider)
		}
	}
	hosts, renamed := taken.hosts(old)
	if j.Labels != AddLabels && len(renamed) >= manyRenamed {
		fmt.Fprintf(j.Progress, "the files have a schema of their own: model %s has other names for %s; to keep its labels too, use --schema add\n",
			parent.Manifest.Version, strings.Join(renamed, ", "))
		return alone, nil, nil
	}
	if misspelt != nil {
		return nil, nil, fmt.Errorf("%w\nspell each label one way, or use --schema replace for the files' labels alone", misspelt)
	}
	if len(added) > 0 {
		fmt.Fprintf(j.Progress, "adding to the labels of model %s: %s\n", parent.Manifest.Version, strings.Join(added, ", "))
	}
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

// addedLabels describes what a wider schema adds, so that a misspelt label shows. One that differs
// from another only in letter case is surely that, and would split what the model finds between the two.
func addedLabels(old, wider document.Schema) (added []string, misspelt error) {
	describe := func(what string, labels []string, known int) {
		for _, label := range labels[known:] {
			added = append(added, what+" "+label)
			if first := labels[slices.IndexFunc(labels, func(other string) bool { return strings.EqualFold(other, label) })]; first != label {
				misspelt = errors.Join(misspelt, fmt.Errorf("%s %q differs from %q only in letter case", what, label, first))
			}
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
	return added, misspelt
}
