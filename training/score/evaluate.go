package score

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/weights"
)

const batchSentences = 24

// Predict runs a model on the examples' words, end to end, and keeps the raw scores.
func Predict(ctx context.Context, model *joint.Model, examples []labelled.Example) ([]joint.Analysis, error) {
	return PredictPaced(ctx, model, examples, nil)
}

// PredictPaced calls pause, unless that is nil, before each batch.
func PredictPaced(ctx context.Context, model *joint.Model, examples []labelled.Example, pause func(context.Context) error) ([]joint.Analysis, error) {
	order := make([]int, len(examples))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(examples[a].Words), len(examples[b].Words)) })
	all := make([]joint.Analysis, len(examples))
	for batch := range slices.Chunk(order, batchSentences) {
		if pause != nil {
			if err := pause(ctx); err != nil {
				return nil, err
			}
		}
		sentences := make([][]string, len(batch))
		for i, example := range batch {
			sentences[i] = examples[example].Words
		}
		analyses, err := model.Propose(sentences)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i, example := range batch {
			all[example] = analyses[i]
		}
	}
	return all, nil
}

// Count scores what a model would report of Predict's analyses.
func Count(gold []labelled.Example, raw []joint.Analysis, confidence weights.Confidence) Tally {
	tally := newTally()
	for i, example := range gold {
		tally.add(example, joint.Analysis{Tree: raw[i].Tree, Facts: raw[i].Confident(confidence)})
	}
	return tally
}

// Report prints a line per measure that the corpus has labels for, and optionally per label.
func (t Tally) Report(out io.Writer, name string, perLabel bool) {
	fmt.Fprintf(out, "%-34s %9s %7s %6s %7s %6s\n", name, "precision", "recall", "F1", "gold", "ECE")
	line := func(name string, c Counts, last string) {
		fmt.Fprintf(out, "  %-32s %9.1f %7.1f %6.1f %7d%s\n", name, c.Precision(), c.Recall(), c.F1(), c.Gold, last)
	}
	for _, measure := range Measures {
		if t.Total(measure).Gold == 0 {
			continue
		}
		calibration := ""
		if len(t.outcomes[measure]) > 0 {
			calibration = fmt.Sprintf(" %6.3f", t.CalibrationError(measure))
		}
		line(measure, t.Total(measure), calibration)
		for _, label := range t.Labels(measure) {
			if perLabel && label != "" {
				line("  "+label, t.counts[measure][label], "")
			}
		}
	}
}
