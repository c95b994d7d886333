package config

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
)

const (
	variablePrefix = "FACTMILL_"
	// FileVariable names the config file when --config does not.
	FileVariable = variablePrefix + "CONFIG"
	// secretFileSuffix makes a secret's variable name a file, as in Docker's images.
	secretFileSuffix = "_FILE"
	// typoEdits is how near a setting an unknown variable must be to count as a
	// typo. The rest are left alone: Kubernetes adds FACTMILL_PORT and others
	// for any service of that name.
	typoEdits = 2
)

// variables applies the FACTMILL_* variables. An empty one counts as unset,
// because Compose passes on an unset variable that way.
func (d *decoder) variables(settings []setting) {
	known := map[string]bool{FileVariable: true}
	for _, s := range settings {
		name := s.variable()
		known[name] = true
		if s.value.Type() == secretType {
			known[name+secretFileSuffix] = true
			if path := os.Getenv(name + secretFileSuffix); path != "" {
				d.report(name+secretFileSuffix, s, readSecret(path, s.value))
			}
		}
		if value := os.Getenv(name); value != "" {
			d.text(name, value, s)
		}
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, variablePrefix) || known[name] {
			continue
		}
		if meant, edits := nearest(name, slices.Sorted(maps.Keys(known))); edits <= typoEdits {
			d.faults = append(d.faults, fmt.Errorf("unknown variable %s: did you mean %s?", name, meant))
		}
	}
}

// text applies the value of a variable or flag. A list or map may be written in YAML.
func (d *decoder) text(source, value string, s setting) {
	kind := s.value.Kind()
	if (kind == reflect.Slice || kind == reflect.Map) && strings.IndexAny(strings.TrimSpace(value), "[{") == 0 {
		d.parse(yamlSource{name: source}, value, s)
		return
	}
	d.report(source, s, setFromText(s.value, value))
}
