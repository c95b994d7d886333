// Package extract is the stage that parses sentences and finds their entities,
// relations and events, in one pass of the encoder.
package extract

import (
	"factmill/document"
	"factmill/models/joint"
	"factmill/models/tensor"
)

// Options choose the model and where it runs.
type Options struct {
	// Dir is a model folder; empty means the shipped model.
	Dir string
	// Encoder is a folder that replaces the download of the pretrained encoder.
	Encoder string
	// Device and Precision are as the settings of those names.
	Device, Precision string
	// Threads is how many CPU threads each batch may use.
	Threads int
	// Thresholds replace the model's own, by task or label.
	Thresholds map[string]float64
}

// Model is a stages.Model.
type Model struct{ joint *joint.Model }

// Open loads a model onto its device.
func Open(options Options) (*Model, error) {
	device, err := tensor.ChooseDevice(options.Device, options.Precision)
	if err != nil {
		return nil, err
	}
	tensor.SetThreads(options.Threads)
	model, err := joint.Load(options.Dir, options.Encoder, device)
	if err != nil {
		return nil, err
	}
	if err := model.SetThresholds(options.Thresholds); err != nil {
		model.Close()
		return nil, err
	}
	return &Model{model}, nil
}

// Of makes a stage of a loaded model.
func Of(model *joint.Model) *Model { return &Model{model} }

// Joint returns the model behind the stage.
func (m *Model) Joint() *joint.Model { return m.joint }

// Close frees the weights.
func (m *Model) Close() { m.joint.Close() }

// Version is the name that the model puts on its rows.
func (m *Model) Version() string { return m.joint.Manifest.Version }

// Schema lists the labels that the model gives.
func (m *Model) Schema() document.Schema { return m.joint.Manifest.Schema }

// Device is "cpu" or "cuda:N".
func (m *Model) Device() string { return m.joint.Device.String() }

// Cost counts a sentence's word pieces.
func (m *Model) Cost(sentence *document.Sentence) int { return m.joint.Pieces(sentence.Words()) }

// Annotate fills in each sentence's parse and facts, or changes nothing.
func (m *Model) Annotate(sentences []*document.Sentence) error {
	words, predicates := make([][]string, len(sentences)), make([][]document.Words, len(sentences))
	for i, sentence := range sentences {
		words[i] = sentence.Words()
		for _, predicate := range sentence.Predicates {
			predicates[i] = append(predicates[i], predicate.Trigger)
		}
	}
	analyses, err := m.joint.AnalyseWith(words, predicates)
	if err != nil {
		return err
	}
	for i, sentence := range sentences {
		analysis := analyses[i]
		for k, arc := range analysis.Tree {
			token := &sentence.Tokens[k]
			token.Head, token.Dep, token.POS, token.Tag = arc.Head, arc.Dep, arc.POS, arc.Tag
		}
		sentence.Mentions, sentence.Relations, sentence.Events = analysis.Mentions, analysis.Relations, analysis.Events
		sentence.Judged, sentence.Statuses = m.joint.Manifest.Schema.Judges, analysis.Statuses
		copy(sentence.Predicates, analysis.Predicates)
	}
	return nil
}
