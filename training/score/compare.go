package score

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/joint"
	"factmill/models/labelled"
)

// add counts one sentence by OneIE's criteria: spans must match exactly, a relation
// needs both spans in order, and a role its event's type and the entity's span.
// Labels that the corpus does not mark throughout count on neither side.
func (t Tally) add(gold labelled.Example, got joint.Analysis) {
	t.addTree(gold.Tree, got.Tree)
	t.addEntities(gold, got.Mentions)
	t.addRelations(gold, got)
	t.addEvents(gold, got)
	t.addPredicates(gold.Predicates, got.Events)
	if gold.Marked.Judged {
		t.addJudgements(gold, got)
	}
}

// fact is a labelled span or pair of spans. Two match if they are equal but for confidence.
type fact struct {
	confidence    float64
	label         string
	event         string
	first, second document.Words
}

// match counts one sentence's facts. Each gold fact matches one prediction at most.
func (t Tally) match(measure string, gold, predicted []fact) {
	unmatched := map[fact]int{}
	for _, want := range gold {
		unmatched[want]++
		t.count(measure, want.label, Counts{Gold: 1})
	}
	for _, got := range predicted {
		confidence := got.confidence
		got.confidence = 0
		t.count(measure, got.label, Counts{Right: min(unmatched[got], 1), Predicted: 1})
		t.outcomes[measure] = append(t.outcomes[measure], outcome{confidence, unmatched[got] > 0})
		unmatched[got] = max(0, unmatched[got]-1)
	}
}

// matchBoth counts identification, which ignores the label, and classification.
func (t Tally) matchBoth(identification, classification string, gold, predicted []fact) {
	t.match(classification, gold, predicted)
	for _, facts := range [][]fact{gold, predicted} {
		for i := range facts {
			facts[i].label = ""
		}
	}
	t.match(identification, gold, predicted)
}

// addTree follows CoNLL 2018: punctuation counts, and relation subtypes do not.
func (t Tally) addTree(gold, got []document.Arc) {
	universal := func(dep string) string { return strings.SplitN(dep, ":", 2)[0] }
	count := func(measure string, right bool) {
		if right {
			t.count(measure, "", Counts{Right: 1})
		}
		t.count(measure, "", Counts{Predicted: 1, Gold: 1})
	}
	for i, want := range gold {
		count(UAS, got[i].Head == want.Head)
		count(LAS, got[i].Head == want.Head && universal(got[i].Dep) == universal(want.Dep))
		count(UPOS, got[i].POS == want.POS)
	}
}

func (t Tally) addEntities(gold labelled.Example, mentions []document.Mention) {
	var want, got, wantNames, gotNames []fact
	var unjudged []document.Words
	for _, entity := range gold.Entities {
		if entity.Unsure || len(entity.Types) == 0 || !marks(gold, entity.Types[0], entity.Kind) {
			unjudged = append(unjudged, entity.Words)
			continue
		}
		want = append(want, fact{label: strings.Join(entity.Types, "/"), first: entity.Words})
		if entity.Kind == document.Name {
			wantNames = append(wantNames, want[len(want)-1])
		}
	}
	for _, mention := range mentions {
		found := fact{label: mention.Type, first: mention.Words}
		// A coarse gold label, such as "location", accepts each type that it stands for.
		if i := slices.IndexFunc(gold.Entities, func(e labelled.Entity) bool {
			return e.Words == mention.Words && slices.Contains(e.Types, mention.Type)
		}); i >= 0 {
			found.label = strings.Join(gold.Entities[i].Types, "/")
		}
		if slices.ContainsFunc(unjudged, mention.Overlaps) || !marks(gold, mention.Type, mention.Kind) && !slices.Contains(want, found) {
			continue
		}
		found.confidence = mention.Confidence
		got = append(got, found)
		if mention.Kind == document.Name {
			gotNames = append(gotNames, found)
		}
	}
	t.match(Entities, want, got)
	t.match(Names, wantNames, gotNames)
}

func marks(gold labelled.Example, entityType string, kind document.Kind) bool {
	return gold.Marked.HasEntity(entityType, kind == document.Name)
}

// addRelations counts twice. Relations takes every prediction of a marked type.
// MarkedRelations leaves out those with an end that the corpus would not mark, such as a pronoun.
func (t Tally) addRelations(gold labelled.Example, analysis joint.Analysis) {
	var want, got, gotMarked []fact
	for _, r := range gold.Relations {
		if gold.Marked.Relations.Has(r.Type) {
			want = append(want, fact{label: r.Type, first: gold.Entities[r.Head].Words, second: gold.Entities[r.Tail].Words})
		}
	}
	judged := func(m document.Mention) bool {
		return marks(gold, m.Type, m.Kind) || slices.ContainsFunc(gold.Entities, func(e labelled.Entity) bool { return e.Overlaps(m.Words) })
	}
	for _, r := range analysis.Relations {
		if head, tail := analysis.Mentions[r.Head], analysis.Mentions[r.Tail]; gold.Marked.Relations.Has(r.Type) {
			got = append(got, fact{confidence: r.Confidence, label: r.Type, first: head.Words, second: tail.Words})
			if judged(head) && judged(tail) {
				gotMarked = append(gotMarked, got[len(got)-1])
			}
		}
	}
	t.match(Relations, want, got)
	t.match(MarkedRelations, want, gotMarked)
}

func (t Tally) addEvents(gold labelled.Example, analysis joint.Analysis) {
	var want, got, wantRoles, gotRoles []fact
	var unjudged []document.Words
	for _, event := range gold.Events {
		if event.Unsure || !gold.Marked.Events.Has(event.Type) {
			unjudged = append(unjudged, event.Trigger)
			continue
		}
		want = append(want, fact{label: event.Type, first: event.Trigger})
		for _, a := range event.Arguments {
			if gold.Marked.Roles.Has(a.Role) && a.Role != labelled.TimeRole {
				wantRoles = append(wantRoles, fact{label: a.Role, event: event.Type, first: gold.Entities[a.Entity].Words})
			}
		}
	}
	for _, event := range analysis.Events {
		if !gold.Marked.Events.Has(event.Type) || slices.ContainsFunc(unjudged, event.Trigger.Overlaps) {
			continue
		}
		got = append(got, fact{confidence: event.Confidence, label: event.Type, first: event.Trigger})
		for _, a := range event.Arguments {
			if gold.Marked.Roles.Has(a.Role) {
				gotRoles = append(gotRoles, fact{confidence: a.Confidence, label: a.Role, event: event.Type, first: analysis.Mentions[a.Mention].Words})
			}
		}
	}
	t.matchBoth(TriggerSpans, Triggers, want, got)
	t.matchBoth(RoleSpans, Roles, wantRoles, gotRoles)
}
