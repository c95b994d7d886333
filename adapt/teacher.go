package adapt

import (
	"errors"
	"fmt"
	"reflect"

	"factmill/config"
	"factmill/models/hub"
	"factmill/models/joint"
	"factmill/models/weights"
)

// Teacher is the model that a round learns from. It is loaded only for the start of a round.
type Teacher struct {
	// Name is empty if there is none, and Absence then says why.
	Name, Absence string
	load          func() (*joint.Model, error)
}

// ChooseTeacher follows adapt.teacher. It fails if that names a model that cannot teach this base.
func ChooseTeacher(cfg config.Config, base *joint.Model) (Teacher, error) {
	if cfg.Adapt.Teacher != "" {
		teacher, err := teacherIn(cfg.Adapt.Teacher, cfg.Model, base)
		if err != nil {
			return teacher, fmt.Errorf("adapt.teacher: %w", err)
		}
		return teacher, nil
	}
	teacher, err := teacherIn(weights.Large, cfg.Model, base)
	if err != nil {
		return Teacher{Absence: err.Error()}, nil //nolint:nilerr // Serving needs no teacher.
	}
	// What a user has trained into a model, the large one would teach it to forget.
	standard, err := weights.ReadManifest("")
	if base.Manifest.SHA256 != standard.SHA256 {
		return Teacher{Absence: fmt.Sprintf("model %s is your own, and %s could undo its training unless adapt.teacher asks for it", base.Manifest.Version, teacher.Name)}, err
	}
	return teacher, err
}

func teacherIn(dir string, settings config.Model, base *joint.Model) (Teacher, error) {
	manifest, err := weights.ReadManifest(dir)
	switch {
	case err != nil:
		return Teacher{}, err
	case manifest.SHA256 == base.Manifest.SHA256:
		return Teacher{}, fmt.Errorf("model %s serves, and cannot teach itself", manifest.Version)
	case !reflect.DeepEqual(manifest.Schema, base.Manifest.Schema):
		return Teacher{}, fmt.Errorf("model %s has other labels than %s, and cannot teach it", manifest.Version, base.Manifest.Version)
	}
	if settings.Encoder != "" {
		if _, _, err := hub.Locate(manifest.Encoder.Or(settings.Encoder)); err != nil {
			return Teacher{}, fmt.Errorf("model.encoder lacks a folder %s with the encoder of %s", manifest.Encoder.Folder(), manifest.Version)
		}
	}
	return Teacher{Name: manifest.Version, load: func() (*joint.Model, error) {
		model, err := joint.Load(dir, settings.Encoder, base.Device)
		if err != nil {
			return nil, fmt.Errorf("the teacher: %w", err)
		}
		// It is compared with models that go by these.
		if err := model.SetThresholds(settings.Thresholds); err != nil {
			model.Close()
			return nil, err
		}
		return model, nil
	}}, nil
}

// errNothingToLearn is why there is no round without a teacher or labels.
func (t Teacher) errNothingToLearn() error {
	return errors.New("there is nothing to learn from: " + t.Absence +
		fmt.Sprintf("; name a better model with the same labels in adapt.teacher, or give about %d labelled sentences or more", 2*leastLabels*labelsHeldOut))
}
