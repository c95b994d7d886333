// Package review lets a person accept or mend, in a terminal, the sentences that a model is least sure of.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"slices"

	"factmill/document"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/stages/clean"
	"factmill/stages/segment"
	"factmill/training/corpus"
	"factmill/training/doubt"
)

// Search says where to look for doubtful sentences.
type Search struct {
	// Documents may yield errors, each of which is logged.
	Documents iter.Seq2[*document.Document, error]
	// Read is the most sentences to read, and Count the most to offer.
	Read, Count int
	// Progress is called for each sentence that is read.
	Progress func()
}

// Choose returns the sentences to review, with the model's labels. None is in the file already.
func (s Search) Choose(ctx context.Context, model *joint.Model, file *File) ([]labelled.Example, error) {
	read := 0
	var fault error
	sentences := func(yield func(string, []string) bool) {
		for doc, err := range s.Documents {
			if err != nil {
				if fault != nil {
					slog.Error("skipped", "cause", fault)
				}
				fault = err
				continue
			}
			clean.Document(doc)
			segment.Document(doc)
			for _, sentence := range doc.Sentences {
				if read == s.Read || !yield(cmp.Or(doc.ID, doc.Origin), sentence.Words()) {
					return
				}
				read++
				s.Progress()
			}
		}
	}
	// The earlier sentences are chosen again and then dropped, so that what they settled does not come up in others.
	choices, err := doubt.Choose(ctx, model, sentences, s.Count+len(file.earlier))
	switch {
	case err != nil:
		return nil, err
	case len(choices) == 0:
		return nil, errors.Join(fmt.Errorf("found no English sentence of %d to %d words to review", doubt.MinWords, doubt.MaxWords), fault)
	case fault != nil:
		slog.Error("skipped", "cause", fault)
	}
	var examples []labelled.Example
	for _, choice := range choices {
		if len(examples) < s.Count && !file.earlier[corpus.TextKey(choice.Words)] {
			examples = append(examples, toReview(choice, model.Manifest.Schema))
		}
	}
	return examples, nil
}

// toReview leaves out the times of events, which are not shown and so not judged.
func toReview(choice doubt.Choice[string], schema document.Schema) labelled.Example {
	example := choice.Facts.Example(choice.Words)
	example.Document, example.Marked = choice.Item, labelled.CoverageOf(schema)
	for i, event := range example.Events {
		example.Events[i].Arguments = slices.DeleteFunc(event.Arguments, func(a labelled.Argument) bool { return !example.Marked.Roles.Has(a.Role) })
	}
	return example
}
