package adapt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"factmill/adapt/buffer"
	"factmill/config"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/sentences"
	"factmill/training/train"
)

const (
	// Every heldOutEvery-th document is kept from training for the gates, up to heldOutSentences.
	heldOutEvery, heldOutSentences = 8, 600
	// leastSource is how many sentences of source text a round needs in order to go by them.
	leastSource = 500
)

// Attempt is one round and its gates.
type Attempt struct {
	Method config.AdaptMethod
	// Serving is the model that a candidate would replace. It may be nil, for Base.
	Base, Serving  *joint.Model
	Source, Target []buffer.Entry
	// SourceLabels and TargetLabels are the operator's, and may be empty.
	SourceLabels, TargetLabels []labelled.Example
	Seed                       uint64
	// Pause and Progress may be nil. Pause is called between batches, and Progress after each step.
	Pause    func(context.Context) error
	Progress func()
}

// Run returns the candidate, unless training diverged, and the gates' verdict. The caller closes the candidate.
func (a Attempt) Run(ctx context.Context) (*joint.Model, Verdict, error) {
	return a.run(ctx, Round.Run)
}

// candidateMaker makes a round's candidate.
type candidateMaker func(Round, context.Context) (*joint.Model, error)

func (a Attempt) run(ctx context.Context, learn candidateMaker) (*joint.Model, Verdict, error) {
	round := Round{
		Method: Method{Graph: a.Method.Graph, Lambda: a.Method.Lambda, SelfTraining: a.Method.SelfTraining, MaskedWords: a.Method.MaskedWords},
		Base:   a.Base, Steps: a.Method.Steps, Seed: a.Seed, Pause: a.Pause, Progress: a.Progress,
	}
	gates := Gates{Base: a.Base, TargetLabels: a.TargetLabels, Pause: a.Pause}
	round.Target, gates.Target = holdOut(a.Target)
	if err := a.chooseSource(&round, &gates); err != nil {
		return nil, Verdict{}, err
	}
	candidate, err := learn(round, ctx)
	if errors.Is(err, train.ErrDiverged) {
		return nil, Verdict{Gate: Finite, Reason: "the gradient is not finite"}, nil
	} else if err != nil {
		return nil, Verdict{}, err
	}
	verdict, err := gates.Judge(ctx, candidate, cmp.Or(a.Serving, a.Base))
	if err != nil {
		candidate.Close()
		return nil, verdict, err
	}
	return candidate, verdict, nil
}

// chooseSource trains on the operator's labels, else on source text, else on the bundled sentences.
func (a Attempt) chooseSource(round *Round, gates *Gates) error {
	round.Source, gates.Source = holdOut(a.Source)
	if len(round.Source) < leastSource {
		round.Source, gates.Source = nil, nil
	}
	if len(a.SourceLabels) > 0 {
		round.Source = nil
		for i, example := range a.SourceLabels {
			if i%5 == 4 && len(gates.SourceLabels) < heldOutSentences {
				gates.SourceLabels = append(gates.SourceLabels, example)
			} else {
				round.Source = append(round.Source, example)
			}
		}
		return nil
	}
	bundled, check, err := sentences.Read()
	if err != nil {
		return err
	}
	// A model with labels of its own can use only the text.
	if slices.ContainsFunc(bundled, func(e labelled.Example) bool { return e.Check(a.Base.Manifest.Schema) != nil }) {
		bundled = labelled.Unlabelled(labelled.WordsOf(bundled))
		gates.Source = append(gates.Source, check...)
	} else {
		gates.SourceLabels = check
	}
	if len(round.Source) == 0 {
		round.Source = bundled
	}
	return nil
}

// holdOut splits by document, so that the gates see no neighbour of a training sentence. Few or long documents are split themselves.
func holdOut(entries []buffer.Entry) (training, heldOut []labelled.Example) {
	var parts [][]labelled.Example
	for _, entry := range entries {
		parts = append(parts, entry.Examples())
	}
	if all := slices.Concat(parts...); len(parts) < 4*heldOutEvery || len(all)/len(parts) > heldOutSentences/heldOutEvery {
		parts = slices.Collect(slices.Chunk(all, 1))
	}
	for i, part := range parts {
		if i%heldOutEvery == 1 && len(heldOut)+len(part) <= heldOutSentences {
			heldOut = append(heldOut, part...)
		} else {
			training = append(training, part...)
		}
	}
	return training, heldOut
}

// ReadLabels reads an operator's file for a model. An empty path gives no examples.
func ReadLabels(path string, model *joint.Model) ([]labelled.Example, error) {
	if path == "" {
		return nil, nil
	}
	examples, err := corpus.Read(path)
	if err != nil {
		return nil, err
	}
	for _, example := range examples {
		if err := example.Check(model.Manifest.Schema); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	if !slices.ContainsFunc(examples, func(e labelled.Example) bool { return len(e.Entities)+len(e.Events) > 0 }) {
		return nil, fmt.Errorf("%s marks no entity or event: docs/training-data.md shows the formats", path)
	}
	return examples, nil
}
