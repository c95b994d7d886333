package elastic

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

const firstGeneration = "1"

// generation is one set of the indices. Neither part of it can hold a
// dot, so no name below belongs to two prefixes.
type generation struct{ prefix, name string }

// publicAlias is what people search. It points at the live generation.
func publicAlias(prefix string, k kind) string { return prefix + "-" + k.String() }

func (g generation) index(k kind) string { return publicAlias(g.prefix, k) + "." + g.name }

// indices names those that documents are written to.
func (g generation) indices() []string { return g.indicesOf(allKinds[:]) }

func (g generation) indicesOf(kinds []kind) (names []string) {
	for _, k := range kinds {
		names = append(names, g.index(k))
	}
	return names
}

// writeAlias lets a write insist on an alias, yet stay in its generation across a swap.
func (g generation) writeAlias(k kind) string { return g.index(k) + ".write" }

// goLive lists the alias actions that point the public aliases at a generation.
func (g generation) goLive() []object {
	var actions []object
	for _, k := range allKinds {
		// An alias has one write index at most, so two generations cannot both go live.
		add := object{"index": g.index(k), "alias": publicAlias(g.prefix, k), "is_write_index": true}
		if k == documents {
			add["filter"] = term("sync.state", live)
		}
		actions = append(actions, object{"add": add})
	}
	return actions
}

// catalog is the cluster's list of our indices, with their aliases.
type catalog struct {
	prefix  string
	indices map[string]struct{ Aliases map[string]struct{} }
}

func (x *Indices) catalog(ctx context.Context) (catalog, error) {
	c := catalog{prefix: x.search.Prefix}
	patterns := generation{c.prefix, "*"}.indicesOf(everyKind)
	err := x.client.call(ctx, func() esapi.Request { return esapi.IndicesGetAliasRequest{Index: patterns} }, &c.indices)
	return c, err
}

func (c catalog) exists(index string) bool {
	_, ok := c.indices[index]
	return ok
}

func (c catalog) aliased(index, alias string) bool {
	_, ok := c.indices[index].Aliases[alias]
	return ok
}

// generations lists those that have any index, by name.
func (c catalog) generations() []generation {
	found := map[generation]bool{}
	for index := range c.indices {
		if _, name, ok := strings.Cut(index, "."); ok && !strings.Contains(name, ".") {
			found[generation{c.prefix, name}] = true
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b generation) int { return strings.Compare(a.name, b.name) })
}

// published counts the public aliases that point at a generation.
func (c catalog) published(g generation) (count int) {
	for _, k := range allKinds {
		if c.aliased(g.index(k), publicAlias(g.prefix, k)) {
			count++
		}
	}
	return count
}

func (c catalog) live() (generation, bool) {
	for _, g := range c.generations() {
		if c.published(g) > 0 {
			return g, true
		}
	}
	return generation{}, false
}

// checkComplete reports the first thing that a generation lacks.
func (c catalog) checkComplete(g generation) error {
	if err := c.checkNoneLost(g); err != nil {
		return err
	}
	for _, k := range allKinds {
		if !c.aliased(g.index(k), g.writeAlias(k)) {
			return fmt.Errorf("index %s or its alias %s is missing: `factmill setup --generation %s` creates it", g.index(k), g.writeAlias(k), g.name)
		}
	}
	return nil
}

// checkNoneLost tells a deleted index from one that is yet to be created: aliases are set only once all exist.
func (c catalog) checkNoneLost(g generation) error {
	for _, k := range factKinds {
		if !c.exists(g.index(k)) && c.aliased(g.index(documents), g.writeAlias(documents)) {
			return fmt.Errorf("index %s was deleted, and its facts with it: restore it from a snapshot, or create it empty with "+
				"`factmill setup --generation %s` and refill it with `factmill run --since 1970-01-01 --until-end`", g.index(k), g.name)
		}
	}
	return nil
}

// named finds a generation that must exist.
func (c catalog) named(name string) (generation, error) {
	g := generation{c.prefix, name}
	if !slices.Contains(c.generations(), g) {
		return g, fmt.Errorf("there is no generation %q under the prefix %q (generations there: %s)", name, c.prefix, c.names())
	}
	return g, nil
}

func (c catalog) names() string {
	var names []string
	for _, g := range c.generations() {
		names = append(names, g.name)
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}

// choose picks the generation to write or create: the configured one, else the live one.
func (c catalog) choose(configured string) (generation, error) {
	if configured != "" {
		return generation{c.prefix, configured}, nil
	}
	if g, ok := c.live(); ok {
		return g, nil
	}
	switch all := c.generations(); len(all) {
	case 0:
		return generation{c.prefix, firstGeneration}, nil
	case 1:
		return all[0], nil
	}
	return generation{}, fmt.Errorf("no generation is live under the prefix %q: choose one of %s with `factmill generations promote`", c.prefix, c.names())
}
