package score

import (
	"math"
	"math/rand/v2"
	"testing"

	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/weights"
)

func TestCalibrationUndoesOverconfidence(t *testing.T) {
	random, truth := rand.New(rand.NewPCG(6, 6)), weights.Calibration{Slope: 0.5, Shift: -0.7}
	right, wrong := example(t, "[Goma/GPE] fell"), example(t, "[Goma/ORG] fell")
	var gold []labelled.Example
	var raw []joint.Analysis
	for range 2000 {
		got, score := prediction(wrong), math.Pow(random.Float64(), 0.3)
		if random.Float64() < truth.Apply(score) {
			got = prediction(right)
		}
		got.Mentions[0].Confidence = score
		gold, raw = append(gold, right), append(raw, got)
	}
	fitted := Calibrate(gold, raw)
	before, after := Count(gold, raw, nil), Count(gold, raw, fitted)
	if before.CalibrationError(Entities) < 0.2 || after.CalibrationError(Entities) > 0.04 {
		t.Errorf("the error went from %.3f to %.3f with %+v", before.CalibrationError(Entities), after.CalibrationError(Entities), fitted[weights.Entities])
	}
	if after.Total(Entities).Precision() <= before.Total(Entities).Precision() || fitted[weights.Roles].Slope != 1 {
		t.Errorf("precision went from %+v to %+v, and roles, without data, got %+v", before.Total(Entities), after.Total(Entities), fitted[weights.Roles])
	}
}

func TestAUsersThresholdsDropFactsWithTheirLinks(t *testing.T) {
	gold := example(t, "[Rebels/per 1] {shot/Attack attacker=1 place=3} and {hurt/Injure} a [bank/org 2] in [Goma/GPE 3] | LocatedIn 2 3; LocatedIn 1 3")
	got := prediction(gold)
	for i := range got.Mentions {
		got.Mentions[i].Confidence = 0.6
	}
	confidence, schema := weights.Uncalibrated(), labelled.SchemaOf([]labelled.Example{gold})
	if err := confidence.SetThresholds(map[string]float64{"per": 0.7, "Events": 0, "Injure": 0.5, "roles": 0, "relations": 0}, schema); err != nil {
		t.Fatal(err)
	}
	got.Facts = got.Confident(confidence)
	expect(t, gold, got, map[string]Counts{Entities: {2, 2, 3}, Triggers: {1, 1, 2}, Relations: {1, 1, 2}, Roles: {1, 1, 2}})
	if confidence.SetThresholds(map[string]float64{"Atack": 0.5}, schema) == nil {
		t.Error("an unknown label was accepted")
	}
}
