// Package pairs reads the labelled entity pairs that CausalGF learns from and
// is scored on. It needs no libtorch.
package pairs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"factmill/document"
)

// Marked is a sentence with an ordered pair of its spans. It is all that the
// encoder is given, and has no place for a label.
type Marked struct {
	Words      []string
	Head, Tail document.Words
}

// Gap counts the words between the spans. It is negative if they overlap.
func (m Marked) Gap() int { return max(m.Head.First-m.Tail.End, m.Tail.First-m.Head.End) }

func (m Marked) check() error {
	for _, span := range []document.Words{m.Head, m.Tail} {
		if span.First < 0 || span.First >= span.End || span.End > len(m.Words) {
			return fmt.Errorf("words %d to %d lie outside a sentence of %d", span.First, span.End-1, len(m.Words))
		}
	}
	return nil
}

// Pair is a labelled pair.
type Pair struct {
	Marked
	// Sentence is the same for pairs that must not serve as each other's example.
	Sentence string
	// Types lists the relations from head to tail. Without any, the pair has none in either direction.
	Types []string
	// Lacks, if set on a pair without Types, is the only type that it is known not to have.
	Lacks string
}

// Corpus is a set of pairs with one inventory of types.
type Corpus struct {
	Name  string
	Pairs []Pair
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
	return Label(name, "")
}

// Label joins a type's name, as words, and its description, which may be empty.
func Label(name, description string) string {
	var words strings.Builder
	for i, r := range name {
		if r == '_' || r == '-' {
			r = ' '
		} else if i > 0 && 'A' <= r && r <= 'Z' && 'a' <= name[i-1] && name[i-1] <= 'z' {
			words.WriteByte(' ')
		}
		words.WriteRune(r)
	}
	return strings.TrimSuffix(words.String()+": "+description, ": ")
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
