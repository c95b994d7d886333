package main

import (
	"factmill/models/joint"
	"factmill/stages"
	"factmill/stages/extract"
	"factmill/stages/relate"
)

// loadJoint loads the parser and the extractor, for one batch at a time.
func (a *app) loadJoint(threads int) (*joint.Model, error) {
	device, err := a.wholeDevice(threads)
	if err != nil {
		return nil, err
	}
	return joint.Load(a.config.Model.Dir, a.config.Model.Encoder, device)
}

func (a *app) openExtractor() (*extract.Model, error) {
	m := a.config.Model
	return extract.Open(extract.Options{Dir: m.Dir, Encoder: m.Encoder, Device: m.Device, Precision: m.Precision, Threads: m.Threads, Thresholds: m.Thresholds})
}

// openModel loads the configured weights onto the configured device.
func (a *app) openModel() (*relate.Stage, error) {
	extractor, err := a.openExtractor()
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
