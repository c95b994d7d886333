package score

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"factmill/models/corpus"
	"factmill/models/joint"
)

const batchSentences = 24

// Evaluate runs a model on the examples' words, end to end, and counts.
func Evaluate(ctx context.Context, model *joint.Model, examples []corpus.Example) (Tally, error) {
	tally := Tally{}
	byLength := slices.SortedStableFunc(slices.Values(examples), func(a, b corpus.Example) int {
		return cmp.Compare(len(a.Words), len(b.Words))
	})
	for batch := range slices.Chunk(byLength, batchSentences) {
		sentences := make([][]string, len(batch))
		for i, example := range batch {
			sentences[i] = example.Words
		}
		analyses, err := model.Analyse(sentences)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i, example := range batch {
			tally.Add(example, analyses[i])
		}
	}
	return tally, nil
}

// Report prints a line per measure that the corpus has labels for, and optionally per label.
func (t Tally) Report(out io.Writer, name string, perLabel bool) {
	fmt.Fprintf(out, "%-34s %9s %7s %6s %7s\n", name, "precision", "recall", "F1", "gold")
	line := func(name string, c Count) {
		fmt.Fprintf(out, "  %-32s %9.1f %7.1f %6.1f %7d\n", name, c.Precision(), c.Recall(), c.F1(), c.Gold)
	}
	for _, measure := range Measures {
		if t.Total(measure).Gold == 0 {
			continue
		}
		line(measure, t.Total(measure))
		for _, label := range t.Labels(measure) {
			if perLabel && label != "" {
				line("  "+label, t[measure][label])
			}
		}
	}
}
