package elastic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// ledgerID is the row of the reports index by which mergers take turns.
const ledgerID = "ledger"

// ledger is only ever replaced on condition that it is as it was read. A merger writes it three
// times in a turn: to begin, to store its plan, and to end. The version that the plan's
// write gets fences every row that the plan changes, so a merger that was overtaken harms nothing.
type ledger struct {
	// Begun is zero between turns. It is a hint for when to take over; nothing that must hold rests on a clock.
	Begun time.Time `json:"begun,omitzero"`
	// Doublings lengthen the wait before a takeover, so that a slow turn can end. Each takeover adds one, and a turn that ends leaves what it needed.
	Doublings int `json:"doublings,omitempty"`
	// Plan must be carried out, by whoever has the turn, before another is made.
	Plan      *plan      `json:"plan,omitempty"`
	Postponed *postponed `json:"postponed,omitempty"`

	// These are 0 before the first turn.
	version, seqNo, term int64
}

const (
	firstPatience = 4 * time.Second
	// longestTurn must stay well under gc_deletes, for which a deleted row still turns an overtaken merger away.
	longestTurn = 2 * time.Minute
)

var errOvertaken = errors.New("another merger has the turn")

// readLedger reads the plan and the postponed changes only if it is asked for the whole.
func (w *writer) readLedger(ctx context.Context, whole bool) (*ledger, error) {
	fields := []string{"ledger.begun", "ledger.doublings", "ledger.plan.oldest", "ledger.postponed.due"}
	if whole {
		fields = nil
	}
	rows, err := w.client.fetch(ctx, w.generation.writeAlias(reportRows), []string{ledgerID}, fields...)
	if err != nil || !rows[0].Found {
		return &ledger{}, err
	}
	var row struct{ Ledger ledger }
	if err := json.Unmarshal(rows[0].Source, &row); err != nil {
		return nil, unfit(w.generation.index(reportRows), "holds a row that factmill did not write")
	}
	row.Ledger.version, row.Ledger.seqNo, row.Ledger.term = rows[0].Version, rows[0].SeqNo, rows[0].Term
	return &row.Ledger, nil
}

func (w *writer) writeLedger(ctx context.Context, l *ledger) error {
	a := &action{kind: reportRows, target: target{Index: w.generation.writeAlias(reportRows), ID: ledgerID}, row: [][]byte{encode(object{"ledger": l})}}
	if l.version != 0 {
		a.target.IfSeqNo, a.target.IfTerm = new(l.seqNo), l.term
	}
	if err := w.sendAll(ctx, []*action{a}); err != nil {
		return err
	}
	if a.conflict {
		return errOvertaken
	}
	l.version, l.seqNo, l.term = a.version, a.seqNo, a.term
	return nil
}

// sendAll is send for rows that no one document can be blamed for.
func (w *writer) sendAll(ctx context.Context, actions []*action) error {
	if err := w.send(ctx, actions); err != nil {
		return err
	}
	for _, a := range actions {
		if a.rejected != nil {
			return fmt.Errorf("index %s rejected the row %s: %w", w.generation.index(a.kind), a.target.ID, a.rejected)
		}
	}
	return nil
}
