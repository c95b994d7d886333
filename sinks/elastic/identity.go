package elastic

import (
	"context"
	"maps"
	"slices"
)

// handDownIdentities gives the new generation's documents the identities that the old one has
// for them. A backfill may have seen another version first, and the output topic knows the old key.
func (c *carrier) handDownIdentities(ctx context.Context, w *writer, old []stored, changes []*change, present map[string]stored) error {
	wanted := map[string]string{}
	var differing []*change
	pair := func(identity string, there stored) {
		if identity != "" && there.State == live && there.Identity != identity && wanted[there.id] == "" {
			wanted[there.id], differing = identity, append(differing, there.carried())
		}
	}
	for _, carried := range changes {
		pair(carried.Identity, present[carried.id])
	}
	format1 := map[string]stored{}
	for _, row := range old {
		if row.Name == "" && row.State == live && row.Identity != "" {
			format1[row.id] = row
		}
	}
	successors, err := w.successors(ctx, slices.Collect(maps.Keys(format1)))
	if err != nil {
		return err
	}
	for id, row := range format1 {
		if at := slices.IndexFunc(successors[id], row.isSucceededBy); at >= 0 {
			pair(row.Identity, successors[id][at])
		}
	}

	own := &carrier{x: c.x, from: c.to, caughtUp: true}
	for batch := range slices.Chunk(differing, copyBatch) {
		rewrites, err := own.load(ctx, batch)
		if err != nil {
			return err
		}
		for _, r := range rewrites {
			r.fixed, r.rewrites, r.Identity = true, r.versionID(), wanted[r.id]
		}
		if err := w.apply(ctx, rewrites); err != nil {
			return err
		}
	}
	return nil
}
