package score

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"factmill/models/joint"
	"factmill/models/labelled"
)

// Evaluation scores a model on several sets.
type Evaluation struct {
	// Calibrate first fits confidences and thresholds to all the sets.
	PerLabel, Calibrate bool
	Out, Progress       io.Writer
}

// Run prints each set's scores, and puts them in the model's manifest.
func (e Evaluation) Run(ctx context.Context, model *joint.Model, sets []Set) error {
	var gold []labelled.Example
	for _, set := range sets {
		gold = append(gold, set.Examples...)
		for _, example := range set.Examples {
			if err := example.Check(model.Manifest.Schema); err != nil {
				slog.Warn("labels that the model lacks count as missed; train on them first", "set", set.Name, "first", err)
				break
			}
		}
	}
	fmt.Fprintf(e.Progress, "scoring %d sentences\n", len(gold))
	raw, err := Predict(ctx, model, gold)
	if err != nil {
		return err
	}
	manifest := &model.Manifest
	if e.Calibrate {
		manifest.Confidence = Calibrate(gold, raw)
	}
	manifest.Scores = map[string]map[string]float64{}
	rest := raw
	for _, set := range sets {
		tally := Count(set.Examples, rest, manifest.Confidence)
		tally.Report(e.Out, set.Name, e.PerLabel)
		manifest.Scores[set.Name], rest = tally.F1s(), rest[len(set.Examples):]
	}
	if len(sets) > 1 {
		Count(gold, raw, manifest.Confidence).Report(e.Out, "all together", false)
	}
	return nil
}

// Set is labelled sentences that are scored together.
type Set struct {
	Name     string
	Examples []labelled.Example
}

// LowerCase changes the set's words in place.
func (s Set) LowerCase() {
	for _, example := range s.Examples {
		for i, word := range example.Words {
			example.Words[i] = strings.ToLower(word)
		}
	}
}
