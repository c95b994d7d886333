package elastic

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"factmill/document"
	"factmill/incidents"
)

// plan has all that a turn writes to the reports index, so that anyone who carries it out writes the same.
type plan struct {
	// Oldest is the time of the first of the Notes, which are ids.
	Oldest time.Time `json:"oldest"`
	Notes  []string  `json:"notes"`
	// Full says that more notes may be waiting.
	Full bool `json:"full"`
	// Put are the rows to write, and Drop the ids of those to delete.
	Put  []*reportRow `json:"put"`
	Drop []string     `json:"drop"`
	// Moved has the incidents that are absorbed, with the id that each leads to.
	Moved map[string]string `json:"moved"`
	// Touched has the other incidents that change, each with the time of its latest news, or else zero.
	Touched map[string]time.Time `json:"touched"`
	// Fresh has those of them whose reports are all in Put.
	Fresh map[string]bool `json:"fresh"`
}

// revisit is a document that has notes.
type revisit struct {
	row     string
	highest int
	erases  int64
	news    time.Time
	// former are its rows in the reports index, and present those that should be there.
	former, present []*reportRow
}

// notes returns the oldest ones.
func (t *turn) notes(ctx context.Context, most int) ([]note, error) {
	index := t.generation.writeAlias(documents)
	if err := t.client.refresh(ctx, index); err != nil {
		return nil, err
	}
	hits, err := t.client.search(ctx, index, object{
		"query": term("sync.state", pending), "size": most, "sort": []object{{"indexed_at": object{"unmapped_type": "date"}}},
	})
	if err != nil {
		return nil, err
	}
	return decodeHits[note](index, hits)
}

func (t *turn) deleteNotes(ctx context.Context) error {
	var actions []*action
	for _, id := range t.ledger.Plan.Notes {
		actions = append(actions, &action{kind: notes, target: target{Index: t.generation.writeAlias(documents), ID: id}})
	}
	return t.send(ctx, actions)
}

// plan takes notes for about so many reports.
func (t *turn) plan(ctx context.Context, reports int) (*plan, error) {
	waiting, err := t.notes(ctx, reports)
	if err != nil {
		return nil, err
	}
	p, byRow := &plan{Oldest: time.Now(), Full: len(waiting) == reports, Touched: map[string]time.Time{}}, map[string]*revisit{}
	var revisits []*revisit
	for i, n := range waiting {
		if i == 0 {
			p.Oldest = n.Written
		}
		r := byRow[n.Row]
		if r == nil && reports <= 0 {
			continue
		} else if r == nil {
			r = &revisit{row: n.Row}
			byRow[n.Row], revisits, reports = r, append(revisits, r), reports-n.Sync.Highest.Reports
		}
		r.highest, r.erases, r.news = max(r.highest, n.Sync.Highest.Reports), max(r.erases, n.Sync.Erases), later(r.news, n.News)
		p.Notes = append(p.Notes, n.ID)
	}
	p.Full = p.Full || reports <= 0
	if err := t.readPresent(ctx, revisits); err != nil {
		return nil, err
	}
	former, err := t.reportsIn(ctx, t.generation, revisits)
	if err != nil {
		return nil, err
	}
	var lost []*reportRow
	for _, r := range revisits {
		r.former = former[r.row]
		lost = append(lost, r.keepRestated()...)
	}
	batch := t.matcher.NewBatch()
	unseen, err := t.placeNew(ctx, batch, revisits, lost)
	if err != nil {
		return nil, err
	}
	p.Moved = batch.Moved()
	maps.DeleteFunc(p.Moved, func(id, _ string) bool { return unseen[id] })
	for _, id := range p.Moved {
		delete(unseen, id)
	}
	p.Fresh = unseen
	for _, r := range revisits {
		for i, row := range slices.Concat(r.present, r.former) {
			row.Incident = batch.Follow(row.Incident)
			news := p.Touched[row.Incident]
			if i < len(r.present) {
				news = later(news, r.news)
			}
			p.Touched[row.Incident] = news
		}
		p.Put = append(p.Put, r.present...)
		for ordinal := len(r.present); ordinal < r.highest; ordinal++ {
			p.Drop = append(p.Drop, factID(r.row, ordinal))
		}
	}
	return p, nil
}

func (t *turn) readPresent(ctx context.Context, revisits []*revisit) error {
	ids := make([]string, len(revisits))
	for i, r := range revisits {
		ids[i] = r.row
	}
	sources, err := t.client.fetch(ctx, t.generation.writeAlias(documents), ids, "sync.highest", "incident_reports")
	if err != nil {
		return err
	}
	for i, r := range revisits {
		if !sources[i].Found || sources[i].Version == r.erases {
			continue
		}
		var row struct {
			Sync    syncState
			Reports []report `json:"incident_reports"`
		}
		if err := json.Unmarshal(sources[i].Source, &row); err != nil {
			return unfit(t.generation.index(documents), "holds a row that factmill did not write")
		}
		r.highest = max(r.highest, row.Sync.Highest.Reports)
		for ordinal, stored := range row.Reports {
			r.present = append(r.present, &reportRow{ID: factID(r.row, ordinal), Row: r.row, Revision: sources[i].Version, Report: stored})
		}
	}
	return nil
}

// reportsIn returns what a generation's reports index has of some documents, by their rows.
func (t *turn) reportsIn(ctx context.Context, g generation, revisits []*revisit) (map[string][]*reportRow, error) {
	var ids []string
	for _, r := range revisits {
		for ordinal := range r.highest {
			ids = append(ids, factID(r.row, ordinal))
		}
	}
	rows, err := fetchAll[reportRow](ctx, t.client, g.writeAlias(reportRows), ids)
	found := map[string][]*reportRow{}
	for _, id := range ids {
		if row := rows[id]; row != nil {
			found[row.Row] = append(found[row.Row], row)
		}
	}
	return found, err
}

