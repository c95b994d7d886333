package train

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/weights"
)

// start builds the model that the run begins or resumes with.
func (j Joint) start(checkpoint *Checkpoint, rehearsed bool) (*joint.Model, error) {
	examples := allOf(j.Data)
	manifest := weights.Manifest{
		Version: j.Version, Encoder: weights.Base{Name: j.Encoder}, Data: j.Corpora(), Confidence: weights.Uncalibrated(),
		Schema: labelled.SchemaOf(examples), Syntax: syntaxOf(examples), Allowed: da4jie.CountAllowed(examples), Without: j.Without,
	}
	if j.Schema != nil {
		manifest.Schema = *j.Schema
	}
	params := &nn.Params{Sources: checkpoint.Sources, Fresh: true, Seed: j.Seed}
	if j.Encoder == "" {
		if err := j.inherit(&manifest, params, examples, rehearsed); err != nil {
			return nil, err
		}
	}
	if len(manifest.Syntax.Deps) == 0 {
		return nil, errors.New("a new encoder needs a parser: add a CoNLL-U treebank, such as UD English-EWT, to the files")
	}
	return joint.Build(manifest, j.EncoderDir, j.Device, params)
}

// inherit starts from a trained model. If no trees are given, its parser and the layers below stay as they are.
func (j Joint) inherit(manifest *weights.Manifest, params *nn.Params, examples []labelled.Example, rehearsed bool) error {
	parent, file, err := weights.Read(j.From)
	if err != nil {
		return err
	}
	if len(manifest.Syntax.Deps) == 0 {
		params.Freeze = func(name string) bool { return joint.FeedsParser(name, parent.Syntax) }
	}
	manifest.Encoder, manifest.Syntax = parent.Encoder, parent.Syntax
	manifest.Without = slices.Compact(slices.Sorted(slices.Values(slices.Concat(parent.Without, j.Without))))
	manifest.Data = append(manifest.Data, "model "+parent.Version)

	stored := nn.FileSource(file, strings.Clone)
	switch {
	case rehearsed:
		// Rehearsal keeps the scores near the parent's, so its calibration still holds.
		manifest.Schema, manifest.Confidence = labelled.Widen(parent.Schema, examples), parent.Confidence
		manifest.Allowed = da4jie.Allowed(parent.Allowed).Widen(parent.Schema, manifest.Schema, examples)
		params.Sources = append(params.Sources, da4jie.Widen(stored, parent.Schema, manifest.Schema))
	case j.Schema != nil && reflect.DeepEqual(*j.Schema, parent.Schema):
		for slot, types := range parent.Allowed {
			manifest.Allowed[slot] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(types, manifest.Allowed[slot]))))
		}
		params.Sources = append(params.Sources, stored)
	default:
		fmt.Fprintf(j.Progress, "the new model has new heads, and the labels of its training data alone, in place of those of model %s\n", parent.Version)
		params.Sources = append(params.Sources, func(name string) (weights.Array, bool, error) {
			if strings.HasPrefix(name, da4jie.HeadPrefix) {
				return weights.Array{}, false, nil
			}
			return stored(name)
		})
	}
	return nil
}

func allOf(data map[string][]labelled.Example) (examples []labelled.Example) {
	for _, name := range slices.Sorted(maps.Keys(data)) {
		examples = append(examples, data[name]...)
	}
	return examples
}

func syntaxOf(examples []labelled.Example) weights.Syntax {
	deps, pos, tags := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, example := range examples {
		for _, arc := range example.Tree {
			deps[arc.Dep], pos[arc.POS], tags[arc.Tag] = true, true, true
		}
	}
	return weights.Syntax{Deps: slices.Sorted(maps.Keys(deps)), POS: slices.Sorted(maps.Keys(pos)), Tags: slices.Sorted(maps.Keys(tags))}
}
