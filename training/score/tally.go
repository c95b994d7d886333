// Package score compares a model's output with labelled sentences.
package score

import (
	"maps"
	"math"
	"slices"
)

// Counts are what precision and recall are made of.
type Counts struct{ Right, Predicted, Gold int }

// Precision is a percentage.
func (c Counts) Precision() float64 { return percent(c.Right, c.Predicted) }

// Recall is a percentage.
func (c Counts) Recall() float64 { return percent(c.Right, c.Gold) }

// F1 is a percentage. For trees and tags, where every word gets one answer, it is the accuracy.
func (c Counts) F1() float64 { return percent(2*c.Right, c.Predicted+c.Gold) }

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
	// The next three are judged on the events that were found. A time counts where one is given, and else as missed.
	Subtypes   = "subtypes"
	Factuality = "factuality"
	Times      = "time expressions"
	// Happened tells asserted events from the rest. The mean recall of its two labels is the balanced accuracy.
	Happened = "asserted or not"
	// Statuses are judged on the relations that were found.
	Statuses = "relation statuses"
)

// Measures lists all measures.
var Measures = []string{UAS, LAS, UPOS, Entities, Names, Relations, MarkedRelations, TriggerSpans, Triggers, RoleSpans, Roles, Subtypes, Factuality, Times, Happened, Statuses}

// Tally holds counts by measure and label.
type Tally struct {
	counts   map[string]map[string]Counts
	outcomes map[string][]outcome
}

func newTally() Tally { return Tally{map[string]map[string]Counts{}, map[string][]outcome{}} }

func (t Tally) count(measure, label string, more Counts) {
	if t.counts[measure] == nil {
		t.counts[measure] = map[string]Counts{}
	}
	t.counts[measure][label] = t.counts[measure][label].plus(more)
}

func (c Counts) plus(more Counts) Counts {
	return Counts{c.Right + more.Right, c.Predicted + more.Predicted, c.Gold + more.Gold}
}

// Total sums a measure over its labels.
func (t Tally) Total(measure string) (total Counts) {
	for _, count := range t.counts[measure] {
		total = total.plus(count)
	}
	return total
}

// Of returns one label's counts.
func (t Tally) Of(measure, label string) Counts { return t.counts[measure][label] }

// Labels lists a measure's labels, sorted.
func (t Tally) Labels(measure string) []string { return slices.Sorted(maps.Keys(t.counts[measure])) }

// F1s returns each measure that the corpus has labels for, to one decimal.
func (t Tally) F1s() map[string]float64 {
	scores := map[string]float64{}
	for measure := range t.counts {
		if total := t.Total(measure); total.Gold > 0 {
			scores[measure] = float64(int(10*total.F1()+0.5)) / 10
		}
	}
	return scores
}

// MeanF1 averages the F1 of the extractor's tasks. Each counts by the root of its
// number of labels, so that a task with a handful cannot decide by chance.
func (t Tally) MeanF1() float64 {
	sum, weights := 0.0, 1e-9
	for _, measure := range []string{Entities, MarkedRelations, Triggers, Roles} {
		total := t.Total(measure)
		sum, weights = sum+total.F1()*math.Sqrt(float64(total.Gold)), weights+math.Sqrt(float64(total.Gold))
	}
	return sum / weights
}
