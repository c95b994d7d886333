package adapt

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"factmill/adapt/buffer"
	"factmill/config"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/training/sentences"
	"factmill/training/train"
)

const (
	// leastSource is how many sentences of source text a round needs in order to go by them.
	leastSource = 500
	// leastVaried is the share of the target text that must be unlike the rest.
	leastVaried = 0.25
)

// Attempt is one round and its gates.
type Attempt struct {
	Method config.AdaptMethod
	// Serving is the model that the round starts from, and that a candidate would replace. It may be nil, for Base.
	Base, Serving  *joint.Model
	Teacher        Teacher
	Source, Target []buffer.Entry
	// SourceLabels and TargetLabels are the operator's, and may be empty.
	SourceLabels, TargetLabels []labelled.Example
	Seed                       uint64
	// Pause and Progress may be nil. Pause is called between batches, and Progress after each step.
	Pause    func(context.Context) error
	Progress func()
}

// Run returns the candidate, unless there was no training or it diverged, and the gates' verdict. The caller closes the candidate.
func (a Attempt) Run(ctx context.Context) (*joint.Model, Verdict, error) {
	return a.run(ctx, round.run)
}

// candidateMaker makes a round's candidate.
type candidateMaker func(round, context.Context) (*joint.Model, error)

func (a Attempt) run(ctx context.Context, learn candidateMaker) (*joint.Model, Verdict, error) {
	r, gates, verdict, err := a.prepare(ctx)
	if err != nil || verdict.Gate != Passed {
		return nil, verdict, err
	}
	candidate, err := learn(r, ctx)
	if errors.Is(err, train.ErrDiverged) {
		return nil, Verdict{Gate: Finite, Reason: "the gradient is not finite"}, nil
	} else if err != nil {
		return nil, Verdict{}, err
	}
	a.describe(candidate)
	if verdict, err = gates.Judge(ctx, candidate, r.start); err != nil {
		candidate.Close()
		return nil, verdict, err
	}
	return candidate, verdict, nil
}

// canShowGain fails if neither a teacher nor enough labels could judge a candidate.
func canShowGain(teacher Teacher, labels []labelled.Example) error {
	if _, heldOut := splitLabels(labels); teacher.Name == "" && len(heldOut) == 0 {
		return teacher.errNothingToLearn()
	}
	return nil
}

// prepare shares the text and the labels out between the round and the gates, and hears the teacher.
func (a Attempt) prepare(ctx context.Context) (r round, gates Gates, variety Verdict, err error) {
	if err := canShowGain(a.Teacher, a.TargetLabels); err != nil {
		return r, gates, variety, err
	}
	r = round{AdaptMethod: a.Method, base: a.Base, start: cmp.Or(a.Serving, a.Base), seed: a.Seed, pause: a.Pause, progress: a.Progress}
	gates = Gates{Base: a.Base, Pause: a.Pause}
	all := examplesOf(a.Target)
	text := varied(all)
	variety = verdict(Variety, float64(len(text)) >= leastVaried*float64(len(all)), "%d of the %d target sentences are unlike the others", len(text), len(all))
	if variety.Gate != Passed {
		return r, gates, variety, nil
	}
	// The teacher must neither contradict a label, nor teach on a sentence that gates.
	text, gates.Target = holdOut(without(text, a.TargetLabels))
	r.labels, gates.TargetLabels = splitLabels(a.TargetLabels)
	if err := a.chooseSource(&r, &gates); err != nil || a.Teacher.Name == "" || len(text) == 0 && len(r.labels) > 0 {
		return r, gates, variety, err
	}
	rand.New(rand.NewPCG(a.Seed, 1)).Shuffle(len(text), func(i, j int) { text[i], text[j] = text[j], text[i] })
	r.course, err = a.Teacher.teach(ctx, a.Base, text, gates.Target, a.Method.Steps, a.Pause)
	gates.Answers = r.course.answers
	return r, gates, variety, err
}

// chooseSource trains on the operator's labels, else on source text, else on the text of the bundled sentences.
func (a Attempt) chooseSource(r *round, gates *Gates) error {
	r.source, gates.Source = holdOut(examplesOf(a.Source))
	if len(r.source) < leastSource {
		r.source, gates.Source = nil, nil
	}
	if len(a.SourceLabels) > 0 {
		r.source = nil
		for i, example := range a.SourceLabels {
			if i%5 == 4 && len(gates.SourceLabels) < mostHeldOut {
				gates.SourceLabels = append(gates.SourceLabels, example)
			} else {
				r.source = append(r.source, example)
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
		gates.Source = append(gates.Source, check...)
	} else {
		gates.SourceLabels = check
	}
	if len(r.source) == 0 {
		r.source = labelled.Unlabelled(labelled.WordsOf(bundled))
	}
	return nil
}

func (a Attempt) describe(candidate *joint.Model) {
	manifest := &candidate.Manifest
	manifest.Version, manifest.AdaptedFrom, manifest.Scores = "", a.Base.Manifest.SHA256, nil
	manifest.Data = []string{"model " + cmp.Or(a.Serving, a.Base).Manifest.Version}
	if a.Teacher.Name != "" {
		manifest.Data = append(manifest.Data, "unlabelled text, taught by "+a.Teacher.Name)
	}
	if len(a.TargetLabels) > 0 {
		manifest.Data = append(manifest.Data, "labelled target sentences")
	}
}
