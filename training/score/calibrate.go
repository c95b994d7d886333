package score

import (
	"cmp"
	"math"
	"slices"

	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/weights"
)

// outcome is one prediction's confidence, and whether it was right.
type outcome struct {
	confidence float64
	right      bool
}

func (o outcome) truth() float64 {
	if o.right {
		return 1
	}
	return 0
}

// CalibrationError is the expected calibration error over ten bins of equal width.
func (t Tally) CalibrationError(measure string) float64 {
	var gaps [10]float64
	for _, o := range t.outcomes[measure] {
		gaps[min(int(10*o.confidence), 9)] += o.confidence - o.truth()
	}
	total := 0.0
	for _, gap := range gaps {
		total += math.Abs(gap)
	}
	return total / float64(max(1, len(t.outcomes[measure])))
}

var taskMeasures = map[string]string{
	weights.Entities: Entities, weights.Events: Triggers, weights.Relations: MarkedRelations, weights.Roles: Roles,
}

// leastOutcomes is how many predictions a task needs before a fit means anything.
const leastOutcomes = 100

// Calibrate fits each task's confidence and threshold to analyses with raw scores.
func Calibrate(gold []labelled.Example, raw []joint.Analysis) weights.Confidence {
	fitted := weights.Confidence{}
	for _, task := range weights.Tasks {
		tally := Count(gold, raw, fitted)
		fitted[task] = weights.Uncalibrated()[task]
		if outcomes := tally.outcomes[taskMeasures[task]]; len(outcomes) >= leastOutcomes {
			calibration := fitPlatt(outcomes)
			calibration.Threshold = calibration.Apply(bestCut(outcomes, tally.Total(taskMeasures[task]).Gold))
			fitted[task] = calibration
		}
	}
	return fitted
}

// fitPlatt is logistic regression on the scores' logits, by gradient descent.
func fitPlatt(outcomes []outcome) weights.Calibration {
	const steps, rate = 2000, 0.2
	c := weights.Calibration{Slope: 1}
	for range steps {
		var slope, shift float64
		for _, o := range outcomes {
			miss := (c.Apply(o.confidence) - o.truth()) / float64(len(outcomes))
			slope, shift = slope+miss*weights.Logit(o.confidence), shift+miss
		}
		c.Slope, c.Shift = c.Slope-rate*slope, c.Shift-rate*shift
	}
	return c
}

// missWeight is what a missed fact costs beside a wrong one. F1 is nearly flat around its best
// threshold, so a little less than 1 buys much precision for almost none of it.
const missWeight = 0.7

// bestCut returns the lowest score to keep for the best F-measure with that weight.
func bestCut(outcomes []outcome, gold int) (cut float64) {
	var right, best float64
	for i, o := range slices.SortedFunc(slices.Values(outcomes), func(a, b outcome) int { return cmp.Compare(b.confidence, a.confidence) }) {
		right += o.truth()
		if f := right / (missWeight*float64(gold) + float64(i+1)); f > best {
			best, cut = f, o.confidence
		}
	}
	return cut
}
