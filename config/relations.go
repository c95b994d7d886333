package config

// CausalGF configures the stage that finds relation types from examples.
type CausalGF struct {
	// Starter switches the built-in types on.
	Starter bool `yaml:"starter"`
	// File holds more types, which Load adds to Relations.
	File string `yaml:"file"`
	// MaxPairs caps the pairs that are checked for one type in one sentence.
	MaxPairs int `yaml:"max_pairs"`
	// Dir is a folder of trained weights; empty means the shipped ones.
	Dir string `yaml:"dir"`
}

func defaultCausalGF() CausalGF { return CausalGF{Starter: true, MaxPairs: 12} }

func (c CausalGF) validate() error {
	return brokenRules([]settingRule{{"causalgf.max_pairs", c.MaxPairs >= 1 && c.MaxPairs <= 1000, "must be 1 to 1000"}})
}

// Relations are the types that users define by examples.
type Relations []RelationType

// RelationType is one of them.
type RelationType struct {
	Name            string   `yaml:"name"`
	Description     string   `yaml:"description"`
	Examples        Examples `yaml:"examples"`
	Counterexamples Examples `yaml:"counterexamples"`
	// Symmetric types hold in both directions, and are reported once.
	Symmetric bool `yaml:"symmetric"`
	// Head and Tail list entity types, in place of those that the examples show.
	Head []string `yaml:"head"`
	Tail []string `yaml:"tail"`
	// Threshold is the lowest confidence that is reported; 0 means the default.
	Threshold float64 `yaml:"threshold"`
}

func (t RelationType) definition() definition {
	return definition{t.Name, texts(t.Examples), texts(t.Counterexamples), t.Threshold}
}

// With returns the types with others added, which replace those of the same name.
func (r Relations) With(others Relations) Relations { return withTypes(r, others) }

func (r Relations) validate() error {
	return validateTypes("relations", r, sampleExample+"; five work well")
}

// ParseRelations reads a `relations` list, with or without that key. name stands for the text in errors.
func ParseRelations(name, text string) (Relations, error) {
	var file typeFile
	if err := file.parse(name, text, "relations"); err != nil {
		return nil, err
	}
	return file.Relations, nil
}
