package train

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"factmill/document"
	"factmill/models/corpus"
	"factmill/models/joint"
	"factmill/models/tensor"
)

// Joint is a run that trains the parser and the extractor.
type Joint struct {
	Settings
	// Data holds the examples of each corpus that Settings names.
	Data map[string][]corpus.Example
	// Schema may be nil, to take the labels from Data.
	Schema *document.Schema
	// From is the model to start from if Settings names no encoder; empty means the shipped one.
	From string
	// EncoderDir replaces the download of the pretrained encoder.
	EncoderDir string
	// Out gets the checkpoint and the model, which is named Version.
	Out, Version string
	Seed         uint64
	Device       tensor.Device
	Progress     io.Writer
}

// Add puts examples of the user's own into the last phase, making one if there is none.
func (j *Joint) Add(name string, examples []corpus.Example, passes float64) error {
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
	model, err := j.start(checkpoint)
	if err != nil {
		return err
	}
	defer model.Close()

	decks := map[string]*deck{}
	for name, examples := range j.Data {
		decks[name] = newDeck(itemsOf(model, examples), j.Seed, name)
	}
	var phases []Phase
	for i, mix := range j.Phases {
		batches := plan(decks, mix.Passes, j.BatchPieces, rand.New(rand.NewPCG(j.Seed, uint64(i))))
		if len(batches) == 0 {
			return fmt.Errorf("phase %d has nothing to train on: its sentences carry no labels, or it has too few passes", i+1)
		}
		phases = append(phases, Phase{
			Steps: len(batches), FirstRate: mix.Rate[0], LastRate: mix.Rate[1], Plan: fingerprint(batches),
			Loss: func(step int) (string, tensor.Tensor) { return batchLoss(model, batches[step]) },
		})
	}
	loop := Loop{model.Params, j.Device, checkpoint, j.Seed, j.EncoderRate, j.HeadRate, j.Progress}
	if err := loop.Run(ctx, phases); err != nil {
		return err
	}
	return model.Save(j.Out)
}

func itemsOf(model *joint.Model, examples []corpus.Example) []item {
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

func batchLoss(model *joint.Model, batch []item) (task string, loss tensor.Tensor) {
	examples := make([]corpus.Example, len(batch))
	for i, item := range batch {
		examples[i] = item.example
	}
	if batch[0].parse {
		return "parser", model.ParserLoss(examples)
	}
	return "extractor", model.ExtractorLoss(examples)
}
