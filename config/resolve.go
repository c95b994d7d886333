package config

import (
	"fmt"
	"os"
)

// Resolve configures how mentions get the names that people search for.
type Resolve struct {
	// Aliases is the path of a YAML file that maps each name to its other
	// spellings, such as `Islamic State: [ISIS, Daesh]`. It may be empty.
	Aliases string `yaml:"aliases"`
}

func defaultResolve() Resolve { return Resolve{} }

func (r Resolve) validate() error {
	if r.Aliases == "" {
		return nil
	}
	if _, err := os.Stat(r.Aliases); err != nil {
		return fmt.Errorf("resolve.aliases must name a file, or be left out: %w", err)
	}
	return nil
}
