package config

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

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

const (
	maxRelationTypes = 200
	maxExamples      = 500
	maxExampleRunes  = 2000
	maxNameRunes     = 100
)

// With returns the types with others added, which replace those of the same name.
func (r Relations) With(others Relations) Relations {
	kept := slices.DeleteFunc(slices.Clone(r), func(t RelationType) bool { return others.index(t.Name) >= 0 })
	return append(kept, others...)
}

func (r Relations) index(name string) int {
	return slices.IndexFunc(r, func(t RelationType) bool { return strings.EqualFold(t.Name, name) })
}

func (r Relations) validate() error {
	if len(r) > maxRelationTypes {
		return fmt.Errorf("relations has %d types, and the limit is %d", len(r), maxRelationTypes)
	}
	var rules []settingRule
	for i, t := range r {
		key := fmt.Sprintf("relations[%d]", i)
		rules = append(rules,
			settingRule{key, strings.TrimSpace(t.Name) != "", "needs a name"},
			settingRule{key + ".name", utf8.RuneCountInString(t.Name) <= maxNameRunes, fmt.Sprintf("is longer than %d characters", maxNameRunes)},
			settingRule{key + ".name", t.Name == "" || r.index(t.Name) == i, fmt.Sprintf("%q is taken by an earlier type: join their examples", t.Name)},
			settingRule{key, len(t.Examples) > 0, "needs examples, such as " + sampleExample + "; five work well"},
			settingRule{key, len(t.Examples)+len(t.Counterexamples) <= maxExamples, fmt.Sprintf("has more than %d examples and counterexamples", maxExamples)},
			settingRule{key + ".threshold", t.Threshold >= 0 && t.Threshold < 1, "must lie between 0 and 1, such as 0.8"},
		)
		for name, list := range map[string]Examples{"examples": t.Examples, "counterexamples": t.Counterexamples} {
			if k := slices.Index(list, ""); k >= 0 {
				rules = append(rules, settingRule{key + "." + name, false, fmt.Sprintf("has nothing in item %d: remove its dash", k+1)})
			}
		}
		for k, counter := range t.Counterexamples {
			at := fmt.Sprintf("%s.counterexamples[%d]", key, k)
			rules = append(rules, settingRule{at, counter == "" || !slices.Contains(t.Examples, counter), "is also among the examples: keep one"})
		}
	}
	return brokenRules(rules)
}

// ParseRelations reads a `relations` list, with or without that key. name stands for the text in errors.
func ParseRelations(name, text string) (Relations, error) {
	var file struct {
		Relations Relations `yaml:"relations"`
	}
	d := &decoder{origins: map[string]string{}}
	if bareList.MatchString(text) {
		d.parse(yamlSource{name: name, numbered: true}, text, setting{"relations", reflect.ValueOf(&file.Relations).Elem()})
	} else {
		d.file(name, text, reflect.ValueOf(&file).Elem())
	}
	if err := errors.Join(d.faults...); err != nil {
		return nil, err
	}
	if err := file.Relations.validate(); err != nil {
		return nil, d.locate(err)
	}
	return file.Relations, nil
}

var bareList = regexp.MustCompile(`\A(\s*(#.*|---\s*)\n)*\s*(-\s|\[)`)

// addRelationsFile adds the types of causalgf.file.
func (c *Config) addRelationsFile() error {
	if c.CausalGF.File == "" {
		return nil
	}
	text, err := readText(c.CausalGF.File)
	if err != nil {
		return fmt.Errorf("reading the relation types: %w", err)
	}
	more, err := ParseRelations(c.CausalGF.File, text)
	c.Relations = c.Relations.With(more)
	return err
}
