package elastic

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"

	"factmill/config"
)

// writer applies changes to one generation. It can stop at any point, and race
// any other writer, provided that an unfinished change is applied again.
//
// A document's row decides between writers. A change claims the row with a
// conditional write, stamps its facts with the revision that the row got, and
// reads the row again. What it reads settles the next step:
//
//	the row is                                   condition    next step
//	as this change left it, with all its facts   isComplete   done
//	claimed by another writer since              overtakenBy  delete surplus facts; done
//	of a version that beats this change          outranks     delete surplus facts; done
//	absent, older, or due to be a marker now     otherwise    claim it, write the facts, read again
type writer struct {
	client      *client
	generation  generation
	requestSize int
}

func (x *Indices) writer(g generation, requestSize config.Size) *writer {
	return &writer{x.client, g, int(requestSize)}
}

// apply carries out changes, in order for each document, and sets their outcomes.
func (w *writer) apply(ctx context.Context, changes []*change) error {
	var waves [][]*change
	earlier := map[string]int{}
	tombstones := map[string]int64{}
	for _, c := range changes {
		c.revision, c.factConflict, c.err = 0, false, nil
		if earlier[c.id] == len(waves) {
			waves = append(waves, nil)
		}
		waves[earlier[c.id]] = append(waves[earlier[c.id]], c)
		earlier[c.id]++
		if version, ok := tombstones[c.id]; c.syncState.State == tombstone && (!ok || c.syncState.Version > version) {
			tombstones[c.id] = c.syncState.Version
		}
	}
	for _, wave := range waves {
		for len(wave) > 0 {
			var err error
			if wave, err = w.advance(ctx, wave); err != nil {
				return err
			}
		}
	}
	return w.deleteByKey(ctx, tombstones)
}

// stored is a row of the documents index; its State is empty if there is none.
type stored struct {
	syncState
	revision, seqNo, term int64
}

func (g generation) syncOf(source json.RawMessage) (syncState, error) {
	var row struct{ Sync syncState }
	if err := json.Unmarshal(source, &row); err != nil || row.Sync.State == "" {
		return syncState{}, unfit(g.index(documents), "holds a row that factmill did not write")
	}
	return row.Sync, nil
}

func (w *writer) read(ctx context.Context, ids []string) (map[string]stored, error) {
	rows, err := w.client.fetch(ctx, w.generation.writeAlias(documents), ids, "sync")
	if err != nil {
		return nil, err
	}
	found := map[string]stored{}
	for i, row := range rows {
		if !row.Found {
			continue
		}
		l, err := w.generation.syncOf(row.Source)
		if err != nil {
			return nil, err
		}
		found[ids[i]] = stored{l, row.Version, row.SeqNo, row.Term}
	}
	return found, nil
}

// claim is an attempt to replace a document's row, unless it changed since it was read.
type claim struct {
	change    *change
	syncState syncState
	action    *action
}

// advance takes each change one step: read its row, claim it, write its facts.
// It returns those that claimed. They read again, and so notice a rival writer
// or a tombstone that came meanwhile.
func (w *writer) advance(ctx context.Context, changes []*change) (unfinished []*change, err error) {
	var ids []string
	for _, c := range changes {
		ids = append(ids, c.id)
		if c.syncState.State == live {
			ids = append(ids, c.syncState.Key)
		}
	}
	rows, err := w.read(ctx, ids)
	if err != nil {
		return nil, err
	}
	var claims []claim
	var claimActions, facts []*action
	for _, c := range changes {
		row := rows[c.id]
		switch want := c.wanted(row, rows[c.syncState.Key]); {
		case c.isComplete(row, want):
			c.finish(want.State)
		case c.overtakenBy(row), row.outranks(want):
			// This change may have written facts, now or before a crash, after the winner cleared up.
			facts = append(facts, w.deleteSurplusFacts(c.id, row.syncState, row.revision)...)
			c.finish("")
		default:
			c.revision, c.factConflict = 0, false
			a := w.claim(c, want, row)
			claims, claimActions = append(claims, claim{c, want, a}), append(claimActions, a)
		}
	}
	if err := w.send(ctx, claimActions); err != nil {
		return nil, err
	}
	written := map[*change][]*action{}
	for _, cl := range claims {
		c := cl.change
		if cl.action.rejected != nil {
			if cl.syncState.State != live { // a marker holds nothing of the document's
				return nil, cl.action.rejected
			}
			c.reject(documents, cl.action.rejected)
			c.finish("")
			continue
		}
		unfinished = append(unfinished, c)
		if !cl.action.conflict {
			c.revision = cl.action.version
			written[c] = w.writeFacts(c, cl.syncState)
			facts = append(append(facts, written[c]...), w.deleteSurplusFacts(c.id, cl.syncState, c.revision)...)
		}
	}
	if err := w.send(ctx, facts); err != nil {
		return nil, err
	}
	for c, actions := range written {
		c.noteResults(actions)
	}
	return unfinished, nil
}

func (c *change) hasClaimed() bool { return c.revision != 0 }

func (c *change) isComplete(row stored, want syncState) bool {
	return c.hasClaimed() && c.revision == row.revision && want.State == row.State && !c.factConflict
}

func (c *change) overtakenBy(row stored) bool { return c.hasClaimed() && c.revision < row.revision }

