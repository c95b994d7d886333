package joint

import (
	"fmt"
	"strings"

	"factmill/models/encoder"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/models/weights"
)

// Copy returns a model whose upper layers and extractor are its own, and may learn if
// asked. It shares the parser and the layers below with m, which must outlive it.
func (m *Model) Copy(learns bool) (*Model, error) {
	var own map[string]weights.Array
	if err := tensor.Infer(m.Device, func() { own = m.Params.Export("F32", m.adaptable) }); err != nil {
		return nil, err
	}
	return m.derive(m.Manifest, learns, func(name string) (weights.Array, bool, error) {
		array, found := own[name]
		return array, found, nil
	})
}

// Adapted builds a stored, adapted copy of m, and shares with m what Copy does.
func (m *Model) Adapted(manifest weights.Manifest, file *weights.File) (*Model, error) {
	if manifest.AdaptedFrom != m.Manifest.SHA256 {
		return nil, fmt.Errorf("model %s was not adapted from model %s", manifest.Version, m.Manifest.Version)
	}
	manifest.Confidence = m.Manifest.Confidence // with the thresholds that are configured now
	return m.derive(manifest, false, nn.FileSource(file, strings.Clone))
}

func (m *Model) adaptable(name string) bool { return !FeedsParser(name, m.Manifest.Syntax) }

func (m *Model) derive(manifest weights.Manifest, learns bool, source nn.Source) (*Model, error) {
	params := &nn.Params{Sources: []nn.Source{source}, Freeze: func(string) bool { return !learns }, Shared: map[string]nn.Param{}}
	for _, param := range m.Params.All {
		if !m.adaptable(param.Name) {
			params.Shared[param.Name] = param
		}
	}
	return assemble(manifest, m.Device, params, &encoder.Checkpoint{Config: m.encoder.Config, Tokenizer: m.encoder.Tokenizer})
}
