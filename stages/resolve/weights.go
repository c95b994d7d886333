package resolve

import (
	"bytes"
	_ "embed" // for the weights
	"encoding/gob"
	"fmt"
	"sync"

	"factmill/models/scorer"
)

// decision is one of the questions that a learned scorer answers.
type decision int

const (
	whichLongerName decision = iota
	whichReferent
	// The rest stand in for the heads that a model may lack.
	whichFactuality
	whichTime
	hasEnded
	decisions
)

// Weights holds a scorer for each decision.
type Weights struct{ models [decisions]*scorer.Model }

const weightsFormat = "factmill links 1"

type storedWeights struct {
	Format string
	Models [decisions][]byte
}

//go:embed weights.bin
var weightsFile []byte

// shipped are the weights that `factmill train links` makes.
var shipped = sync.OnceValues(func() (*Weights, error) { return Decode(weightsFile) })

// Encode returns the stored form.
func (w *Weights) Encode() ([]byte, error) {
	stored := storedWeights{Format: weightsFormat}
	for d, model := range w.models {
		stored.Models[d] = model.Encode()
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(stored)
	return data.Bytes(), err
}

// Decode reads what Encode wrote.
func Decode(data []byte) (w *Weights, err error) {
	var stored storedWeights
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) != nil || stored.Format != weightsFormat {
		return nil, fmt.Errorf("not a whole file of weights in the format %q", weightsFormat)
	}
	w = &Weights{}
	for d, model := range stored.Models {
		if w.models[d], err = scorer.Decode(model); err != nil {
			return nil, err
		}
	}
	return w, nil
}
