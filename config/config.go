// Package config holds factmill's settings. Each has a default, which a YAML
// file, a FACTMILL_* variable and a flag override, in that order.
package config

import "errors"

// Config is every setting. Each section has its own file.
type Config struct {
	Kafka   Kafka   `yaml:"kafka"`
	Topics  Topics  `yaml:"topics"`
	Search  Search  `yaml:"search"`
	Output  Output  `yaml:"output"`
	Service Service `yaml:"service"`
	Skip    Skip    `yaml:"skip"`
	Model   Model   `yaml:"model"`
	Batch   Batch   `yaml:"batch"`
	Resolve Resolve `yaml:"resolve"`
	Log     Log     `yaml:"log"`

	CausalGF  CausalGF  `yaml:"causalgf"`
	Relations Relations `yaml:"relations"`
	Events    Events    `yaml:"events"`
	// EventsFile holds more event types, which Load adds to Events.
	EventsFile string  `yaml:"events_file"`
	Adapt      Adapt   `yaml:"adapt"`
	Watches    Watches `yaml:"watches"`
}

// Default returns the settings that apply with no file and no variables.
func Default() Config {
	return Config{
		Kafka:   defaultKafka(),
		Topics:  defaultTopics(),
		Search:  defaultSearch(),
		Service: defaultService(),
		Model:   defaultModel(),
		Batch:   defaultBatch(),
		Resolve: defaultResolve(),
		Log:     defaultLog(),

		CausalGF: defaultCausalGF(),
		Adapt:    defaultAdapt(),
	}
}

// Validate reports the faults of every section at once.
func (c Config) Validate() error {
	return errors.Join(
		c.Kafka.validate(),
		c.Topics.validate(),
		c.Search.validate(),
		c.Output.validate(),
		c.Service.validate(),
		c.Model.validate(),
		c.Batch.validate(),
		c.Resolve.validate(),
		c.Log.validate(),
		c.CausalGF.validate(),
		c.Relations.validate(),
		c.Events.validate(),
		c.Adapt.validate(c.Topics),
		c.Watches.validate(),
	)
}
