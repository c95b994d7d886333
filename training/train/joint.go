package train

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"factmill/document"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// Joint is a run that trains the parser and the extractor.
type Joint struct {
	Settings
	// Data holds the examples of each corpus that Settings names.
	Data map[string][]labelled.Example
	// Target, if given, is unlabelled text. IrDA aligns the extractor with it in the
	// last phase, with one of da4jie.Graphs. The CRFs must find spans by then.
	Target []labelled.Example
	Graph  string
	Lambda float64
	// Teacher is needed if a phase has lessons.
	Teacher Teacher
	// Schema may be nil, to take the labels from Data.
	Schema *document.Schema
	// From is the model to start from if Settings names no encoder; empty means the shipped one.
	From string
	// Labels is one of LabelChoices, and says what becomes of From's labels if Schema is nil. Empty means AutoLabels.
	Labels string
	// LeastSteps lengthens a phase on few sentences, if the run starts from a trained model and Schema is nil.
	LeastSteps int
	// EncoderDir replaces the download of the pretrained encoder.
	EncoderDir string
	// Out gets the checkpoint and the model, which is named Version.
	Out, Version string
	Seed         uint64
	Device       tensor.Device
	Progress     io.Writer
}

// Add puts examples of the user's own into the last phase, making one if there is none.
func (j *Joint) Add(name string, examples []labelled.Example, passes float64) error {
	for _, example := range examples {
		if j.Schema == nil {
			break
		}
		if err := example.Check(*j.Schema); err != nil {
			return err
		}
	}
	if len(j.Phases) == 0 {
		j.Phases = []Mix{{Passes: map[string]float64{}, Rate: [2]float64{1, 0}}}
	}
	j.Data[name] = append(j.Data[name], examples...)
	j.Phases[len(j.Phases)-1].Passes[name] = passes
	return nil
}

// Run trains, or resumes, and writes the model to Out.
func (j Joint) Run(ctx context.Context) error {
	checkpoint, err := OpenCheckpoint(j.Out)
	if err != nil {
		return err
	}
	defer checkpoint.Close()
	// A recipe brings its own schema, and corpora enough to keep it alive.
	fromFiles := j.Encoder == "" && j.Schema == nil
	var rehearsal *rehearsal
	if fromFiles {
		if j.Data, rehearsal, err = j.meetParent(ctx); err != nil {
			return err
		}
	}
	if rehearsal != nil {
		defer rehearsal.parent.Close()
	}
	model, err := j.start(checkpoint, rehearsal != nil)
	if err != nil {
		return err
	}
	defer model.Close()

	adversary, err := NewAdversary(model, cmp.Or(j.Graph, da4jie.NoGraph), j.Lambda, checkpoint.Sources, j.Seed)
	if err != nil {
		return err
	}
	defer adversary.Params.Free()
	lessons, err := j.openLessons(model, checkpoint.Sources)
	if err != nil {
		return err
	}
	defer lessons.close()
	losses := batchLosses{model, lessons, adversary, NewSampler(model, j.Target), j.BatchPieces}

	decks := map[string]*deck{}
	for name, examples := range j.Data {
		decks[name] = newDeck(itemsOf(model, examples), j.Seed, name)
	}
	var phases []Phase
	for i, mix := range j.Phases {
		var batches [][]item
		if random := rand.New(rand.NewPCG(j.Seed, uint64(i))); fromFiles {
			batches = planByPass(decks, mix.Passes, j.BatchPieces, j.LeastSteps, random)
		} else {
			batches = plan(decks, mix.Passes, j.BatchPieces, random)
		}
		if len(batches) == 0 {
			return fmt.Errorf("phase %d has nothing to train on: its sentences carry no labels, or it has too few passes", i+1)
		}
		batches = lessons.mixInto(batches, mix.Lessons)
		phase := Phase{
			Steps: len(batches), FirstRate: mix.Rate[0], LastRate: mix.Rate[1], Plan: fingerprint(batches),
			Loss: func(step int) (string, tensor.Tensor) { return losses.loss(batches[step], nil, 0) },
		}
		if i == len(j.Phases)-1 && len(j.Target) > 0 && j.Graph != da4jie.NoGraph {
			phase.Plan += fmt.Sprintf(" %s %g %s", j.Graph, j.Lambda, fingerprint([][]item{losses.target.items}))
			phase.Loss = func(step int) (string, tensor.Tensor) {
				return losses.loss(batches[step], rand.New(rand.NewPCG(j.Seed, uint64(step))), float64(step)/float64(len(batches)))
			}
		}
		if rehearsal != nil {
			phase = rehearsal.join(phase, model, j.BatchPieces, j.Seed+uint64(i)<<32)
		}
		phases = append(phases, phase)
	}
	loop := Loop{&nn.Params{All: slices.Concat(model.Params.All, adversary.Params.All, lessons.params.All)}, j.Device, checkpoint, j.Seed, j.EncoderRate, j.HeadRate, j.Progress}
	if err := loop.Run(ctx, phases); err != nil {
		return err
	}
	return model.Save(j.Out)
}

func itemsOf(model *joint.Model, examples []labelled.Example) []item {
	var items []item
	for _, whole := range examples {
		for _, example := range model.Windowed(whole) {
			pieces := model.Pieces(example.Words)
			if len(example.Tree) > 0 {
				items = append(items, item{example, pieces, true})
			}
			if example.HasFacts() {
				items = append(items, item{example, pieces, false})
			}
		}
	}
	return items
}

// batchLosses turns batches into losses.
type batchLosses struct {
	model     *joint.Model
	lessons   *lessons
	adversary *Adversary
	target    Sampler
	pieces    int
}

// loss adds IrDA's term, at a share of its phase, if it has random numbers to draw target text with.
func (l batchLosses) loss(batch []item, random *rand.Rand, done float64) (task string, loss tensor.Tensor) {
	examples := examplesOf(batch)
	if batch[0].parse {
		return "parser", l.model.ParserLoss(examples)
	} else if !slices.ContainsFunc(examples, labelled.Example.HasFacts) {
		return "lesson", l.lessons.loss(batch)
	}
	source := l.model.Read(examples)
	loss = source.Loss(examples)
	if random != nil {
		loss = loss.Add(l.adversary.Loss(source, l.model.Read(l.target.Draw(l.pieces, random)), done))
	}
	return "extractor", loss
}

func examplesOf(batch []item) []labelled.Example {
	examples := make([]labelled.Example, len(batch))
	for i, item := range batch {
		examples[i] = item.example
	}
	return examples
}
