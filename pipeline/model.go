package pipeline

import (
	"errors"

	"factmill/config"
	"factmill/document"
	"factmill/stages"
	"factmill/stages/relate"
	"factmill/stages/spot"
)

// Model is the neural stages as one: the extractor, and the relation types and event types from examples.
type Model struct {
	*relate.Stage
	Events *spot.Stage
}

// Annotate runs them all.
func (m Model) Annotate(sentences []*document.Sentence) error {
	return m.Events.Around(m.Stage).Annotate(sentences)
}

// After returns the stages with another extractor, such as an adapted one. The types are the same.
func (m Model) After(extractor stages.Model) stages.Model {
	return m.Events.Around(m.Stage.After(extractor))
}

// Configure switches to the config's types, also while Annotate runs. A faulty list leaves the old one in force.
func (m Model) Configure(cfg config.Config) error {
	return errors.Join(m.Stage.Configure(cfg), m.Events.Configure(cfg))
}

// Close frees all the weights.
func (m Model) Close() {
	m.Events.Close()
	m.Stage.Close()
}
