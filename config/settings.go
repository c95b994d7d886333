package config

import (
	"encoding"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// setting is a key and the value that it sets.
type setting struct {
	key   string
	value reflect.Value
}

var secretType = reflect.TypeFor[Secret]()

// settings lists every setting under its dotted key. A list or a map is one setting.
func (c *Config) settings() []setting { return leaves(setting{"", reflect.ValueOf(c).Elem()}) }

func leaves(s setting) []setting {
	if !isSection(s.value.Type()) {
		return []setting{s}
	}
	var all []setting
	for _, child := range s.children() {
		all = append(all, leaves(child)...)
	}
	return all
}

// isSection tells a struct of settings from a struct that is one value.
func isSection(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != secretType &&
		!reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// children returns the fields of a section that have a yaml name.
func (s setting) children() []setting {
	var children []setting
	for field, value := range s.value.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" && name != "-" {
			children = append(children, setting{s.child(name), value})
		}
	}
	return children
}

func (s setting) child(name string) string { return strings.TrimPrefix(s.key+"."+name, ".") }

// name is the last part of the key.
func (s setting) name() string { return s.key[strings.LastIndex(s.key, ".")+1:] }

// variable is the environment variable that overrides the setting.
func (s setting) variable() string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(s.key, ".", "_"))
}

// nearest returns the candidate that takes the fewest edits to reach, and their number.
func nearest(word string, candidates []string) (string, int) {
	distance := func(candidate string) int {
		return levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
	}
	best := slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
	return best, distance(best)
}
