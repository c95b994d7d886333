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

// The limits of relation types, and those of event types.
const (
	maxTypes        = 200
	maxExamples     = 500
	maxExampleRunes = 2000
	maxNameRunes    = 100
)

// definition is what the two kinds of type have in common.
type definition struct {
	name                      string
	examples, counterexamples []string
	threshold                 float64
}

type definedByExamples interface{ definition() definition }

func texts[S ~[]E, E ~string](examples S) (all []string) {
	for _, e := range examples {
		all = append(all, string(e))
	}
	return all
}

func indexOf[T definedByExamples](types []T, name string) int {
	return slices.IndexFunc(types, func(t T) bool { return strings.EqualFold(t.definition().name, name) })
}

// withTypes returns the types with others added, which replace those of the same name.
func withTypes[T definedByExamples](types, others []T) []T {
	kept := slices.DeleteFunc(slices.Clone(types), func(t T) bool { return indexOf(others, t.definition().name) >= 0 })
	return append(kept, others...)
}

// validateTypes checks the list under a key. advice tells how examples are written.
func validateTypes[T definedByExamples](list string, types []T, advice string) error {
	if len(types) > maxTypes {
		return fmt.Errorf("%s has %d types, and the limit is %d", list, len(types), maxTypes)
	}
	var rules []settingRule
	for i, each := range types {
		key, t := fmt.Sprintf("%s[%d]", list, i), each.definition()
		rules = append(rules,
			settingRule{key, strings.TrimSpace(t.name) != "", "needs a name"},
			settingRule{key + ".name", utf8.RuneCountInString(t.name) <= maxNameRunes, fmt.Sprintf("is longer than %d characters", maxNameRunes)},
			settingRule{key + ".name", t.name == "" || indexOf(types, t.name) == i, fmt.Sprintf("%q is taken by an earlier type: join their examples", t.name)},
			settingRule{key, len(t.examples) > 0, "needs examples, such as " + advice},
			settingRule{key, len(t.examples)+len(t.counterexamples) <= maxExamples, fmt.Sprintf("has more than %d examples and counterexamples", maxExamples)},
			settingRule{key + ".threshold", t.threshold >= 0 && t.threshold < 1, "must lie between 0 and 1, such as 0.8"},
		)
		for name, list := range map[string][]string{"examples": t.examples, "counterexamples": t.counterexamples} {
			if k := slices.Index(list, ""); k >= 0 {
				rules = append(rules, settingRule{key + "." + name, false, fmt.Sprintf("has nothing in item %d: remove its dash", k+1)})
			}
		}
		for k, counter := range t.counterexamples {
			at := fmt.Sprintf("%s.counterexamples[%d]", key, k)
			rules = append(rules, settingRule{at, counter == "" || !slices.Contains(t.examples, counter), "is also among the examples: keep one"})
		}
	}
	return brokenRules(rules)
}

// typeFile is a file of types. One file may serve for both kinds.
type typeFile struct {
	Relations Relations `yaml:"relations"`
	Events    Events    `yaml:"events"`
}

var bareList = regexp.MustCompile(`\A(\s*(#.*|---\s*)\n)*\s*(-\s|\[)`)

// parse reads a file that must have the list of one key, and may have that list alone without the key.
// name stands for the text in errors.
func (f *typeFile) parse(name, text, key string) error {
	whole, d := setting{"", reflect.ValueOf(f).Elem()}, &decoder{origins: map[string]string{}}
	own, other := whole.children()[0], whole.children()[1]
	if own.key != key {
		own, other = other, own
	}
	if bareList.MatchString(text) {
		whole = own
	}
	d.parse(yamlSource{name: name, numbered: true}, text, whole)
	if err := errors.Join(d.faults...); err != nil {
		return err
	}
	if err := errors.Join(f.Relations.validate(), f.Events.validate()); err != nil {
		return d.locate(err)
	}
	if own.value.Len() == 0 && other.value.Len() > 0 {
		return fmt.Errorf("%s has a list of %s, and none of %s: name it with --%[2]s", name, other.key, own.key)
	}
	return nil
}

// addTypeFiles adds the types of causalgf.file and events_file.
func (c *Config) addTypeFiles() error {
	var relations, events typeFile
	err := errors.Join(relations.read(c.CausalGF.File, "relations"), events.read(c.EventsFile, "events"))
	c.Relations, c.Events = c.Relations.With(relations.Relations), withTypes(c.Events, events.Events)
	return err
}

func (f *typeFile) read(path, key string) error {
	if path == "" {
		return nil
	}
	text, err := readText(path)
	if err != nil {
		return fmt.Errorf("reading the %s types: %w", strings.TrimSuffix(key, "s"), err)
	}
	return f.parse(path, text, key)
}
