package resolve

import (
	"cmp"
	_ "embed" // for the well-known organizations
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"factmill/stages/resolve/spelling"
)

//go:embed organizations.yaml
var organizationsFile []byte

func readAliases(path string) (spelling.Synonyms, error) {
	if path == "" {
		return spelling.Synonyms{}, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the alias file: %w", err)
	}
	aliases, err := parseAliases(data)
	if err != nil {
		return nil, fmt.Errorf("alias file %s: %w", path, err)
	}
	return aliases, nil
}

// extendAliases makes an alias of "US" serve "America" too, since the two share a name.
func (r *Resolver) extendAliases() {
	for _, key := range slices.Sorted(maps.Keys(r.aliases)) {
		usual, _ := r.gazetteer.Usual(key)
		if shared := spelling.Key(cmp.Or(r.organizations[key], usual)); r.aliases[shared] == "" {
			r.aliases[shared] = r.aliases[key]
		}
	}
}

// spellings is a list of names, or one name without brackets.
type spellings []string

// UnmarshalYAML accepts both forms.
func (s *spellings) UnmarshalYAML(decode func(any) error) error {
	var one string
	if decode(&one) == nil {
		*s = spellings{one}
		return nil
	}
	return decode((*[]string)(s))
}

func parseAliases(data []byte) (spelling.Synonyms, error) {
	var names map[string]spellings
	if err := yaml.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &names); err != nil {
		return nil, fmt.Errorf("write each line as `Name: [other name, another]`: %w", err)
	}
	aliases := spelling.Synonyms{}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		for _, alias := range append(names[name], name) {
			key := spelling.Key(alias)
			if taken, ok := aliases[key]; ok && taken != name {
				return nil, fmt.Errorf("%q stands for both %q and %q; keep it under one name", alias, taken, name)
			}
			if key != "" {
				aliases[key] = name
			}
		}
	}
	return aliases, nil
}
