package elastic

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"factmill/incidents"
	"factmill/sinks"
)

// apply carries out the ledger's plan, from wherever an earlier try stopped, and returns what became of the incidents.
func (t *turn) apply(ctx context.Context) ([]sinks.IncidentChange, error) {
	p, index := t.ledger.Plan, t.generation.writeAlias(reportRows)
	var actions []*action
	for _, row := range p.Put {
		actions = append(actions, t.fenced(reportRows, row.ID, row.parts()...))
	}
	for _, id := range p.Drop {
		actions = append(actions, t.fenced(reportRows, id))
	}
	if err := t.sendAll(ctx, actions); err != nil {
		return nil, err
	}
	if err := t.moveReports(ctx); err != nil {
		return nil, err
	}
	if err := t.client.refresh(ctx, index); err != nil {
		return nil, err
	}
	changes, err := t.refold(ctx)
	if err != nil {
		return nil, err
	}
	if err := t.labelEvents(ctx, p.Put); err != nil {
		return nil, err
	}
	return changes, t.client.refresh(ctx, t.generation.writeAlias(incidentRows))
}

// fenced writes or deletes a row, unless a later turn has.
func (t *turn) fenced(k kind, id string, row ...[]byte) *action {
	return &action{kind: k, target: target{Index: t.generation.writeAlias(k), ID: id, Version: t.ledger.version, VersionType: "external_gte"}, row: row}
}

// moveReports empties the absorbed incidents. Those are the smaller ones, so a report seldom moves.
func (t *turn) moveReports(ctx context.Context) error {
	moved, index := t.ledger.Plan.Moved, t.generation.writeAlias(reportRows)
	if len(moved) == 0 {
		return nil
	}
	return t.client.scan(ctx, index, terms("incident", slices.Collect(maps.Keys(moved))), []string{"*"}, func(hits []hit) error {
		rows, err := decodeHits[*reportRow](index, hits)
		if err != nil {
			return err
		}
		var actions []*action
		for _, row := range rows {
			row.Incident = moved[row.Incident]
			actions = append(actions, t.fenced(reportRows, row.ID, row.parts()...))
		}
		// The events go first, since nothing would lead back to them after a crash.
		if err := t.labelEvents(ctx, rows); err != nil {
			return err
		}
		return t.sendAll(ctx, actions)
	})
}

// labelEvents writes the reports' event rows again, with their incident and at the
// revision that they have. So it can neither undo an edit nor hold one up.
func (t *turn) labelEvents(ctx context.Context, reports []*reportRow) error {
	type mention struct {
		report  *reportRow
		ordinal int
	}
	var all []mention
	for _, r := range reports {
		for _, ordinal := range r.Report.Events {
			all = append(all, mention{r, ordinal})
		}
	}
	for mentions := range slices.Chunk(all, pageSize) {
		ids := make([]string, len(mentions))
		for i, m := range mentions {
			ids[i] = factID(m.report.Row, m.ordinal)
		}
		sources, err := t.client.fetch(ctx, t.generation.writeAlias(events), ids)
		if err != nil {
			return err
		}
		var actions []*action
		for i, m := range mentions {
			var row map[string]json.RawMessage
			label := encode(m.report.Incident)
			if sources[i].Version != m.report.Revision || json.Unmarshal(sources[i].Source, &row) != nil || slices.Equal(row["incident"], label) {
				continue
			}
			row["incident"], row["indexed_at"] = label, encode(indexedNow())
			actions = append(actions, t.fact(events, m.report.Row, m.ordinal, m.report.Revision, encode(row)))
		}
		if err := t.stillOwn(ctx); err != nil {
			return err
		}
		if err := t.sendAll(ctx, actions); err != nil {
			return err
		}
	}
	return nil
}

// stillOwn shows that no later turn had begun during the reads before it.
func (t *turn) stillOwn(ctx context.Context) error {
	l, err := t.readLedger(ctx, false)
	if err == nil && l.version != t.ledger.version {
		return errOvertaken
	}
	return err
}

// refold writes the rows of the incidents that the plan touches, and of the ids that lead to them.
func (t *turn) refold(ctx context.Context) (changes []sinks.IncidentChange, err error) {
	p := t.ledger.Plan
	ids := slices.Sorted(maps.Keys(p.Touched))
	former, redirected, err := t.formerIDs(ctx, ids)
	if err != nil {
		return nil, err
	}
	// What goes is written first, so that nothing is counted twice meanwhile.
	var going, staying []*action
	fold := func(id string, s sample) {
		change := sinks.IncidentChange{ID: id, News: p.Touched[id]}
		for _, old := range former[id] {
			if len(s.rows) == 0 {
				going = append(going, t.fenced(incidentRows, old))
			} else if redirected[old] {
				going = append(going, t.fenced(incidentRows, old, encode(object{"id": old, "merged_into": id, "indexed_at": indexedNow()})))
			}
			if p.Moved[old] != "" {
				changes, change.Absorbed = append(changes, sinks.IncidentChange{ID: old}), append(change.Absorbed, old)
			}
		}
		if len(s.rows) == 0 {
			going = append(going, t.fenced(incidentRows, id))
		} else {
			reports := reportsIn(s.rows)
			profile := incidents.ProfileOf(id, reports)
			profile.Size, change.Incident = s.size, new(incidents.FoldSample(id, reports, s.totals))
			change.Incident.FormerIDs = former[id][:min(len(former[id]), mostFormerIDs)]
			staying = append(staying, t.fenced(incidentRows, id, encode(incidentRowOf(change.Incident, filingOf(t.matcher, &profile)))))
		}
		changes = append(changes, change)
	}
	fresh := map[string][]reportRow{}
	for _, row := range p.Put {
		if p.Fresh[row.Incident] {
			fresh[row.Incident] = append(fresh[row.Incident], *row)
		}
	}
	maps.DeleteFunc(fresh, func(_ string, rows []reportRow) bool { return len(rows) > wholeSample })
	for _, id := range slices.Sorted(maps.Keys(fresh)) {
		fold(id, wholeOf(fresh[id]))
	}
	err = t.eachSample(ctx, slices.DeleteFunc(ids, func(id string) bool { return fresh[id] != nil }), fold)
	if err == nil {
		err = t.stillOwn(ctx)
	}
	if err != nil {
		return nil, err
	}
	return changes, t.sendAll(ctx, append(going, staying...))
}

// formerIDs returns, for each incident, the ids that lead to it once the plan is carried out.
// It also returns which of them the plan redirects.
func (t *turn) formerIDs(ctx context.Context, ids []string) (former map[string][]string, redirected map[string]bool, err error) {
	moved, index := t.ledger.Plan.Moved, t.generation.writeAlias(incidentRows)
	former, redirected = map[string][]string{}, map[string]bool{}
	for old, id := range moved {
		former[id], redirected[old] = append(former[id], old), true
	}
	query := terms("merged_into", slices.AppendSeq(slices.Clone(ids), maps.Keys(moved)))
	err = t.client.pageBy(ctx, index, "id", query, []string{"id", "merged_into"}, func(hits []hit) error {
		rows, err := decodeHits[incidentRow](index, hits)
		for _, row := range rows {
			if id := row.MergedInto; moved[row.ID] == "" {
				if moved[id] != "" {
					id, redirected[row.ID] = moved[id], true
				}
				former[id] = append(former[id], row.ID)
			}
		}
		return err
	})
	for _, list := range former {
		slices.Sort(list)
	}
	return former, redirected, err
}
