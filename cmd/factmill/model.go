package main

import (
	"factmill/models/joint"
)

// loadJoint loads the parser and the extractor, for one batch at a time.
func (a *app) loadJoint(threads int) (*joint.Model, error) {
	device, err := a.wholeDevice(threads)
	if err != nil {
		return nil, err
	}
	return joint.Load(a.config.Model.Dir, a.config.Model.Encoder, device)
}