// wanted returns the syncState that a change should leave, given its row and its key's marker.
func (c *change) wanted(row, key stored) syncState {
	want := c.syncState
	switch {
	case want.State == live && key.State == tombstone && want.sentBy(key.Version):
		want.State, want.Rows = deleted, counts{}
	case c.err != nil:
		want.State, want.Rows = withdrawn, counts{}
	}
	want.Highest = row.Highest.atLeast(want.Rows)
	return want
}

// noteResults records the conflicts and the first rejection among a change's facts.
func (c *change) noteResults(facts []*action) {
	for _, a := range facts {
		c.factConflict = c.factConflict || a.conflict
		if a.rejected != nil && c.err == nil {
			c.reject(a.kind, a.rejected)
		}
	}
}

func (c *change) reject(k kind, err error) {
	c.err = fmt.Errorf("a row for the %s index was rejected: %w", k, err)
}

// finish sets the outcome from the state that the change left, if any.
func (c *change) finish(left state) {
	switch {
	case c.err != nil:
		c.outcome = outcomeRejected
	case left == live:
		c.outcome = outcomeIndexed
	case left != "" && c.syncState.State != live:
		c.outcome = outcomeDeleted
	default:
		c.outcome = outcomeOutdated
	}
}

func (w *writer) claim(c *change, want syncState, row stored) *action {
	content := c.row
	if want.State != live {
		content = encode(object{"document": c.id})
	}
	a := &action{
		kind:   documents,
		target: target{Index: w.generation.writeAlias(documents), ID: c.id},
		row:    [][]byte{content, encode(object{"sync": want})},
	}
	if row.State != "" {
		a.target.IfSeqNo, a.target.IfTerm = &row.seqNo, row.term
	}
	return a
}

func (w *writer) fact(k kind, document string, ordinal int, revision int64, row ...[]byte) *action {
	return &action{
		kind:   k,
		target: target{Index: w.generation.writeAlias(k), ID: factID(document, ordinal), Version: revision, VersionType: "external_gte"},
		row:    row,
	}
}

func (w *writer) writeFacts(c *change, l syncState) (actions []*action) {
	for _, k := range factKinds {
		for ordinal := range l.Rows.of(k) {
			actions = append(actions, w.fact(k, c.id, ordinal, c.revision, c.shared, c.facts[k][ordinal]))
		}
	}
	return actions
}

// deleteSurplusFacts deletes the facts that a syncState does not count. It cannot touch those of a later revision.
func (w *writer) deleteSurplusFacts(document string, l syncState, revision int64) (actions []*action) {
	for _, k := range factKinds {
		for ordinal := l.Rows.of(k); ordinal < l.Highest.of(k); ordinal++ {
			actions = append(actions, w.fact(k, document, ordinal, revision))
		}
	}
	return actions
}

// deleteByKey deletes the documents that tombstones cover, given by marker id
// and version. The markers are stored by now, so a document is either found
// here or finds its marker on its own last read.
func (w *writer) deleteByKey(ctx context.Context, tombstones map[string]int64) error {
	if len(tombstones) == 0 {
		return nil
	}
	return w.deleteUnder(ctx, slices.Collect(maps.Keys(tombstones)), tombstones)
}

func (w *writer) deleteUnder(ctx context.Context, keys []string, tombstones map[string]int64) error {
	query := object{"terms": object{"sync.key": keys}}
	err := w.client.scan(ctx, w.generation.writeAlias(documents), query, []string{"sync"}, func(hits []hit) error {
		var changes []*change
		for _, h := range hits {
			l, err := w.generation.syncOf(h.Source)
			if err != nil {
				return err
			}
			// The marker keeps the document's version: a later one may come under another key.
			// An earlier marker is applied again, in case a crash left facts behind it.
			if l.State == deleted || l.sentBy(tombstones[l.Key]) {
				changes = append(changes, &change{id: h.ID, syncState: syncState{State: deleted, Version: l.Version, Key: l.Key}})
			}
		}
		return w.apply(ctx, changes)
	})
	if refused(err).status != http.StatusRequestEntityTooLarge || len(keys) == 1 {
		return err
	}
	if err := w.deleteUnder(ctx, keys[:len(keys)/2], tombstones); err != nil {
		return err
	}
	return w.deleteUnder(ctx, keys[len(keys)/2:], tombstones)
}

const probeID = "probe"

// probe finds out whether each index would take a sound row, without storing
// one: the server checks permissions, blocks and the mapping before it sees
// that the row's condition cannot hold.
func (w *writer) probe(ctx context.Context) error {
	var actions []*action
	for _, k := range allKinds {
		actions = append(actions, &action{
			kind:   k,
			target: target{Index: w.generation.writeAlias(k), ID: probeID, IfSeqNo: new(int64(0)), IfTerm: math.MaxInt64},
			row:    [][]byte{encode(origin{Timestamp: "2000-01-01T00:00:00Z", Document: probeID, ID: probeID})},
		})
	}
	if err := w.send(ctx, actions); err != nil {
		return err
	}
	for _, a := range actions {
		if a.rejected != nil {
			return fmt.Errorf("index %s rejects even a sound row: %w", w.generation.index(a.kind), a.rejected)
		}
	}
	return nil
}
