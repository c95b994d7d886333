package main

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"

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

// newRunner builds the stages around a model. metrics may be nil.
func (a *app) newRunner(model loadedModel, metrics prometheus.Registerer) (*stages.Runner, error) {
	return stages.New(a.config, stages.Options{Model: model, Device: model.Device(), Metrics: metrics})
}
