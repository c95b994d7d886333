// Package pipeline is the one place where the models and the stages are
// assembled. Open it, Analyse documents with it, and Close it.
package pipeline

import (
	"context"
	"iter"

	"factmill/config"
	"factmill/document"
	"factmill/models/joint"
	"factmill/models/tensor"
	"factmill/stages"
	"factmill/stages/clean"
	"factmill/stages/extract"
	"factmill/stages/relate"
	"factmill/stages/segment"
	"factmill/stages/spot"
)

// Pipeline finds the facts in documents.
type Pipeline struct {
	config    config.Config
	extractor *extract.Model
	model     Model
}

// Open loads the configured models onto the configured device.
func Open(cfg config.Config) (*Pipeline, error) {
	m := cfg.Model
	extractor, err := extract.Open(extract.Options{Dir: m.Dir, Encoder: m.Encoder, Device: m.Device, Precision: m.Precision, Threads: m.Threads, Thresholds: m.Thresholds})
	if err != nil {
		return nil, err
	}
	relations, err := relate.Open(extractor, cfg)
	if err != nil {
		return nil, err
	}
	model := Model{relations, spot.New(extractor)}
	if err := model.Events.Configure(cfg); err != nil {
		model.Close()
		return nil, err
	}
	tensor.Trim()
	return &Pipeline{cfg, extractor, model}, nil
}

// Close frees the weights. No call of Analyse may still be running.
func (p *Pipeline) Close() { p.model.Close() }

// Analyse passes each document to use, with its facts, in input order and as soon as it is done.
// A document that fails, or an error among docs, is logged; the rest go on, and the result is
// then ErrIncomplete. An error from use ends the run.
func (p *Pipeline) Analyse(ctx context.Context, docs iter.Seq2[*document.Document, error], use func(*document.Document) error) error {
	runner, err := p.NewRunner(p.config)
	if err != nil {
		return err
	}
	return Run(ctx, runner, docs, func(done Result) error { return use(done.Document) })
}

// NewRunner builds the stages around the models, for a caller that measures them or varies their settings.
func (p *Pipeline) NewRunner(cfg config.Config) (*stages.Runner, error) {
	return stages.New(cfg, stages.Options{Model: p.model, Device: p.model.Device()})
}

// Model returns the neural stages.
func (p *Pipeline) Model() Model { return p.model }

// Base returns the extractor's network, from which adapted ones are made.
func (p *Pipeline) Base() *joint.Model { return p.extractor.Joint() }

// With returns Model with an adapted network in the place of Base.
func (p *Pipeline) With(adapted *joint.Model) stages.Model { return p.model.After(extract.Of(adapted)) }

// Sentences cleans and segments documents, without a model. It fails on the first error among them.
func Sentences(docs iter.Seq2[*document.Document, error]) (sentences []*document.Sentence, err error) {
	for doc, err := range docs {
		if err != nil {
			return nil, err
		}
		clean.Document(doc)
		segment.Document(doc)
		sentences = append(sentences, doc.Sentences...)
	}
	return sentences, nil
}
