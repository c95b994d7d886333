package elastic

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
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
	err := c.x.client.scan(ctx, c.from.writeAlias(documents), object{"match_all": object{}}, []string{"sync"}, func(hits []hit) error {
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
	mapped, err := c.x.mapped(ctx, c.to)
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
	present, err := w.read(ctx, idsOf(hits))
	if err != nil {
		return err
	}
	var markers []*change
	var copies []string
	for _, h := range hits {
		l, err := c.from.syncOf(h.Source)
		if err != nil {
			return err
		}
		there := present[h.ID].syncState
		switch l.Carried = true; {
		case l.State == withdrawn:
		case l.State != live:
			if !there.outranks(l) {
				c.result.Deletions++
			} else if c.caughtUp {
				continue
			}
			markers = append(markers, &change{id: h.ID, syncState: syncState{State: l.State, Version: l.Version, Key: l.Key}})
		case there.outranks(l), c.caughtUp && there.State == live && there.Version == l.Version:
		case c.promotion.DropMissing:
			c.result.Missing++
		default:
			copies = append(copies, h.ID)
		}
	}
	if err := w.apply(ctx, markers); err != nil {
		return err
	}
	for ids := range slices.Chunk(copies, copyBatch) {
		if err := c.copy(ctx, w, ids); err != nil {
			return err
		}
	}
	return nil
}

func (c *carrier) copy(ctx context.Context, w *writer, ids []string) error {
	changes, err := c.load(ctx, ids)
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
func (c *carrier) load(ctx context.Context, ids []string) ([]*change, error) {
	rows, err := c.x.client.fetch(ctx, c.from.writeAlias(documents), ids)
	if err != nil {
		return nil, err
	}
	var changes []*change
	for i, row := range rows {
		var content map[string]json.RawMessage
		if !row.Found || json.Unmarshal(row.Source, &content) != nil {
			continue
		}
		l, err := c.from.syncOf(row.Source)
		if err != nil {
			return nil, err
		}
		delete(content, "sync")
		l.Carried = true
		if l.State == live {
			changes = append(changes, &change{id: ids[i], syncState: l, row: encode(content), shared: []byte("{}"), revision: row.Version})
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
		for ordinal := range loaded.syncState.Rows.of(k) {
			ids = append(ids, factID(loaded.id, ordinal))
		}
	}
	rows, err := c.x.client.fetch(ctx, c.from.writeAlias(k), ids)
	if err != nil {
		return nil, err
	}
	for _, loaded := range changes {
		count := loaded.syncState.Rows.of(k)
		for _, row := range rows[:count] {
			if row.Found && (row.Version == loaded.revision || c.caughtUp) {
				loaded.facts[k] = append(loaded.facts[k], encode(row.Source))
			}
		}
		if rows = rows[count:]; len(loaded.facts[k]) == count || c.caughtUp {
			complete = append(complete, loaded)
		}
	}
	return complete, nil
}
