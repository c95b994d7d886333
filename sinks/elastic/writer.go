package elastic

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"factmill/config"
)

// writer applies changes to one generation. It can stop at any point, and race
// any other writer, provided that an unfinished change is applied again.
//
// A document's row, which place finds, decides between writers.
// A change claims the row with a
// conditional write, stamps its facts with the revision that the row got, and
// reads the row again. What it reads settles the next step:
//
//	the row is                                   condition    next step
//	as this change left it, with all its facts   isComplete   leave a note for the merger; done
//	claimed by another writer since              overtakenBy  delete surplus facts; done
//	of a version that beats this change          losesTo      delete surplus facts; done
//	absent, older, or due to be a marker now     otherwise    claim it, write the facts, read again
type writer struct {
	client      *client
	generation  generation
	requestSize int
	// hasFormat1 says that the generation may hold documents of format 1.
	hasFormat1 bool
	// quiet says that what it writes is no news.
	quiet bool
}

func (x *Indices) writer(g generation, requestSize config.Size) *writer {
	return &writer{client: x.client, generation: g, requestSize: int(requestSize), quiet: x.quiet}
}

// apply carries out changes, in order for each document, and sets their outcomes.
func (w *writer) apply(ctx context.Context, changes []*change) error {
	for _, c := range changes {
		c.revision, c.factConflict, c.err, c.ambiguous, c.supersedes, c.covered = 0, false, nil, false, nil, nil
		c.removed, c.unfollowed = nil, nil
	}
	if err := w.findFormat1Pages(ctx, changes); err != nil {
		return err
	}
	for len(changes) > 0 {
		count := untilReuse(changes)
		if err := w.applyTogether(ctx, changes[:count]); err != nil {
			return err
		}
		changes = changes[count:]
	}
	return nil
}

func (w *writer) applyTogether(ctx context.Context, changes []*change) error {
	for _, wave := range inWaves(changes) {
		for unfinished := wave; len(unfinished) > 0; {
			var err error
			if unfinished, err = w.advance(ctx, unfinished); err != nil {
				return err
			}
		}
		if err := w.retire(ctx, wave); err != nil {
			return err
		}
	}
	return w.deleteCovered(ctx, changes)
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
	rows, err := w.place(ctx, changes)
	if err != nil {
		return nil, err
	}
	var claims []claim
	var claimActions, facts []*action
	for _, c := range changes {
		row := rows[c.id]
		c.settled = row.syncState
		c.adoptVersion(row)
		switch want := c.wanted(row, rows); {
		case c.ambiguous, c.retires && !c.hasClaimed() && (row.Name != "" || row.State != live), c.yieldsToEarlierRow(rows):
			c.finish("")
		case c.isComplete(row, want):
			facts = append(facts, w.noteOn(row, 0)...)
			c.finish(want.State)
		case c.overtakenBy(row), c.losesTo(row, want):
			// This change may have written facts, now or before a crash, after the winner cleared up.
			facts = append(facts, w.deleteSurplusFacts(c.id, row.syncState, row.revision)...)
			if row.State != live { // A replayed deletion loses to its own marker, and may have stopped short of the note.
				facts = append(facts, w.noteOn(row, 0)...)
			}
			c.finish("")
		default:
			c.revision, c.factConflict = 0, false
			a := w.claim(c, c.inheriting(want, row), row)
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

// yieldsToEarlierRow reports whether a format 1 row under another id holds a
// later version. If none does, it notes the rows that the change supersedes.
func (c *change) yieldsToEarlierRow(rows map[string]stored) bool {
	if c.isPlaced() {
		return false
	}
	c.supersedes = nil
	for _, row := range c.earlierRows(rows) {
		if row.outranks(c.syncState) && (row.State == live || c.State == live) {
			c.supersedes = nil
			return true
		}
		if row.State == live {
			c.supersedes = append(c.supersedes, row)
		}
	}
	return false
}

// wanted returns the state that a change should leave, given its row and the markers of its key and page.
func (c *change) wanted(row stored, rows map[string]stored) syncState {
	want := c.syncState
	marker, covered := want.coveredBy(func(id string) syncState { return rows[id].syncState })
	switch {
	case want.State == live && covered:
		if want.State, want.Rows = deleted, (counts{}); want.Name != "" {
			want.Order.Removed = marker.order().Received
		}
	case c.err != nil && c.rewrites == "": // The row of a rewrite may be the only copy of its text.
		want.State, want.Rows = withdrawn, counts{}
	}
	want.Highest = row.Highest.atLeast(want.Rows)
	return want
}

// inheriting returns a state with what the row that it replaces knew, and it does not.
func (c *change) inheriting(want syncState, row stored) syncState {
	for _, earlier := range c.supersedes {
		want.Identity = cmp.Or(earlier.Identity, want.Identity)
	}
	switch {
	case c.retires: // The row that supersedes this one has its identity now.
	case c.Carried, c.rewrites != "":
		want.Identity = cmp.Or(want.Identity, row.Identity)
	default:
		want.Identity = cmp.Or(row.Identity, want.Identity)
	}
	if want.Name == "" {
		want.Pages = nil
		return want
	}
	scope := row.Scope
	if row.Name == "" {
		scope = c.format1Scope(row)
	}
	want.Scope, want.Order = want.Scope.Or(scope), want.Order.after(row.order(), want.State == deleted)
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
	case left != "" && c.State != live:
		c.outcome = outcomeDeleted
	default:
		c.outcome = outcomeOutdated
	}
}

func (w *writer) claim(c *change, want syncState, row stored) *action {
	a := &action{
		kind:   documents,
		target: target{Index: w.generation.writeAlias(documents), ID: c.id},
		row:    [][]byte{encode(object{"document": c.id, "sync": want})},
	}
	if want.State == live {
		a.row = append(a.row, c.row, encode(object{"indexed_at": indexedNow()}))
	}
	if row.State != "" {
		a.target.IfSeqNo, a.target.IfTerm = &row.seqNo, row.term
	}
	return a
}

// indexedNow is the indexed_at of a row that is about to be sent.
func indexedNow() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

func (w *writer) fact(k kind, document string, ordinal int, revision int64, row ...[]byte) *action {
	return &action{
		kind:   k,
		target: target{Index: w.generation.writeAlias(k), ID: factID(document, ordinal), Version: revision, VersionType: "external_gte"},
		row:    row,
	}
}

func (w *writer) writeFacts(c *change, l syncState) (actions []*action) {
	owner := encode(object{"document": c.id, "indexed_at": indexedNow()})
	for _, k := range factKinds {
		for ordinal := range l.Rows.of(k) {
			actions = append(actions, w.fact(k, c.id, ordinal, c.revision, owner, c.shared, c.facts[k][ordinal]))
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

const probeID = "probe"

// probe finds out whether each index would take a sound row, without storing
// one: the server checks permissions, blocks and the mapping before it sees
// that the row's condition cannot hold.
func (w *writer) probe(ctx context.Context, kinds ...kind) error {
	var actions []*action
	for _, k := range kinds {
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
