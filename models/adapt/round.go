// Package adapt fits a copy of the extractor to unlabelled text, and judges whether the copy may serve.
package adapt

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"factmill/models/corpus"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/models/train"
)

const (
	// halfPieces is the size of a step's source half, and of its target half.
	halfPieces            = 320
	encoderRate, headRate = 1e-4, 3e-4
	warmUpSteps           = 20
	// memory is the share of a round over which weights are averaged. The average starts
	// at the base, so some of the base stays in it.
	memory = 0.3
	// anchorWeight pulls what the heads read of source text towards what they read in the base model.
	anchorWeight = 0.1
	maskedWeight = 0.1
	// sourceWeight counts the base model's answers on source text more than the guesses on target text.
	sourceWeight = 2
)

// Method says what the target half of a step teaches.
type Method struct {
	// Graph and Lambda are IrDA's.
	Graph  string
	Lambda float64
	// SelfTraining learns the averaged model's entities and triggers from disturbed copies of the sentences.
	SelfTraining bool
	// MaskedWords guesses hidden words.
	MaskedWords bool
}

// Round is one run of adaptation. It always starts from Base, so that no drift builds up over
// rounds, and text that has left the buffer leaves the next model too.
type Round struct {
	Method
	Base *joint.Model
	// Source is what the model must not forget. Without labels, it learns Base's answers.
	Source, Target []corpus.Example
	Steps          int
	Seed           uint64
	// Pause and Progress may be nil. Pause is called before each step, and may wait; Progress after it.
	Pause    func(context.Context) error
	Progress func()
}

// learner is the state of a round.
type learner struct {
	Round
	student, average *joint.Model
	source, target   train.Pile
	adversary        *train.Adversary
	guess            nn.Linear
	random           *rand.Rand
}

// Run returns the adapted model, which shares weights with Base. The caller closes it.
func (r Round) Run(ctx context.Context) (adapted *joint.Model, err error) {
	if len(r.Source) == 0 || len(r.Target) == 0 {
		return nil, errors.New("adaptation needs source and target sentences")
	}
	l := learner{Round: r, source: train.NewPile(r.Base, r.Source), target: train.NewPile(r.Base, r.Target), random: rand.New(rand.NewPCG(r.Seed, 0))}
	if l.average, err = r.Base.Copy(false); err != nil {
		return nil, err
	}
	if err := l.learn(ctx); err != nil {
		l.average.Close()
		return nil, err
	}
	manifest := &l.average.Manifest
	manifest.Version, manifest.AdaptedFrom, manifest.Scores = "", r.Base.Manifest.SHA256, nil
	manifest.Data = []string{"model " + r.Base.Manifest.Version, "unlabelled text"}
	return l.average, nil
}

func (l *learner) learn(ctx context.Context) (err error) {
	if l.student, err = l.Base.Copy(true); err != nil {
		return err
	}
	defer l.student.Close()
	if l.adversary, err = train.NewAdversary(l.Base, l.Graph, l.Lambda, nil, l.Seed); err != nil {
		return err
	}
	helpers := l.adversary.Params
	defer helpers.Free()
	if err := tensor.Infer(l.Base.Device, func() { l.guess = nn.ZeroLinear(helpers, "masked.guess", l.Base.Hidden(), l.Base.Hidden()) }); err != nil {
		return err
	}
	adam, err := train.NewOptimizer(l.Base.Device, slices.Concat(l.student.Params.All, helpers.All), nil, l.Seed)
	if err != nil {
		return err
	}
	defer adam.Close()
	for done := 0; done < l.Steps && err == nil; done++ {
		if l.Pause != nil {
			err = l.Pause(ctx)
		}
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = l.step(adam, done)
		}
		if l.Progress != nil {
			l.Progress()
		}
	}
	return err
}

func (l *learner) step(adam *train.Optimizer, done int) error {
	source, target := l.source.Draw(halfPieces, l.random), l.target.Draw(halfPieces, l.random)
	for i := range source {
		source[i].Words = train.Recase(source[i].Words, l.random)
	}
	var base da4jie.Opinion
	err := tensor.Infer(l.Base.Device, func() { base = l.Base.Read(source).Opinion() })
	if err == nil && l.SelfTraining {
		target, err = selfLabelled(l.average, target, l.random)
	}
	if err != nil {
		return err
	}
	rate := min(1, float64(done+1)/warmUpSteps)
	_, err = adam.Step(done, rate*encoderRate, rate*headRate, func() tensor.Tensor {
		// With dropout the student would learn to make up for it, and then find too much without it.
		var known da4jie.Pass
		tensor.WithoutDropout(func() { known = l.student.Read(source) })
		return l.sourceLoss(known, source, base).Add(l.targetLoss(known, target, float64(done)/float64(l.Steps)))
	})
	if err != nil {
		return err
	}
	return l.average.MoveToward(l.student, min(1, 1/(memory*float64(l.Steps))))
}

// sourceLoss goes by labels where there are any, and otherwise by the base model.
func (l *learner) sourceLoss(known da4jie.Pass, source []corpus.Example, base da4jie.Opinion) tensor.Tensor {
	anchor := known.Drift(base).Scale(anchorWeight)
	if slices.ContainsFunc(source, corpus.Example.HasFacts) {
		return anchor.Add(known.Loss(source))
	}
	return anchor.Add(known.Imitate(base).Scale(sourceWeight))
}

func (l *learner) targetLoss(known da4jie.Pass, target []corpus.Example, done float64) tensor.Tensor {
	loss := tensor.Zeros(1)
	if l.MaskedWords {
		loss = l.student.MaskedLoss(corpus.WordsOf(target), l.guess, l.random).Scale(maskedWeight)
	}
	if l.SelfTraining || l.Graph != da4jie.NoGraph {
		unknown := l.student.Read(target)
		loss = loss.Add(unknown.Loss(target)).Add(l.adversary.Loss(known, unknown, done))
	}
	return loss
}
