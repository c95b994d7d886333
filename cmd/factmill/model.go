package main

import (
	"errors"

	"factmill/document"
	"factmill/stages"
)

// loadedModel is a model that is ready to serve.
type loadedModel interface {
	stages.Model
	Schema() document.Schema
	Device() string
}

// openModel loads the configured weights onto the configured device.
func (a *app) openModel() (loadedModel, error) {
	return nil, errors.New("this build has no model stage")
}

// openRunner loads the model and builds the stages around it.
func (a *app) openRunner() (loadedModel, *stages.Runner, error) {
	model, err := a.openModel()
	if err != nil {
		return nil, nil, err
	}
	runner, err := stages.New(a.config, stages.Options{Model: model, Device: model.Device()})
	return model, runner, err
}
