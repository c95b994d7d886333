package main

import (
	"factmill/stages"
	"factmill/stages/extract"
	"factmill/stages/relate"
)

// openModel loads the configured weights onto the configured device.
func (a *app) openModel() (*relate.Stage, error) {
	m := a.config.Model
	extractor, err := extract.Open(extract.Options{Dir: m.Dir, Encoder: m.Encoder, Device: m.Device, Precision: m.Precision, Threads: m.Threads, Thresholds: m.Thresholds})
	if err != nil {
		return nil, err
	}
	return relate.Open(extractor, a.config)
}

// openRunner loads the model, which the caller closes, and builds the stages around it.
func (a *app) openRunner() (*relate.Stage, *stages.Runner, error) {
	model, err := a.openModel()
	if err != nil {
		return nil, nil, err
	}
	runner, err := stages.New(a.config, stages.Options{Model: model, Device: model.Device()})
	if err != nil {
		model.Close()
		return nil, nil, err
	}
	return model, runner, nil
}
