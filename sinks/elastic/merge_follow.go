package elastic

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"factmill/sinks"
)

// tellIncidents gives changes to the follower. A later turn may have told of some incident
// first. So it reads the rows again, and tells of any newer state, until there is none.
func (t *turn) tellIncidents(ctx context.Context, changes []sinks.IncidentChange) error {
	if t.follower == nil {
		return nil
	}
	again, err := t.takePostponed(ctx)
	if err != nil || len(again)+len(changes) == 0 {
		return err
	}
	postponed, err := t.follower.FollowIncidents(ctx, append(again, changes...))
	if err != nil {
		return err
	}
	told := map[string]int64{}
	for _, c := range changes {
		if told[c.ID] = 0; c.Incident != nil {
			told[c.ID] = t.ledger.version
		}
	}
	if err := t.retellIncidents(ctx, t.follower, told); err != nil {
		return err
	}
	return t.ledger.postpone(postponed)
}

// retellIncidents tells a follower of the incidents whose rows are not at the given versions, where 0 stands for gone.
func (w *writer) retellIncidents(ctx context.Context, follower sinks.IncidentFollower, told map[string]int64) error {
	index := w.generation.writeAlias(incidentRows)
	for len(told) > 0 {
		ids := slices.Sorted(maps.Keys(told))
		sources, err := w.client.fetch(ctx, index, ids)
		if err != nil {
			return err
		}
		var changes []sinks.IncidentChange
		for i, id := range ids {
			change, version := sinks.IncidentChange{ID: id, Repeat: true}, int64(0)
			var row incidentRow
			if sources[i].Found && json.Unmarshal(sources[i].Source, &row) == nil && row.MergedInto == "" {
				change.Incident, version = row.incident(), sources[i].Version
			}
			if told[id] == version {
				delete(told, id)
			} else {
				changes, told[id] = append(changes, change), version
			}
		}
		if len(changes) > 0 {
			if _, err := follower.FollowIncidents(ctx, changes); err != nil {
				return err
			}
		}
	}
	return nil
}

// announce tells a follower of every incident of a generation that went live, and of the end of those that only the previous one has.
func (w *writer) announce(ctx context.Context, follower sinks.IncidentFollower, c catalog, previous generation) error {
	each := func(g generation, tell func(ids []string) error) error {
		return w.client.pageBy(ctx, g.writeAlias(incidentRows), "id", lacks("merged_into"), []string{"id"}, func(hits []hit) error {
			ids := make([]string, len(hits))
			for i, h := range hits {
				ids[i] = h.ID
			}
			return tell(ids)
		})
	}
	tell := func(ids []string) error {
		told := map[string]int64{}
		for _, id := range ids {
			told[id] = -1 // No row has this version.
		}
		return w.retellIncidents(ctx, follower, told)
	}
	if err := each(w.generation, tell); err != nil || !c.merges(previous) {
		return err
	}
	return each(previous, func(ids []string) error {
		rows, err := fetchAll[incidentRow](ctx, w.client, w.generation.writeAlias(incidentRows), ids, "id", "merged_into")
		if err != nil {
			return err
		}
		return tell(slices.DeleteFunc(ids, func(id string) bool { return rows[id] != nil && rows[id].MergedInto == "" }))
	})
}
