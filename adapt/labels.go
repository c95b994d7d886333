package adapt

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/training/corpus"
)

const (
	// One in labelsHeldOut of the operator's target sentences gates a round, and is never trained on.
	labelsHeldOut = 4
	// leastLabels is how many of those it takes to decide.
	leastLabels = 10
)

// ReadLabels reads an operator's file for a model, without the sentences that a review skipped. An empty path gives no examples.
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
	return slices.DeleteFunc(examples, func(e labelled.Example) bool { return !e.HasFacts() }), nil
}

// splitLabels leaves heldOut empty if it would be too small to decide. Those sentences still wait for the file to grow.
func splitLabels(all []labelled.Example) (training, heldOut []labelled.Example) {
	if training, heldOut = splitBy(all, labelsHeldOut, wordsKey); len(heldOut) < leastLabels {
		return training, nil
	}
	return training, heldOut
}

// hashOf tells whether labels have changed. It is empty for none.
func hashOf(labels []labelled.Example) string {
	if len(labels) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, labels)))[:16]
}

// labelFile is a target's labels, which a review may add to while the service runs.
type labelFile struct {
	path     string
	changed  time.Time
	examples []labelled.Example
	hash     string
}

// read keeps the labels that it has if the file is unchanged, or faulty.
func (f *labelFile) read(model *joint.Model) error {
	if info, err := os.Stat(f.path); err == nil {
		if info.ModTime().Equal(f.changed) {
			return nil
		}
		f.changed = info.ModTime()
	} else if !f.changed.IsZero() { // It may be in the middle of being replaced.
		return nil
	}
	examples, err := ReadLabels(f.path, model)
	if err == nil {
		f.examples, f.hash = examples, hashOf(examples)
	}
	return err
}

func (f *labelFile) refresh(model *joint.Model) {
	if err := f.read(model); err != nil {
		slog.Error("a file of adapt.target_labels has become faulty; keeping its earlier labels", "cause", err)
	}
}
