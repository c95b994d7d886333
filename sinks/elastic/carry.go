package elastic

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"factmill/sinks"
)

// copyBatch bounds the documents whose rows are in memory together.
const copyBatch = 50

// carrier brings one generation up to date with another. Without it, a swap
// would revive what `factmill delete` erased, and hide whatever Kafka no longer held.
type carrier struct {
	x         *Indices
	catalog   catalog
	from, to  generation
	promotion Promotion
	result    Promoted
	// caughtUp is set after a whole pass. Until then, what an earlier run carried may be partial.
	caughtUp bool
}

func (c *carrier) run(ctx context.Context) error {
	if err := c.extendMappings(ctx); err != nil {
		return err
	}
	c.result.Missing = 0
	err := c.x.client.scan(ctx, c.from.writeAlias(documents), object{"match_all": object{}}, storedFields, func(hits []hit) error {
		if c.promotion.Progress != nil {
			defer c.promotion.Progress(len(hits))
		}
		return c.carry(ctx, hits)
	})
	if err != nil {
		return err
	}
	c.caughtUp = true
	return c.x.client.refresh(ctx, c.to.indices()...)
}

// extendMappings makes room for the roles and passed-through fields of copied rows.
func (c *carrier) extendMappings(ctx context.Context) error {
	source, err := c.x.usable(ctx, c.catalog, c.from)
	if err != nil || c.promotion.DropMissing {
		return err
	}
	mapped, _, err := c.x.mapped(ctx, c.to)
	if err != nil {
		return err
	}
	missing := map[kind]fields{}
	for _, k := range allKinds {
		maps.DeleteFunc(source[k], func(path string, _ field) bool {
			return !strings.HasPrefix(path, "roles.") && !strings.HasPrefix(path, "fields.")
		})
		if missing[k], err = lacking(c.to.index(k), mapped[k], source[k]); err != nil {
			return err
		}
	}
	return c.x.addFields(ctx, c.to, missing)
}

func (c *carrier) carry(ctx context.Context, hits []hit) error {
	w := c.x.writer(c.to, c.x.search.Bulk.Size)
	w.quiet = !c.caughtUp // The second pass brings what the service has just written, and may not have merged before the swap.
	rows, err := c.from.storedOfAll(hits)
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row stored) bool { return row.State == withdrawn || row.State == pending })
	changes, markers, err := w.carriedChanges(ctx, rows)
	if err != nil {
		return err
	}
	c.result.Deletions += len(markers)
	present, err := w.place(ctx, changes)
	if err != nil {
		return err
	}
	if err := c.handDownIdentities(ctx, w, rows, changes, present); err != nil {
		return err
	}
	var copies []*change
	var dropped []*notice
	for _, carried := range changes {
		there := present[carried.id]
		switch {
		case carried.State != live:
			if !there.outranks(carried.syncState) {
				c.result.Deletions++
			} else if c.caughtUp {
				continue
			}
			markers = append(markers, carried)
		case there.outranks(carried.syncState), carried.yieldsToEarlierRow(present):
		case c.caughtUp && there.State == live && there.Version == carried.Version && there.order().compareSending(carried.order()) == 0:
		case c.promotion.DropMissing:
			c.result.Missing++
			if c.caughtUp && there.State != live && carried.Identity != "" && c.x.follower != nil {
				dropped = append(dropped, &notice{Change: sinks.Change{Identity: carried.Identity}, row: carried.id, cause: carried})
			}
		default:
			copies = append(copies, carried)
		}
	}
	if err := w.apply(ctx, markers); err != nil {
		return err
	}
	// Once the old generation is dropped, no erasure could find these.
	if err := c.x.tell(ctx, w, dropped); err != nil {
		return err
	}
	for batch := range slices.Chunk(copies, copyBatch) {
		if err := c.copy(ctx, w, batch); err != nil {
			return err
		}
	}
	return nil
}

// carried is the change that brings a row to another generation, where its id may differ.
func (row stored) carried() *change {
	c := &change{syncState: row.syncState, origin: row.origin, source: row.id, id: row.id, fixed: row.Name == ""}
	c.Carried = true
	return c
}

func (c *carrier) copy(ctx context.Context, w *writer, batch []*change) error {
	changes, err := c.load(ctx, batch)
	if err != nil {
		return err
	}
	if err := w.apply(ctx, changes); err != nil {
		return err
	}
	for _, copied := range changes {
		if copied.err != nil {
			return fmt.Errorf("copying the document %s: %w", copied.id, copied.err)
		}
		if copied.outcome == outcomeIndexed {
			c.result.Copied++
		}
	}
	return nil
}

// load reads whole documents back as changes. Facts that are not of their row's
// revision show a write that is under way, so the first pass leaves that
// document for the second. The second takes what there is: a writer that still
// lives will write it again in the new generation, and a dead one never will.
func (c *carrier) load(ctx context.Context, batch []*change) ([]*change, error) {
	ids := make([]string, len(batch))
	for i, planned := range batch {
		ids[i] = planned.source
	}
	rows, err := c.x.client.fetch(ctx, c.from.writeAlias(documents), ids)
	if err != nil {
		return nil, err
	}
	var changes []*change
	for i, row := range rows {
		if !row.Found {
			continue
		}
		current, err := c.from.storedOf(ids[i], row.Source)
		if err != nil {
			return nil, err
		}
		loaded := current.carried()
		if current.Name == "" { // It keeps the place that was found for it.
			loaded = new(*batch[i])
			loaded.Rows = current.Rows
		}
		if current.State == live && current.Version == loaded.Version {
			loaded.row, loaded.shared, loaded.revision = portable(row.Source), []byte("{}"), row.Version
			changes = append(changes, loaded)
		}
	}
	for _, k := range factKinds {
		if changes, err = c.loadFacts(ctx, k, changes); err != nil {
			return nil, err
		}
	}
	for _, loaded := range changes {
		loaded.countFacts()
	}
	return changes, nil
}

func (c *carrier) loadFacts(ctx context.Context, k kind, changes []*change) (complete []*change, err error) {
	var ids []string
	for _, loaded := range changes {
		for ordinal := range loaded.Rows.of(k) {
			ids = append(ids, factID(loaded.source, ordinal))
		}
	}
	rows, err := c.x.client.fetch(ctx, c.from.writeAlias(k), ids)
	if err != nil {
		return nil, err
	}
	for _, loaded := range changes {
		count := loaded.Rows.of(k)
		for _, row := range rows[:count] {
			if row.Found && (row.Version == loaded.revision || c.caughtUp) {
				loaded.facts[k] = append(loaded.facts[k], portable(row.Source))
			}
		}
		if rows = rows[count:]; len(loaded.facts[k]) == count || c.caughtUp {
			complete = append(complete, loaded)
		}
	}
	return complete, nil
}

// portable returns a row without the fields that its writer and the merger add.
func portable(source json.RawMessage) []byte {
	content := map[string]json.RawMessage{}
	_ = json.Unmarshal(source, &content) // The server stores only objects.
	delete(content, "document")
	delete(content, "sync")
	delete(content, "indexed_at")
	delete(content, "incident")
	return encode(content)
}
