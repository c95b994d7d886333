// Package train fits models in seeded runs that resume where they stopped.
package train

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"factmill/models/nn"
	"factmill/models/tensor"
)

const (
	warmUpSteps     = 100
	checkpointEvery = 3 * time.Minute
)

// Phase is a fixed sequence of steps.
type Phase struct {
	Steps int
	// Loss computes a step's loss inside a session, and names the task for the progress line.
	Loss func(step int) (task string, loss tensor.Tensor)
	// FirstRate and LastRate scale the learning rates, in a straight line over the phase.
	FirstRate, LastRate float64
	// Prepare, if set, runs before the first step.
	Prepare func() error
	// HeadsOnly leaves the pretrained layers as they are.
	HeadsOnly bool
	// Plan identifies the steps, so that a run does not resume halfway through other data.
	Plan string
}

// Loop runs phases on a model that was built from Checkpoint.Sources. With one
// CPU thread, a resumed run ends with the same weights as an unbroken one.
type Loop struct {
	Params                *nn.Params
	Device                tensor.Device
	Checkpoint            *Checkpoint
	Seed                  uint64
	EncoderRate, HeadRate float64
	Progress              io.Writer
}

// Run does what is left of the phases. When ctx ends, it saves and returns ctx's error.
func (l Loop) Run(ctx context.Context, phases []Phase) error {
	adam, err := NewOptimizer(l.Device, l.Params.All, l.Checkpoint.Sources, l.Seed)
	if err != nil {
		return err
	}
	defer adam.Close()
	for at := &l.Checkpoint.position; at.Phase < len(phases); {
		phase := phases[at.Phase]
		if at.Step > 0 && at.Plan != phase.Plan {
			return fmt.Errorf("%s is from a run with other data, settings or seed: repeat that command, or delete it to start again", l.Checkpoint.path)
		}
		at.Plan = phase.Plan
		bar := newProgress(l.Progress, fmt.Sprintf("phase %d of %d", at.Phase+1, len(phases)), at.Step, phase.Steps)
		if err := l.runPhase(ctx, phase, adam, bar); err != nil {
			return err
		}
		at.Phase, at.Step = at.Phase+1, 0
		if err := l.save(adam); err != nil {
			return err
		}
	}
	return nil
}

func (l Loop) runPhase(ctx context.Context, phase Phase, adam *Optimizer, bar *progress) error {
	saved, encoderRate := time.Now(), l.EncoderRate
	if phase.HeadsOnly {
		encoderRate = 0
	}
	for at := &l.Checkpoint.position; at.Step < phase.Steps; at.Step, at.Total = at.Step+1, at.Total+1 {
		if stopped := ctx.Err(); stopped != nil || time.Since(saved) > checkpointEvery {
			if err := errors.Join(l.save(adam), stopped); err != nil {
				return err
			}
			saved = time.Now()
		}
		if at.Step == 0 && phase.Prepare != nil {
			if err := phase.Prepare(); err != nil {
				return err
			}
		}
		done := float64(at.Step) / float64(phase.Steps)
		rate := (phase.FirstRate + done*(phase.LastRate-phase.FirstRate)) * min(1, float64(at.Total+1)/warmUpSteps)
		var task string
		value, err := adam.Step(at.Total, rate*encoderRate, rate*l.HeadRate, func() (loss tensor.Tensor) {
			task, loss = phase.Loss(at.Step)
			return loss
		})
		if err != nil {
			return err
		}
		bar.add(task, value)
	}
	return nil
}

func (l Loop) save(adam *Optimizer) error {
	var unsaved error
	err := tensor.Infer(l.Device, func() { unsaved = l.Checkpoint.save(l.Params, adam.moments) })
	return errors.Join(err, unsaved)
}
