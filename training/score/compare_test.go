package score

import (
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/training/corpus"
)

func example(t *testing.T, markup string) labelled.Example {
	t.Helper()
	examples, err := corpus.ReadMarkup(strings.NewReader(markup), "test")
	if err != nil {
		t.Fatal(err)
	}
	return examples[0]
}

// prediction presents labels as a model's output.
func prediction(e labelled.Example) (a joint.Analysis) {
	for _, entity := range e.Entities {
		a.Mentions = append(a.Mentions, document.Mention{Words: entity.Words, Type: entity.Types[0], Kind: entity.Kind})
	}
	for _, r := range e.Relations {
		a.Relations = append(a.Relations, document.Relation{Type: r.Type, Head: r.Head, Tail: r.Tail})
	}
	for _, event := range e.Events {
		found := document.Event{Trigger: event.Trigger, Type: event.Type}
		for _, argument := range event.Arguments {
			found.Arguments = append(found.Arguments, document.Argument{Role: argument.Role, Mention: argument.Entity})
		}
		a.Events = append(a.Events, found)
	}
	return a
}

func expect(t *testing.T, gold labelled.Example, got joint.Analysis, want map[string]Counts) {
	t.Helper()
	tally := newTally()
	tally.add(gold, got)
	for measure, count := range want {
		if tally.Total(measure) != count {
			t.Errorf("%s: got %+v, want %+v", measure, tally.Total(measure), count)
		}
	}
}

func TestEachKindOfErrorCosts(t *testing.T) {
	gold := example(t, "[Rebels/per 1] {shot/Attack attacker=1 target=2} and {hurt/Injure victim=2} [Bo Li/PER 2] in [Goma/GPE 3] | LocatedIn 2 3; Opposes 1 2")
	got := example(t, "[Rebels/org 1] {shot/Attack target=1,2} and {hurt/Die victim=2} [Bo Li/PER 2] in [Goma/GPE 3] | LocatedIn 3 2; Opposes 1 2")
	expect(t, gold, prediction(got), map[string]Counts{
		Entities: {2, 3, 3}, Names: {2, 2, 2}, Relations: {1, 2, 2},
		TriggerSpans: {2, 2, 2}, Triggers: {1, 2, 2}, RoleSpans: {2, 3, 3}, Roles: {1, 3, 3},
	})
}

func TestUnmarkedLabelsAreNotJudged(t *testing.T) {
	gold := example(t, "She met [Bo Li/PER 2] in [Goma/GPE 3] Town | LocatedIn 2 3")
	gold.Marked = labelled.Coverage{Names: labelled.All, Relations: labelled.All}
	got := example(t, "[She/per 1] {met/Contact} [Bo Li/PER 2] in [Goma/GPE 3] [Town/ORG] | LocatedIn 2 3; LocatedIn 1 3")
	expect(t, gold, prediction(got), map[string]Counts{Entities: {2, 3, 2}, Triggers: {}, Relations: {1, 2, 1}, MarkedRelations: {1, 1, 1}})
}

func TestAttachmentIgnoresSubtypes(t *testing.T) {
	gold := labelled.Example{Tree: []document.Arc{{Head: 1, Dep: "nsubj:pass"}, {Head: -1, Dep: "root"}, {Head: 1, Dep: "obj"}, {Head: 1, Dep: "punct"}}}
	got := joint.Analysis{Tree: []document.Arc{{Head: 1, Dep: "nsubj"}, {Head: -1, Dep: "root"}, {Head: 1, Dep: "obl"}, {Head: 2, Dep: "punct"}}}
	expect(t, gold, got, map[string]Counts{UAS: {3, 4, 4}, LAS: {2, 4, 4}})
}
