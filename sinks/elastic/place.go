package elastic

import (
	"context"
	"fmt"
	"slices"

	"factmill/document"
)

// Documents may share a name, as post 101 of three sites does. The first to
// come takes the row whose id is the name's hash, and each of the others a row
// whose id also hashes its scope. So most records find their row by id alone.
// One that states less than that row does, as a deletion by id may, or that
// conflicts with it, needs a search among the rows of its name.

// maxNamesakes bounds that search. Two rows that fit are enough to make a record ambiguous.
const maxNamesakes = 100

// place gives each change the id of its row, and returns that row and any other that bears on it.
func (w *writer) place(ctx context.Context, changes []*change) (map[string]stored, error) {
	var ids []string
	for _, c := range changes {
		if c.isPlaced() {
			ids = append(ids, c.id)
		} else {
			ids = append(append(ids, c.Name, c.scopedID()), c.Earlier...)
		}
		if c.State == live {
			ids = append(append(ids, c.Key), c.Pages...)
		}
	}
	rows, err := w.read(ctx, ids)
	if err != nil {
		return nil, err
	}
	unsure := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return c.isPlaced() || c.placeByID(rows) })
	if len(unsure) == 0 {
		return rows, nil
	}
	if err := w.client.refresh(ctx, w.generation.writeAlias(documents)); err != nil {
		return nil, err
	}
	ids = nil
	for _, c := range unsure {
		namesakes, err := w.namesakes(ctx, c)
		if err != nil {
			return nil, err
		}
		if first := rows[c.Name]; first.holdsName() {
			namesakes = append(namesakes, first)
		}
		c.placeAmong(namesakes)
		ids = append(ids, c.id)
	}
	chosen, err := w.read(ctx, ids)
	for id, row := range chosen {
		rows[id] = row
	}
	return rows, err
}

func (c *change) isPlaced() bool { return c.fixed || c.hasClaimed() }

func (c *change) scopedID() string { return c.Scope.Hash(c.Name) }

// holdsName is false for a marker of format 1. That may not say which document
// it stood for, so it stays, and holds back the old versions of any that fit.
func (row stored) holdsName() bool { return row.State == live || row.Name != "" }

func (c *change) placeByID(rows map[string]stored) (sure bool) {
	first := rows[c.Name]
	switch {
	case rows[c.scopedID()].State != "":
		c.id = c.scopedID()
	case first.State == "", first.holdsName() && c.mayBeAbout(first) && c.Scope.Covers(c.scopeOf(first)):
		c.id = c.Name
	case c.Scope.Page != "" && c.scopeOf(first).Page != "" && !c.mayBeAbout(first):
		c.id = c.scopedID() // One key may have a million pages, and each has one possible row.
	case c.Scope.Page != "" && c.mayBeAbout(first) && c.scopeOf(first).Page != "" && first.holdsName():
		c.id = c.Name
	default:
		return false
	}
	return true
}

// scopeOf returns a row's scope, as far as it bears on a change.
func (c *change) scopeOf(row stored) document.Scope {
	scope := row.Scope
	if row.Name == "" {
		scope = c.format1Scope(row)
	}
	if c.Scope.Page != "" && scope.Page == "" && len(row.Pages) > 0 {
		scope.Page = row.Pages[0]
	}
	return scope
}

func (c *change) mayBeAbout(row stored) bool {
	a, b := c.Scope, c.scopeOf(row)
	if a.Page != "" && b.Page != "" {
		return a.Page == b.Page
	}
	// A text with a plain id is no edit of the reply that has the same number.
	if c.State == live && (a.Kind == "" && b.Kind != "" && b.Parent != "" || b.Kind == "" && a.Kind != "" && a.Parent != "" && row.State == live && row.Name != "") {
		return false
	}
	return !a.Conflicts(b)
}

// namesakes returns the other rows of a change's name whose scopes may fit it.
func (w *writer) namesakes(ctx context.Context, c *change) (rows []stored, err error) {
	filters := []object{term("sync.name", c.Name)}
	for part, value := range map[string]string{"kind": c.Scope.Kind, "parent": c.Scope.Parent, "host": c.Scope.Host, "label": c.Scope.Label, "page": c.Scope.Page} {
		if field := "sync.scope." + part; value != "" {
			filters = append(filters, anyOf(term(field, value), lacks(field)))
		}
	}
	hits, err := w.client.search(ctx, w.generation.writeAlias(documents), object{"query": allOf(filters...), "size": maxNamesakes, "_source": storedFields})
	if err != nil {
		return nil, err
	}
	return w.generation.storedOfAll(slices.DeleteFunc(hits, func(h hit) bool { return h.ID == c.Name }))
}

// placeAmong picks the one row that a change is about. If several fit, a text
// becomes a document of its own, and a deletion is refused.
func (c *change) placeAmong(rows []stored) {
	rows = slices.DeleteFunc(rows, func(row stored) bool { return !c.mayBeAbout(row) })
	narrow := func(keep func(stored) bool) {
		if slices.ContainsFunc(rows, keep) {
			rows = slices.DeleteFunc(rows, func(row stored) bool { return !keep(row) })
		}
	}
	narrow(func(row stored) bool { return row.order().isOf(c.Order) }) // This is a replay.
	narrow(func(row stored) bool { return c.scopeOf(row) == c.Scope })
	narrow(func(row stored) bool { return row.Key == c.Key })
	changesSome := slices.ContainsFunc(rows, func(row stored) bool { return !row.outranks(c.syncState) })
	switch {
	case len(rows) == 1, len(rows) > 1 && !changesSome:
		c.id = rows[0].id
	case len(rows) == 0, c.State == live, c.Carried:
		c.id = c.scopedID()
	default:
		c.id, c.ambiguous = rows[0].id, true
		c.err = fmt.Errorf("the deletion fits %d documents with its id, on different sites or of different kinds, so none was deleted: send it with the URL, site or kind", len(rows))
	}
}

// inWaves splits changes so that those which may be about one document are in different waves, in order.
func inWaves(changes []*change) (waves [][]*change) {
	type placed struct {
		scope document.Scope
		wave  int
	}
	earlier := map[string][]placed{}
	for _, c := range changes {
		name, wave := c.Name, 0
		if c.fixed {
			name = c.id
		}
		for _, other := range earlier[name] {
			if !c.Scope.Conflicts(other.scope) || c.Scope.Hash("") == other.scope.Hash("") {
				wave = max(wave, other.wave+1)
			}
		}
		if wave == len(waves) {
			waves = append(waves, nil)
		}
		waves[wave], earlier[name] = append(waves[wave], c), append(earlier[name], placed{c.Scope, wave})
	}
	return waves
}
