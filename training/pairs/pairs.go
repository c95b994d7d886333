// Package pairs reads the labelled entity pairs that CausalGF learns from and
// is scored on.
package pairs

import (
	"maps"
	"slices"
	"strings"

	"factmill/models/causalgf"
)

// Corpus is a set of pairs with one inventory of types.
type Corpus struct {
	Name  string
	Pairs []causalgf.Pair
	// Labels describes the types. Those that it lacks are described by their name.
	Labels map[string]string
	// Symmetric lists the types that hold in both directions.
	Symmetric []string
}

// Label returns the text that describes a type to the model.
func (c *Corpus) Label(name string) string {
	if label, found := c.Labels[name]; found {
		return label
	}
	return causalgf.LabelText(name, "")
}

// Add takes in another corpus that names its types alike.
func (c *Corpus) Add(other Corpus) {
	if c.Labels == nil {
		c.Labels = map[string]string{}
	}
	maps.Copy(c.Labels, other.Labels)
	c.Pairs, c.Symmetric = append(c.Pairs, other.Pairs...), append(c.Symmetric, other.Symmetric...)
}

// ByType lists the indices of each type's pairs, and the sorted types that occur in at least so many sentences.
func (c *Corpus) ByType(sentences int) (members map[string][]int, types []string) {
	members = map[string][]int{}
	for i, pair := range c.Pairs {
		for _, name := range pair.Types {
			members[name] = append(members[name], i)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		distinct := map[string]bool{}
		for _, i := range members[name] {
			distinct[c.Pairs[i].Sentence] = true
		}
		if len(distinct) >= sentences {
			types = append(types, name)
		}
	}
	return members, types
}

func keyOf(words []string) string { return strings.ToLower(strings.Join(words, "")) }
