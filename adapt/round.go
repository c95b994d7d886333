package adapt

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/training/train"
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
	Source, Target []labelled.Example
	Steps          int
	Seed           uint64
	// Pause and Progress may be nil. Pause is called before each step, and may wait; Progress after it.
	Pause    func(context.Context) error
	Progress func()
}

// roundState is the state of a round.
type roundState struct {
	Round
	student, average *joint.Model
	source, target   train.Sampler
	adversary        *train.Adversary
	guess            nn.Linear
	random           *rand.Rand
}

// Run returns the adapted model, which shares weights with Base. The caller closes it.
func (r Round) Run(ctx context.Context) (adapted *joint.Model, err error) {
	if len(r.Source) == 0 || len(r.Target) == 0 {
		return nil, errors.New("adaptation needs source and target sentences")
	}
	s := roundState{Round: r, source: train.NewSampler(r.Base, r.Source), target: train.NewSampler(r.Base, r.Target), random: rand.New(rand.NewPCG(r.Seed, 0))}
	if s.average, err = r.Base.Copy(false); err != nil {
		return nil, err
	}
	if err := s.learn(ctx); err != nil {
		s.average.Close()
		return nil, err
	}
	manifest := &s.average.Manifest
	manifest.Version, manifest.AdaptedFrom, manifest.Scores = "", r.Base.Manifest.SHA256, nil
	manifest.Data = []string{"model " + r.Base.Manifest.Version, "unlabelled text"}
	return s.average, nil
}

func (s *roundState) learn(ctx context.Context) (err error) {
	if s.student, err = s.Base.Copy(true); err != nil {
		return err
	}
	defer s.student.Close()
	if s.adversary, err = train.NewAdversary(s.Base, s.Graph, s.Lambda, nil, s.Seed); err != nil {
		return err
	}
	helpers := s.adversary.Params
	defer helpers.Free()
	if err := tensor.Infer(s.Base.Device, func() { s.guess = nn.ZeroLinear(helpers, "masked.guess", s.Base.Hidden(), s.Base.Hidden()) }); err != nil {
		return err
	}
	adam, err := train.NewOptimizer(s.Base.Device, slices.Concat(s.student.Params.All, helpers.All), nil, s.Seed)
	if err != nil {
		return err
	}
	defer adam.Close()
	for done := 0; done < s.Steps && err == nil; done++ {
		if s.Pause != nil {
			err = s.Pause(ctx)
		}
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = s.step(adam, done)
		}
		if s.Progress != nil {
			s.Progress()
		}
	}
	return err
}

func (s *roundState) step(adam *train.Optimizer, done int) error {
	source, target := s.source.Draw(halfPieces, s.random), s.target.Draw(halfPieces, s.random)
	for i := range source {
		source[i].Words = train.Recase(source[i].Words, s.random)
	}
	var base da4jie.TeacherOutput
	err := tensor.Infer(s.Base.Device, func() { base = s.Base.Read(source).TeacherOutput() })
	if err == nil && s.SelfTraining {
		target, err = selfLabelled(s.average, target, s.random)
	}
	if err != nil {
		return err
	}
	rate := min(1, float64(done+1)/warmUpSteps)
	_, err = adam.Step(done, rate*encoderRate, rate*headRate, func() tensor.Tensor {
		// With dropout the student would learn to make up for it, and then find too much without it.
		var known da4jie.Pass
		tensor.WithoutDropout(func() { known = s.student.Read(source) })
		return s.sourceLoss(known, source, base).Add(s.targetLoss(known, target, float64(done)/float64(s.Steps)))
	})
	if err != nil {
		return err
	}
	return s.average.MoveToward(s.student, min(1, 1/(memory*float64(s.Steps))))
}

// sourceLoss goes by labels where there are any, and otherwise by the base model.
func (s *roundState) sourceLoss(known da4jie.Pass, source []labelled.Example, base da4jie.TeacherOutput) tensor.Tensor {
	anchor := known.Drift(base).Scale(anchorWeight)
	if slices.ContainsFunc(source, labelled.Example.HasFacts) {
		return anchor.Add(known.Loss(source))
	}
	return anchor.Add(known.Imitate(base).Scale(sourceWeight))
}

func (s *roundState) targetLoss(known da4jie.Pass, target []labelled.Example, done float64) tensor.Tensor {
	loss := tensor.Zeros(1)
	if s.MaskedWords {
		loss = s.student.MaskedLoss(labelled.WordsOf(target), s.guess, s.random).Scale(maskedWeight)
	}
	if s.SelfTraining || s.Graph != da4jie.NoGraph {
		unknown := s.student.Read(target)
		loss = loss.Add(unknown.Loss(target)).Add(s.adversary.Loss(known, unknown, done))
	}
	return loss
}
