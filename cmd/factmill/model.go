package main

import (
	"factmill/stages"
	"factmill/stages/extract"
)

// openModel loads the configured weights onto the configured device.
func (a *app) openModel() (*extract.Model, error) {
	m := a.config.Model
	return extract.Open(extract.Options{Dir: m.Dir, Encoder: m.Encoder, Device: m.Device, Threads: m.Threads})
}

// openRunner loads the model, which the caller closes, and builds the stages around it.
func (a *app) openRunner() (*extract.Model, *stages.Runner, error) {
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
