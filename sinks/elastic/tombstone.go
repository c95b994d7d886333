package elastic

import (
	"context"
	"maps"
	"net/http"
	"slices"
)

// deletion is the change that deletes a row's present version. Its marker keeps
// that version's order, since a later one may come under another key.
func (row stored) deletion() *change {
	c := &change{id: row.id, fixed: true, syncState: row.syncState}
	c.State, c.Rows, c.Carried = deleted, counts{}, false
	if row.Name == "" && row.State == live { // A scope spares the others that share its id.
		if c.Scope = hashed(row.origin.document().SiteScope(), row.origin.Topic); len(row.Pages) > 0 {
			c.Scope.Page = row.Pages[0]
		}
	}
	return c
}

// deleteCovered deletes the documents that the tombstones among some changes
// cover. The markers are stored by now, so a document is either found here or
// finds its marker on its own last read.
func (w *writer) deleteCovered(ctx context.Context, changes []*change) error {
	markers := map[string][]*change{}
	var format1 []stored
	for _, c := range changes {
		if c.State == tombstone {
			markers[c.id], format1 = append(markers[c.id], c), append(format1, c.covered...)
		}
	}
	if len(markers) == 0 {
		return nil
	}
	if err := w.deleteIfCovered(ctx, format1, markers); err != nil {
		return err
	}
	return w.deleteUnder(ctx, slices.Collect(maps.Keys(markers)), markers)
}

func (w *writer) deleteUnder(ctx context.Context, ids []string, markers map[string][]*change) error {
	query := anyOf(terms("sync.key", ids), terms("sync.pages", ids))
	err := w.client.scan(ctx, w.generation.writeAlias(documents), query, storedFields, func(hits []hit) error {
		rows, err := w.generation.storedOfAll(hits)
		if err != nil {
			return err
		}
		return w.deleteIfCovered(ctx, rows, markers)
	})
	if refused(err).status != http.StatusRequestEntityTooLarge || len(ids) == 1 {
		return err
	}
	if err := w.deleteUnder(ctx, ids[:len(ids)/2], markers); err != nil {
		return err
	}
	return w.deleteUnder(ctx, ids[len(ids)/2:], markers)
}

func (w *writer) deleteIfCovered(ctx context.Context, rows []stored, markers map[string][]*change) error {
	var changes []*change
	for _, row := range rows {
		c := row.deletion()
		marker, covered := row.coveredBy(func(id string) (latest syncState) {
			for _, marker := range markers[id] {
				latest = marker.settled
			}
			return latest
		})
		if covered && row.Name != "" {
			c.Order.Removed = marker.order().Received
		}
		// An earlier marker is applied again, in case a crash left facts behind it.
		if covered || row.State == deleted {
			changes = append(changes, c)
		}
	}
	err := w.apply(ctx, changes)
	for _, c := range changes {
		for _, id := range append([]string{c.Key}, c.Pages...) {
			for _, marker := range markers[id] {
				if c.settled.State == deleted && c.settled.Identity != "" {
					marker.removed = append(marker.removed, removal{c.id, c.settled.Identity})
				}
			}
		}
	}
	return err
}

// coveredBy returns the marker of a version's key or page, if one covers it.
func (s syncState) coveredBy(markerAt func(id string) syncState) (syncState, bool) {
	for _, id := range append([]string{s.Key}, s.Pages...) {
		if marker := markerAt(id); marker.covers(s) {
			return marker, true
		}
	}
	return syncState{}, false
}

// untilReuse counts the changes before the first text that follows a tombstone
// of its key or page. That text may be a late copy, and must find its document deleted.
func untilReuse(changes []*change) int {
	markers := map[string]bool{}
	for i, c := range changes {
		if c.State == live && (markers[c.Key] || slices.ContainsFunc(c.Pages, func(id string) bool { return markers[id] })) {
			return i
		}
		if c.State == tombstone {
			markers[c.id] = true
		}
	}
	return len(changes)
}
