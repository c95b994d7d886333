package weights

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"factmill/document"
)

// The tasks that give confidences.
const (
	Entities  = "entities"
	Events    = "events"
	Relations = "relations"
	Roles     = "roles"
)

// Tasks lists the tasks, each after those that it builds on.
var Tasks = []string{Entities, Events, Relations, Roles}

// Confidence holds a Calibration per task. A task without one reports raw scores, and all of them.
type Confidence map[string]Calibration

// Calibration is Platt scaling of a task's scores, and the least confidence that is reported.
type Calibration struct {
	Slope     float64 `json:"slope"`
	Shift     float64 `json:"shift"`
	Threshold float64 `json:"threshold"`
	// ByType replaces Threshold for some labels.
	ByType map[string]float64 `json:"by_type,omitempty"`
}

// Uncalibrated is what a newly trained model gets.
func Uncalibrated() Confidence {
	confidence := Confidence{}
	for _, task := range Tasks {
		confidence[task] = Calibration{Slope: 1, Threshold: 0.4}
	}
	return confidence
}

// Logit is the inverse of the logistic function, kept finite.
func Logit(score float64) float64 {
	const margin = 1e-4
	score = max(margin, min(score, 1-margin))
	return math.Log(score / (1 - score))
}

// Apply turns a raw score into a confidence.
func (c Calibration) Apply(score float64) float64 {
	return 1 / (1 + math.Exp(-c.Slope*Logit(score)-c.Shift))
}

// Judge returns a raw score's confidence, and whether that is enough to report.
func (c Confidence) Judge(task, label string, score float64) (confidence float64, enough bool) {
	calibration, calibrated := c[task]
	if !calibrated {
		return score, true
	}
	threshold, own := calibration.ByType[label]
	if !own {
		threshold = calibration.Threshold
	}
	confidence = calibration.Apply(score)
	return confidence, confidence >= threshold
}

// SetThresholds applies a user's thresholds, each named after a task or a label, in any letter case.
func (c Confidence) SetThresholds(thresholds map[string]float64, schema document.Schema) error {
	labels := map[string][]string{Entities: schema.Entities, Relations: schema.Relations, Roles: schema.Roles()}
	for _, event := range schema.Events {
		labels[Events] = append(labels[Events], event.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(thresholds)) {
		var known []string
		named := func(other string) bool { return strings.EqualFold(name, other) }
		for _, task := range Tasks {
			calibration, byType := c[task], map[string]float64{}
			maps.Copy(byType, calibration.ByType)
			if named(task) {
				calibration.Threshold = thresholds[name]
			}
			if i := slices.IndexFunc(labels[task], named); i >= 0 {
				byType[labels[task][i]] = thresholds[name]
			}
			calibration.ByType = byType
			c[task], known = calibration, append(append(known, task), labels[task]...)
		}
		if !slices.ContainsFunc(known, named) {
			return fmt.Errorf("%q is no task or label of the model (it has %s)", name, strings.Join(known, ", "))
		}
	}
	return nil
}
