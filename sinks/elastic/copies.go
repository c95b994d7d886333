package elastic

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"factmill/document"
)

// This file serves those who keep a copy of documents, or a reference to them, outside the indices.

// Name is a document's topic and ID.
type Name struct{ Topic, ID string }

// Hash stands for the name where it may outlive the document.
func (n Name) Hash() string { return nameID(n.Topic, n.ID) }

// Copy is the version of a document that is kept. Its Checksum may be unknown.
type Copy struct {
	Version  time.Time
	Checksum string
}

// Erased returns which of some copies are of deleted documents. Of documents that share an ID, one that was deleted counts for all.
func (x *Indices) Erased(ctx context.Context, copies map[Name]Copy) (map[Name]bool, error) {
	erased := map[Name]bool{}
	return erased, x.eachNamed(ctx, copies, deleted, func(name Name, row stored) {
		if max(row.Version, row.Order.Erased) >= micros(copies[name].Version) {
			erased[name] = true
		}
	})
}

// Edited says of each copy whether the index has a later version. It has no entry for a document that is not there.
func (x *Indices) Edited(ctx context.Context, copies map[Name]Copy) (map[Name]bool, error) {
	edited := map[Name]bool{}
	return edited, x.eachNamed(ctx, copies, live, func(name Name, row stored) {
		kept := copies[name]
		own := fingerprint(kept.Checksum, kept.Version)
		// An edit need not have a later time.
		replaced := row.Order.Fingerprint != own && slices.Contains(row.Order.Replaced, own)
		edited[name] = edited[name] || replaced || row.Version-row.Ahead > micros(kept.Version)
	})
}

func fingerprint(checksum string, version time.Time) string {
	return document.Hash(checksum, version.UTC().String())[:16]
}

func (x *Indices) eachNamed(ctx context.Context, copies map[Name]Copy, in state, visit func(Name, stored)) error {
	names := map[string]Name{}
	for name := range copies {
		names[name.Hash()] = name
	}
	return x.eachKnownAs(ctx, slices.Collect(maps.Keys(names)), in, []string{"sync"}, func(hash string, row stored, _ hit) {
		visit(names[hash], row)
	})
}

// TextsOf returns the cleaned texts of the documents that have some Hashes of a Name, unless they were deleted.
func (x *Indices) TextsOf(ctx context.Context, hashes []string) (map[string][]string, error) {
	texts := map[string][]string{}
	return texts, x.eachKnownAs(ctx, hashes, live, []string{"sync", "text"}, func(hash string, _ stored, h hit) {
		var row struct{ Text string }
		if json.Unmarshal(h.Source, &row) == nil {
			texts[hash] = append(texts[hash], row.Text)
		}
	})
}

func (x *Indices) eachKnownAs(ctx context.Context, hashes []string, in state, fields []string, visit func(hash string, row stored, h hit)) error {
	if len(hashes) == 0 {
		return nil
	}
	g, err := x.target(ctx)
	if err != nil {
		return err
	}
	if err := x.client.refresh(ctx, g.writeAlias(documents)); err != nil {
		return err
	}
	for ids := range slices.Chunk(hashes, pageSize) {
		query := allOf(term("sync.state", in), anyOf(terms("document", ids), knownAs(ids)))
		err := x.client.page(ctx, g.writeAlias(documents), query, fields, func(hits []hit) error {
			rows, err := g.storedOfAll(hits)
			for i, row := range rows {
				for _, id := range slices.Compact(slices.Sorted(slices.Values(append(row.Earlier, row.id, row.Name, row.Shown)))) {
					if slices.Contains(ids, id) {
						visit(id, row, hits[i])
					}
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
