package train

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"factmill/models/da4jie"
)

// Settings say how to train the parser and the extractor.
type Settings struct {
	// Encoder is a Hugging Face name or a folder to start from; empty means a trained model.
	Encoder string `yaml:"encoder"`
	// BatchPieces is the padded size of a batch.
	BatchPieces int     `yaml:"batch_pieces"`
	EncoderRate float64 `yaml:"encoder_rate"`
	HeadRate    float64 `yaml:"head_rate"`
	// Without names the parts of CiSL to leave out. A trained model passes on its own.
	Without []string `yaml:"without_cisl"`
	Phases  []Mix    `yaml:"phases"`
}

// Mix is one phase of training.
type Mix struct {
	// Passes says how often each corpus is read. Each is spread evenly over the phase.
	Passes map[string]float64 `yaml:"passes"`
	// Lessons says how often the text of the teacher is read.
	Lessons float64 `yaml:"lessons"`
	// Rate scales the learning rates at the phase's start and end.
	Rate [2]float64 `yaml:"rate"`
}

// DefaultSettings suit a small encoder, and have no phases.
func DefaultSettings() Settings {
	return Settings{BatchPieces: 640, EncoderRate: 1e-4, HeadRate: 1e-3}
}

// ParseSettings reads YAML over the defaults.
func ParseSettings(text []byte) (Settings, error) {
	settings := DefaultSettings()
	if err := yaml.UnmarshalWithOptions(text, &settings, yaml.Strict()); err != nil {
		return settings, err
	}
	if settings.BatchPieces <= 0 || settings.EncoderRate < 0 || settings.HeadRate <= 0 {
		return settings, errors.New("batch_pieces and head_rate must be above zero, and encoder_rate not below it")
	}
	for _, part := range settings.Without {
		if !slices.Contains(da4jie.Parts, part) {
			return settings, fmt.Errorf("without_cisl: CiSL has no part %q (it has %s)", part, strings.Join(da4jie.Parts, ", "))
		}
	}
	for i, mix := range settings.Phases {
		if len(mix.Passes) == 0 || min(mix.Rate[0], mix.Rate[1]) < 0 || mix.Rate == [2]float64{} {
			return settings, fmt.Errorf("phase %d needs passes and a rate, such as `rate: [1, 0]`", i+1)
		}
	}
	return settings, nil
}

// Corpora names, sorted, all that the phases read.
func (s Settings) Corpora() []string {
	var names []string
	for _, mix := range s.Phases {
		for name := range mix.Passes {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// IsTaught reports whether any phase needs a teacher.
func (s Settings) IsTaught() bool {
	return slices.ContainsFunc(s.Phases, func(mix Mix) bool { return mix.Lessons > 0 })
}
