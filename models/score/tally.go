// Package score compares a model's output with labelled sentences.
package score

import (
	"maps"
	"slices"
)

// Count holds what precision and recall are made of.
type Count struct{ Right, Predicted, Gold int }

// Precision is a percentage.
func (c Count) Precision() float64 { return percent(c.Right, c.Predicted) }

// Recall is a percentage.
func (c Count) Recall() float64 { return percent(c.Right, c.Gold) }

// F1 is a percentage. For trees and tags, where every word gets one answer, it is the accuracy.
func (c Count) F1() float64 { return percent(2*c.Right, c.Predicted+c.Gold) }

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// The measures, in the order of reports.
const (
	UAS             = "UAS"
	LAS             = "LAS"
	UPOS            = "UPOS"
	Entities        = "entities"
	Names           = "names"
	Relations       = "relations"
	MarkedRelations = "relations among marked entities"
	TriggerSpans    = "trigger identification"
	Triggers        = "triggers"
	RoleSpans       = "role identification"
	Roles           = "roles"
)

// Measures lists all measures.
var Measures = []string{UAS, LAS, UPOS, Entities, Names, Relations, MarkedRelations, TriggerSpans, Triggers, RoleSpans, Roles}

// Tally holds counts by measure and label.
type Tally map[string]map[string]Count

func (t Tally) add(measure, label string, more Count) {
	if t[measure] == nil {
		t[measure] = map[string]Count{}
	}
	t[measure][label] = t[measure][label].plus(more)
}

func (c Count) plus(more Count) Count {
	return Count{c.Right + more.Right, c.Predicted + more.Predicted, c.Gold + more.Gold}
}

// Total sums a measure over its labels.
func (t Tally) Total(measure string) (total Count) {
	for _, count := range t[measure] {
		total = total.plus(count)
	}
	return total
}

// Labels lists a measure's labels, sorted.
func (t Tally) Labels(measure string) []string { return slices.Sorted(maps.Keys(t[measure])) }

// F1s returns each measure that the corpus has labels for, to one decimal.
func (t Tally) F1s() map[string]float64 {
	scores := map[string]float64{}
	for measure := range t {
		if total := t.Total(measure); total.Gold > 0 {
			scores[measure] = float64(int(10*total.F1()+0.5)) / 10
		}
	}
	return scores
}
