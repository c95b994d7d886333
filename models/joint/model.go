// Package joint puts the parser and DA4JIE on one encoder, so that one pass serves both.
package joint

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"factmill/document"
	"factmill/models/da4jie"
	"factmill/models/encoder"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/parser"
	"factmill/models/tensor"
	"factmill/models/weights"
)

// Model is an encoder with a parser on its lower layers and an extractor on top.
// It is safe for concurrent use while it does not learn.
type Model struct {
	Manifest weights.Manifest
	Device   tensor.Device
	Params   *nn.Params

	encoder   *encoder.WordEncoder
	parser    *parser.Parser
	extractor *da4jie.Extractor
}

// Load opens a model folder, or the shipped model if dir is empty. encoderDir,
// if given, holds the pretrained encoder in place of the download.
func Load(dir, encoderDir string, device tensor.Device) (*Model, error) {
	manifest, file, err := weights.Read(dir)
	if err != nil {
		return nil, err
	}
	if manifest.CausalGF != "" {
		return nil, fmt.Errorf("%s holds a CausalGF model: name it in causalgf.dir", dir)
	}
	return Build(manifest, encoderDir, device, &nn.Params{Sources: []nn.Source{nn.FileSource(file, strings.Clone)}, Freeze: func(string) bool { return true }})
}

// Build makes the model that a manifest describes. If params is Fresh, the base
// encoder supplies the layers that params' sources lack.
func Build(manifest weights.Manifest, encoderDir string, device tensor.Device, params *nn.Params) (*Model, error) {
	base, err := encoder.OpenCheckpoint(manifest.Encoder.Or(encoderDir))
	if err != nil {
		return nil, err
	}
	defer base.Close()
	manifest.Encoder.Files = base.Base.Files
	manifest.Syntax.Layers = cmp.Or(manifest.Syntax.Layers, max(1, base.Config.Layers*2/3))
	if manifest.Syntax.Layers > base.Config.Layers {
		return nil, fmt.Errorf("the parser reads %d layers, and %s has %d", manifest.Syntax.Layers, base.Base.Name, base.Config.Layers)
	}
	params.Base = base.Weights
	return assemble(manifest, device, params, base)
}

func assemble(manifest weights.Manifest, device tensor.Device, params *nn.Params, base *encoder.Checkpoint) (*Model, error) {
	m := &Model{Manifest: manifest, Device: device, Params: params}
	err := tensor.Infer(device, func() {
		m.encoder = encoder.NewWordEncoder(params, base)
		m.parser = parser.New(params, manifest.Syntax, base.Config.Hidden)
		m.extractor = da4jie.New(params, m.encoder.BERT, manifest.Schema, manifest.Syntax.Deps, manifest.Without)
	})
	if err = errors.Join(err, params.Done()); err != nil {
		m.Close()
		return nil, fmt.Errorf("loading the model: %w", err)
	}
	return m, nil
}

// SetThresholds applies the setting model.thresholds, before the model is in use.
func (m *Model) SetThresholds(thresholds map[string]float64) error {
	if err := m.Manifest.Confidence.SetThresholds(thresholds, m.Manifest.Schema); err != nil {
		return fmt.Errorf("model.thresholds: %w", err)
	}
	return nil
}

// Close frees the weights.
func (m *Model) Close() { m.Params.Free() }

// Save writes a model folder. Half precision halves its size, and the scores do not notice.
func (m *Model) Save(dir string) error {
	var arrays map[string]weights.Array
	if err := tensor.Infer(m.Device, func() { arrays = m.Params.Export("F16", nil) }); err != nil {
		return err
	}
	return weights.Write(dir, m.Manifest, arrays)
}

// Pieces counts what a sentence costs the encoder.
func (m *Model) Pieces(words []string) int { return encoder.Length(m.encoder.Tokenizer.Words(words)) }

// Hidden is the encoder's width.
func (m *Model) Hidden() int { return m.encoder.Config.Hidden }

func (m *Model) split(sentences [][]string) [][]encoder.Word {
	words := make([][]encoder.Word, len(sentences))
	for i, sentence := range sentences {
		words[i] = m.encoder.Tokenizer.Words(sentence)
	}
	return words
}

func (m *Model) encode(examples []labelled.Example, depth int) encoder.Encoding {
	return m.encoder.Encode(m.split(labelled.WordsOf(examples)), depth)
}

// ParserLoss is the loss on examples with trees that each fit a window, inside a session.
func (m *Model) ParserLoss(examples []labelled.Example) tensor.Tensor {
	trees := make([][]document.Arc, len(examples))
	for i, example := range examples {
		trees[i] = example.Tree
	}
	return m.parser.Loss(m.encode(examples, m.Manifest.Syntax.Layers), trees)
}

// Read passes examples that each fit a window through the extractor, inside a session.
// The trees are the parser's own, as they are in serving.
func (m *Model) Read(examples []labelled.Example) da4jie.Pass {
	e := m.encode(examples, m.encoder.Config.Layers)
	return m.extractor.Read(e, m.parser.Parse(e))
}

// FeedsParser reports whether a parameter bears on the parser's output.
func FeedsParser(name string, syntax weights.Syntax) bool {
	for layer := range syntax.Layers {
		if strings.HasPrefix(name, encoder.LayerPrefix(layer)) {
			return true
		}
	}
	return strings.HasPrefix(name, "embeddings.") || strings.HasPrefix(name, "parser.")
}

// Chains returns what a student needs besides the lessons, inside a session.
func (m *Model) Chains() da4jie.Chains { return m.extractor.Chains() }
