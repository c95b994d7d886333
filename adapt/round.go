package adapt

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"factmill/config"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/training/train"
)

const (
	// sourcePieces and labelPieces are the sizes of those parts of a step.
	sourcePieces, labelPieces = 120, 200
	encoderRate, headRate     = 2e-4, 5e-4
	warmUpShare               = 0.1
	// bridgeWords is how many words the map between the two models' vectors is fitted to.
	bridgeWords = 4000
)

// round is one run of training. Each step has source text, so as not to forget it, and a lesson, or labels, or both.
type round struct {
	config.AdaptMethod
	// start is Base, or a version of it.
	base, start *joint.Model
	// source may have labels. Without, the student keeps to base's answers there.
	source, labels []labelled.Example
	course         course
	seed           uint64
	pause          pauser
	// progress may be nil. It is called after each step.
	progress func()
}

// learner is the state of a round.
type learner struct {
	round
	student                     *joint.Model
	sourceBatches, labelBatches train.Sampler
	adversary                   *train.Adversary
	toTeacher                   nn.Linear
	// waiting are the lessons that this pass has yet to take.
	waiting []int
	random  *rand.Rand
}

// run returns the adapted model, which shares weights with base. The caller closes it.
func (r round) run(ctx context.Context) (adapted *joint.Model, err error) {
	l := learner{
		round: r, sourceBatches: train.NewSampler(r.base, r.source), labelBatches: train.NewSampler(r.base, r.labels),
		random: rand.New(rand.NewPCG(r.seed, 0)),
	}
	if l.student, err = r.start.Copy(true); err != nil {
		return nil, err
	}
	defer l.student.Close()
	if err := l.learn(ctx); err != nil {
		return nil, err
	}
	return l.student.Copy(false)
}

func (l *learner) learn(ctx context.Context) (err error) {
	if l.adversary, err = train.NewAdversary(l.base, l.Graph, l.Lambda, nil, l.seed); err != nil {
		return err
	}
	helpers := l.adversary.Params
	defer helpers.Free()
	if err := l.fitBridge(ctx, helpers); err != nil {
		return err
	}
	adam, err := train.NewOptimizer(l.base.Device, slices.Concat(l.student.Params.All, helpers.All), nil, l.seed)
	if err != nil {
		return err
	}
	defer adam.Close()
	for step := range l.Steps {
		if err := l.pause.call(ctx); err != nil {
			return err
		}
		done := (float64(step) + 0.5) / float64(l.Steps)
		rate := min(done/warmUpShare, (1-done)/(1-warmUpShare))
		if _, err := adam.Step(step, rate*encoderRate, rate*headRate, func() tensor.Tensor { return l.loss(done) }); err != nil {
			return err
		}
		if l.progress != nil {
			l.progress()
		}
	}
	return nil
}

func (l *learner) fitBridge(ctx context.Context, helpers *nn.Params) (err error) {
	if len(l.course.lessons) == 0 {
		return nil
	}
	var bridge da4jie.Bridge
	for left := len(l.course.lessons); left > 0 && bridge.Words() < bridgeWords; left-- {
		next := l.nextLesson()
		if err := cmp.Or(l.pause.call(ctx), tensor.Infer(l.base.Device, func() { bridge.Add(l.start.Read(next.text), next.Lesson) })); err != nil {
			return err
		}
	}
	l.waiting = nil
	failed := tensor.Infer(l.base.Device, func() { l.toTeacher, err = bridge.Fit(helpers) })
	return cmp.Or(failed, err)
}

func (l *learner) nextLesson() lesson {
	if len(l.waiting) == 0 {
		l.waiting = l.random.Perm(len(l.course.lessons))
	}
	next := l.course.lessons[l.waiting[0]]
	l.waiting = l.waiting[1:]
	return next
}

// loss is that of a step when a share of the round is done, inside a session.
func (l *learner) loss(done float64) (loss tensor.Tensor) {
	var source, target da4jie.Pass
	// With dropout the student would learn to make up for it, and then find too much without it.
	tensor.WithoutDropout(func() {
		batch := l.recased(l.sourceBatches.Draw(sourcePieces, l.random))
		if source = l.student.Read(batch); slices.ContainsFunc(batch, labelled.Example.HasFacts) {
			loss = source.Loss(batch)
		} else {
			loss = source.Rehearse(l.base.Read(batch), nil)
		}
	})
	if len(l.labels) > 0 {
		batch := l.recased(l.labelBatches.Draw(labelPieces, l.random))
		target = l.student.Read(batch)
		loss = loss.Add(target.Loss(batch))
	}
	if len(l.course.lessons) > 0 {
		next := l.nextLesson()
		tensor.WithoutDropout(func() {
			target = l.student.Read(next.text)
			loss = loss.Add(target.Learn(next.Lesson, l.course.chains, l.toTeacher))
		})
	}
	return loss.Add(l.adversary.Loss(source, target, done))
}

func (l *learner) recased(batch []labelled.Example) []labelled.Example {
	for i := range batch {
		batch[i].Words = train.Recase(batch[i].Words, l.random)
	}
	return batch
}
