// Package causalgf recognises relation types from a few examples, after Bai et
// al., "Always the Best Fit: Adaptive Domain Gap Filling from Causal Perspective
// for Few-Shot Relation Extraction" (2023).
package causalgf

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"factmill/models/encoder"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/models/weights"
)

//go:embed base
var shipped embed.FS

// Variant is the whole method, or one of the paper's ablations.
type Variant struct {
	// start holds the effect weights W. A view that starts at zero is left out.
	start [views]float32
	// fixed keeps W as it starts.
	fixed bool
	// softmax replaces the hinge loss.
	softmax bool
}

// Full names the whole method, and Plain a prototypical network with none of it.
const Full, Plain = "full", "prototypical"

var paperWeights = [views]float32{Context: 1, Structure: 0.5, Entities: 0.5, Label: 1}

var variants = map[string]Variant{
	Full:                {start: paperWeights},
	"no-counterfactual": {start: [views]float32{Context: 1, Label: 1}},
	"no-estimation":     {start: [views]float32{1, 1, 1, 1}, fixed: true},
	"no-adjustment":     {start: paperWeights, fixed: true},
	Plain:               {start: [views]float32{Context: 2}, fixed: true, softmax: true},
}

// Variants lists the names that a manifest may give.
func Variants() []string { return slices.Sorted(maps.Keys(variants)) }

const (
	// scale turns weighted cosines into scores.
	scale = 8
	// noneVectors counts the learned prototypes of "none of these".
	noneVectors = 8
)

// Model is an encoder with the weights of the views. It is safe for concurrent use while it does not learn.
type Model struct {
	Manifest weights.Manifest
	Device   tensor.Device
	Params   *nn.Params

	variant  Variant
	bert     *encoder.BERT
	prompter prompter
	roles    tensor.Tensor
	// direction tells the label view which span is the head.
	direction nn.Linear
	// choice weighs the views to choose among types: the paper's W. detection weighs them against "none".
	choice, detection tensor.Tensor
	none              nn.Linear
	// gate and gateNone make the same decision from the structure alone.
	gate        tensor.Tensor
	gateNone    nn.Linear
	backgrounds [views]background
	weights     viewWeights
}

// Read opens a CausalGF folder, or the shipped weights if dir is empty.
func Read(dir string) (weights.Manifest, nn.Source, error) {
	manifest, file, err := weights.ReadOr(shipped, dir)
	if err != nil {
		return manifest, nil, err
	}
	if manifest.CausalGF == "" {
		return manifest, nil, fmt.Errorf("%s holds an extractor: name a folder that `factmill train causalgf` wrote", dir)
	}
	return manifest, nn.FileSource(file, strings.Clone), nil
}

// Load opens what Read does. encoderDir, if given, holds the pretrained encoder in place of the download.
func Load(dir, encoderDir string, device tensor.Device) (*Model, error) {
	manifest, source, err := Read(dir)
	if err != nil {
		return nil, err
	}
	return Build(manifest, encoderDir, device, &nn.Params{Sources: []nn.Source{source}})
}

// Build makes the model that a manifest describes. The lowest third of the encoder stays as pretrained.
func Build(manifest weights.Manifest, encoderDir string, device tensor.Device, params *nn.Params) (*Model, error) {
	variant, known := variants[manifest.CausalGF]
	if !known {
		return nil, fmt.Errorf("CausalGF has no variant %q (it has %s)", manifest.CausalGF, strings.Join(Variants(), ", "))
	}
	base, err := encoder.OpenCheckpoint(manifest.Encoder.Or(encoderDir))
	if err != nil {
		return nil, err
	}
	defer base.Close()
	manifest.Encoder.Files = base.Base.Files
	params.Base = base.Weights
	params.Freeze = func(name string) bool {
		return !params.Fresh || StaysPretrained(name, base.Config) || strings.HasPrefix(name, backgroundPrefix) || variant.fixed && name == "causalgf.choice"
	}
	params.Sources = append(params.Sources, func(name string) (weights.Array, bool, error) {
		if !StaysPretrained(name, base.Config) {
			return weights.Array{}, false, nil
		}
		return base.Weights(name)
	})
	m := &Model{Manifest: manifest, Device: device, Params: params, variant: variant, prompter: newPrompter(base.Tokenizer)}
	err = tensor.Infer(device, func() { m.build(params, base.Config) })
	if err = errors.Join(err, params.Done()); err == nil {
		err = tensor.Infer(device, func() { m.weights = m.readWeights() })
	}
	if err != nil {
		m.Close()
		return nil, fmt.Errorf("loading CausalGF: %w", err)
	}
	return m, nil
}

func (m *Model) build(p *nn.Params, c encoder.Config) {
	m.bert = encoder.NewBERT(p, c)
	m.roles = p.New("causalgf.roles", nn.Constant(0), int(views)*int(roles), c.Hidden)
	m.direction = nn.ZeroLinear(p, "causalgf.direction", 2*c.Hidden, c.Hidden)
	start := func(_ *rand.Rand, view int) float32 { return m.variant.start[view] }
	m.choice, m.detection = p.New("causalgf.choice", start, int(views)), p.New("causalgf.detection", start, int(views))
	m.none = nn.NewLinear(p, "causalgf.none", 2*c.Hidden, noneVectors)
	m.gate, m.gateNone = p.New("causalgf.gate", nn.Constant(1.5), 1), nn.NewLinear(p, "causalgf.gate_none", 2*c.Hidden, noneVectors)
	for view, size := range [views]int{Context: 2, Structure: 2, Entities: 2, Label: 1} {
		m.backgrounds[view] = newBackground(p, View(view), size*c.Hidden)
	}
}

func frozenLayers(c encoder.Config) int { return max(1, c.Layers/3) }

// StaysPretrained reports whether a parameter always comes from the pretrained encoder.
func StaysPretrained(name string, c encoder.Config) bool {
	for layer := range frozenLayers(c) {
		if strings.HasPrefix(name, encoder.LayerPrefix(layer)) {
			return true
		}
	}
	return strings.HasPrefix(name, "embeddings.")
}

// PullBack moves the encoder a share of the way back to the pretrained one.
func (m *Model) PullBack(encoderDir string, share float64) error {
	base, err := encoder.OpenCheckpoint(m.Manifest.Encoder.Or(encoderDir))
	if err != nil {
		return err
	}
	defer base.Close()
	pretrained := &nn.Params{Sources: []nn.Source{base.Weights}}
	defer pretrained.Free()
	err = tensor.Infer(m.Device, func() {
		for _, param := range m.Params.All {
			if param.Pretrained && !param.Frozen {
				param.Value.MoveToward(pretrained.New(param.Name, nil, param.Value.Shape()...), share)
			}
		}
	})
	return errors.Join(err, pretrained.Done())
}

// Close frees the weights.
func (m *Model) Close() { m.Params.Free() }

// Save writes a model folder in half precision, without what the pretrained encoder supplies.
func (m *Model) Save(dir string) error {
	var arrays map[string]weights.Array
	learned := func(name string) bool { return !StaysPretrained(name, m.bert.Config) }
	if err := tensor.Infer(m.Device, func() { arrays = m.Params.Export("F16", learned) }); err != nil {
		return err
	}
	return weights.Write(dir, m.Manifest, arrays)
}

// used lists the views that the variant has.
func (m *Model) used() []View {
	var used []View
	for view, weight := range m.variant.start {
		if weight != 0 {
			used = append(used, View(view))
		}
	}
	return used
}
