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

func TestJudgementsCountOnlyForEventsThatWereFound(t *testing.T) {
	gold := example(t, "They {shot/Attack} and {hurt/Injure} him, and will {kill/Die} or {rob/Attack} us")
	gold.Marked.Judged = true
	for i, factuality := range []document.Factuality{document.Asserted, document.Asserted, document.Future, document.Future} {
		gold.Events[i].Factuality = factuality
		gold.Predicates = append(gold.Predicates, labelled.Predicate{Words: gold.Events[i].Trigger, Happened: i < 2})
	}
	gold.Events[0].Subtype = "shooting"
	got := prediction(gold)
	got.Events = got.Events[:3]
	got.Events[0].Factuality, got.Events[1].Factuality, got.Events[2].Factuality = document.Asserted, document.Negated, document.Future
	got.Events[0].Subtype = "bombing"
	expect(t, gold, got, map[string]Counts{Factuality: {2, 3, 3}, Happened: {1, 2, 2}, Subtypes: {0, 1, 1}})
}