// keepRestated leaves the reports that an edit restates where they are, and returns the former ones that none does.
func (r *revisit) keepRestated() (lost []*reportRow) {
	lost = slices.Clone(r.former)
	for _, row := range r.present {
		if at := row.restated(lost); at >= 0 {
			row.Incident = lost[at].Incident
			lost = slices.Delete(lost, at, at+1)
		}
	}
	return lost
}

func (row *reportRow) restated(earlier []*reportRow) int {
	return slices.IndexFunc(earlier, func(e *reportRow) bool { return row.Report.Restates(&e.Report.Report) })
}

// placeNew gives an incident to each present report that has none. It returns the ids that it made up, which nobody has seen yet.
func (t *turn) placeNew(ctx context.Context, batch *incidents.Batch, revisits []*revisit, lost []*reportRow) (unseen map[string]bool, err error) {
	var arrivals []*reportRow
	for _, r := range revisits {
		arrivals = append(arrivals, slices.DeleteFunc(slices.Clone(r.present), func(row *reportRow) bool { return row.Incident != "" })...)
	}
	if len(arrivals) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(arrivals, func(a, b *reportRow) int { return incidents.Compare(&a.Report.Report, &b.Report.Report) })
	if err := t.revise(ctx, batch, lost); err != nil {
		return nil, err
	}
	profiles := make([]*incidents.Profile, len(arrivals))
	for i, row := range arrivals {
		profiles[i] = new(row.Report.Profile())
	}
	found, err := t.candidates(ctx, profiles)
	if err != nil {
		return nil, err
	}
	wishes, taken, err := t.wishedIDs(ctx, revisits, arrivals)
	if err != nil {
		return nil, err
	}
	unseen = map[string]bool{}
	for i, row := range arrivals {
		// An id is not given again while a row has it, since that may lead elsewhere.
		free := append(wishes[i], "i"+document.Hash(row.ID, fmt.Sprint(t.ledger.version), profiles[i].ID)[:19])
		profiles[i].ID = free[slices.IndexFunc(free, func(id string) bool { return !taken[id] })]
		row.Incident = batch.Place(profiles[i], found[i])
		if taken[row.Incident] = true; row.Incident == profiles[i].ID && len(wishes[i]) == 1 {
			unseen[row.Incident] = true
		}
	}
	return unseen, nil
}

// revise keeps the reports that edits and deletions take away from attracting others.
func (t *turn) revise(ctx context.Context, batch *incidents.Batch, lost []*reportRow) error {
	losses, gone := map[string][]incidents.Report{}, map[string]bool{}
	for _, row := range lost {
		losses[row.Incident], gone[row.ID] = append(losses[row.Incident], row.Report.Report), true
	}
	return t.eachSample(ctx, slices.Sorted(maps.Keys(losses)), func(id string, s sample) {
		kept := reportsIn(slices.DeleteFunc(s.rows, func(row reportRow) bool { return gone[row.ID] }))
		batch.Revise(id, kept, max(s.size-len(losses[id]), len(kept)), losses[id])
	})
}

// candidates returns, for each profile, those of the stored incidents that share the most with it.
func (t *turn) candidates(ctx context.Context, profiles []*incidents.Profile) ([][]*incidents.Profile, error) {
	index, searches := t.generation.writeAlias(incidentRows), make([]object, len(profiles))
	for i, p := range profiles {
		keys := []object{{"match_none": object{}}}
		for _, key := range t.matcher.Query(p) {
			keys = append(keys, term("sync.keys", key))
		}
		searches[i] = object{"query": anyOf(keys...), "size": incidents.MostCandidates, "stored_fields": "_none_", "docvalue_fields": []string{"sync.profile"}}
	}
	found, decoded := make([][]*incidents.Profile, 0, len(profiles)), map[string]*incidents.Profile{}
	for some := range slices.Chunk(searches, searchesTogether) {
		results, err := t.client.searchAll(ctx, index, some)
		if err != nil {
			return nil, err
		}
		for _, result := range results {
			var own []*incidents.Profile
			for _, h := range result.Hits.Hits {
				for _, text := range h.Fields["sync.profile"] {
					if decoded[text] == nil {
						if decoded[text], err = decodeProfile(text); err != nil {
							return nil, unfit(index, "holds a row that factmill did not write")
						}
					}
					own = append(own, decoded[text])
				}
			}
			found = append(found, own)
		}
	}
	return found, nil
}

// wishedIDs returns the ids that each report would give an incident that it starts, the best first, and which are in use.
func (t *turn) wishedIDs(ctx context.Context, revisits []*revisit, arrivals []*reportRow) (wishes [][]string, taken map[string]bool, err error) {
	var elders map[string][]*reportRow
	if t.elder != nil {
		if elders, err = t.reportsIn(ctx, *t.elder, revisits); err != nil {
			return nil, nil, err
		}
	}
	wishes = make([][]string, len(arrivals))
	for i, row := range arrivals {
		// Another model may find other facts in the same text, but what the text is about stays.
		for _, elder := range elders[row.Row] {
			if row.Report.Main && elder.Report.Main || row.Report.Restates(&elder.Report.Report) {
				wishes[i] = append(wishes[i], elder.Incident)
			}
		}
		wishes[i] = append(wishes[i], row.Report.NewID())
	}
	rows, err := fetchAll[struct{}](ctx, t.client, t.generation.writeAlias(incidentRows), slices.Concat(wishes...), "id")
	taken = map[string]bool{}
	for id := range rows {
		taken[id] = true
	}
	return wishes, taken, err
}
