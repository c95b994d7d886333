package elastic

import (
	"context"
	"encoding/json"
	"slices"
)

// stored is a row of the documents index; its State is empty if there is none.
type stored struct {
	syncState
	origin summary
	id     string
	// A row that a search found has none of these.
	revision, seqNo, term int64
}

var storedFields = []string{"sync", "topic", "id", "url", "site", "title", "author", "key", "@timestamp"}

func (g generation) storedOf(id string, source json.RawMessage) (stored, error) {
	var row struct {
		summary
		Sync syncState
	}
	if err := json.Unmarshal(source, &row); err != nil || row.Sync.State == "" {
		return stored{}, unfit(g.index(documents), "holds a row that factmill did not write")
	}
	if row.Sync.Name == "" {
		row.Sync.Pages = pageIDs(row.Topic, row.Key, row.URL)
	}
	return stored{syncState: row.Sync, origin: row.summary, id: id}, nil
}

func (g generation) storedOfAll(hits []hit) (rows []stored, err error) {
	rows = make([]stored, len(hits))
	for i, h := range hits {
		if rows[i], err = g.storedOf(h.ID, h.Source); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// read returns the rows that exist, by id.
func (w *writer) read(ctx context.Context, ids []string) (map[string]stored, error) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" })
	rows, err := w.client.fetch(ctx, w.generation.writeAlias(documents), ids, storedFields...)
	if err != nil {
		return nil, err
	}
	found := map[string]stored{}
	for i, row := range rows {
		if !row.Found {
			continue
		}
		s, err := w.generation.storedOf(ids[i], row.Source)
		if err != nil {
			return nil, err
		}
		s.revision, s.seqNo, s.term = row.Version, row.SeqNo, row.Term
		found[s.id] = s
	}
	return found, nil
}

func idsOf(rows []stored) []string {
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.id
	}
	return ids
}
