package episodes

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"factmill/models/causalgf"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/models/weights"
	"factmill/training/pairs"
	"factmill/training/train"
)

const headRate = 1e-3

// Source is a corpus and the shape of its episodes.
type Source struct {
	Corpus *pairs.Corpus
	Shape
}

// Phase takes its episodes from the sources in turn.
type Phase struct {
	Sources []Source
	Steps   int
	// Rate scales the learning rates at the phase's start and end.
	Rate [2]float64
	// PullBack, if set, first moves the encoder this share of the way back to the pretrained one, where
	// it then stays. That undoes some of its fit to the training types, and helps with new ones.
	PullBack float64
}

// Training is a seeded run that resumes where it stopped.
type Training struct {
	Phases []Phase
	// Encoder is the pretrained encoder to start from. If it is empty,
	// the start is the CausalGF folder From, or else the shipped weights.
	Encoder, From string
	// EncoderDir replaces the download of the pretrained encoder.
	EncoderDir string
	Variant    string
	Rate       float64
	// Out gets the checkpoint and the model, which is named Version.
	Out, Version string
	Seed         uint64
	Device       tensor.Device
	Progress     io.Writer
}

// Run trains, or resumes, and writes the model to Out.
func (t Training) Run(ctx context.Context) error {
	checkpoint, err := train.OpenCheckpoint(t.Out)
	if err != nil {
		return err
	}
	defer checkpoint.Close()
	model, err := t.start(checkpoint)
	if err != nil {
		return err
	}
	defer model.Close()
	phases := make([]train.Phase, len(t.Phases))
	for i := range phases {
		if phases[i], err = t.phase(i, model); err != nil {
			return err
		}
	}
	loop := train.Loop{
		Params: model.Params, Device: t.Device, Checkpoint: checkpoint, Seed: t.Seed,
		EncoderRate: t.Rate, HeadRate: headRate, Progress: t.Progress,
	}
	if err := loop.Run(ctx, phases); err != nil {
		return err
	}
	if t.Variant != causalgf.Plain {
		if err := model.FitBackground(t.sample()); err != nil {
			return err
		}
	}
	return model.Save(t.Out)
}

// sample draws the background from the pairs of the last phase, each corpus by its size.
func (t Training) sample() []causalgf.Marked {
	const size = 3000
	var all []causalgf.Marked
	seen := map[*pairs.Corpus]bool{}
	for _, source := range t.Phases[len(t.Phases)-1].Sources {
		for i := 0; i < len(source.Corpus.Pairs) && !seen[source.Corpus]; i++ {
			all = append(all, source.Corpus.Pairs[i].Marked)
		}
		seen[source.Corpus] = true
	}
	rand.New(rand.NewPCG(t.Seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(len(all), size)]
}

func (t Training) start(checkpoint *train.Checkpoint) (*causalgf.Model, error) {
	manifest := weights.Manifest{Version: t.Version, Encoder: weights.Base{Name: t.Encoder}, CausalGF: t.Variant}
	params := &nn.Params{Sources: slices.Clone(checkpoint.Sources), Fresh: true, Seed: t.Seed}
	if t.Encoder == "" {
		parent, source, err := causalgf.Read(t.From)
		if err != nil {
			return nil, err
		}
		if parent.CausalGF != t.Variant {
			return nil, fmt.Errorf("model %s is the variant %q: to train %q, start from a pretrained encoder", parent.Version, parent.CausalGF, t.Variant)
		}
		manifest.Encoder, manifest.Data = parent.Encoder, []string{"model " + parent.Version}
		params.Sources = append(params.Sources, source)
	}
	for _, phase := range t.Phases {
		for _, source := range phase.Sources {
			if !slices.Contains(manifest.Data, source.Corpus.Name) {
				manifest.Data = append(manifest.Data, source.Corpus.Name)
			}
		}
	}
	return causalgf.Build(manifest, t.EncoderDir, t.Device, params)
}

func (t Training) phase(index int, model *causalgf.Model) (train.Phase, error) {
	phase, plan := t.Phases[index], sha256.New()
	fmt.Fprintln(plan, t.Seed, t.Variant, t.Rate, phase.Steps)
	samplers := make([]*sampler, len(phase.Sources))
	for i, source := range phase.Sources {
		var err error
		if samplers[i], err = newSampler(source.Corpus, source.Shape); err != nil {
			return train.Phase{}, err
		}
		fmt.Fprintln(plan, source.Shape, source.Corpus.Pairs)
	}
	var prepare func() error
	if phase.PullBack > 0 {
		prepare = func() error { return model.PullBack(t.EncoderDir, phase.PullBack) }
	}
	return train.Phase{
		Prepare: prepare, HeadsOnly: prepare != nil,
		Steps: phase.Steps, FirstRate: phase.Rate[0], LastRate: phase.Rate[1], Plan: fmt.Sprintf("%x", plan.Sum(nil)),
		Loss: func(step int) (string, tensor.Tensor) {
			sampler := samplers[step%len(samplers)]
			return sampler.Name, model.Loss(sampler.draw(rand.New(rand.NewPCG(t.Seed, uint64(index)<<32+uint64(step)))))
		},
	}, nil
}
