package elastic

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"factmill/incidents"
)

// mostFormerIDs bounds those that a row lists. Every one keeps a row of its own.
const mostFormerIDs = 100

// incidentRow is a merged incident, made flat. The row of an id that went away has only ID and MergedInto.
type incidentRow struct {
	incidents.Incident
	// Label repeats the id under the name that event rows give it, so that one filter finds both.
	Label         string    `json:"incident"`
	Timestamp     time.Time `json:"@timestamp"`
	IndexedAt     string    `json:"indexed_at"`
	DatePrecision string    `json:"date_precision,omitempty"`
	Passing       bool      `json:"passing"`
	// Place hides the Incident's.
	Place        string              `json:"place,omitempty"`
	Town         string              `json:"town,omitempty"`
	Region       string              `json:"region,omitempty"`
	Country      string              `json:"country,omitempty"`
	Location     *incidents.Location `json:"location,omitempty"`
	Precision    string              `json:"precision,omitempty"`
	Actors       []string            `json:"actors,omitempty"`
	Participants []string            `json:"participants,omitempty"`
	MergedInto   string              `json:"merged_into,omitempty"`
	Sync         filing              `json:"sync"`
}

// filing is what later reports find an incident by, and are compared with.
type filing struct {
	Keys []string `json:"keys"`
	// Profile is JSON in a binary field, which a search returns without reading the row.
	Profile []byte `json:"profile"`
}

func filingOf(m *incidents.Matcher, p *incidents.Profile) filing { return filing{m.Keys(p), encode(p)} }

// decodeProfile takes base64, which only some servers pad.
func decodeProfile(text string) (*incidents.Profile, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	p := &incidents.Profile{}
	return p, errors.Join(err, json.Unmarshal(data, p))
}

var incidentFields = fields{
	"id": keywordField, "incident": keywordField, "former_ids": keywordField, "merged_into": keywordField,
	"@timestamp": dateField, "indexed_at": dateField, "date": dateField, "date_precision": keywordField,
	"main": booleanField, "passing": booleanField, "type": keywordField, "subtype": keywordField, "confidence": floatField, "summary": titleField,
	"place": nameField, "town": keywordField, "region": keywordField, "country": keywordField, "location": pointField, "precision": keywordField,
	"killed": longField, "killed_bound": keywordField, "killed_min": longField, "killed_max": longField,
	"injured": longField, "injured_bound": keywordField, "injured_min": longField, "injured_max": longField,
	"actors": nameField, "participants": nameField, "claimed_by": nameField, "names": storedField, "evidence": storedField,
	"reports": integerField, "stories": integerField, "sites": integerField, "first_reported": dateField, "last_reported": dateField,
	"documents.id": keywordField, "documents.url": keywordField, "documents.site": keywordField, "documents.title": textField,
	"documents.published": dateField,
	"sync.keys":           field{Type: "keyword", DocValues: new(false)}, "sync.profile": field{Type: "binary", DocValues: new(true)},
}

func incidentRowOf(i *incidents.Incident, filed filing) incidentRow {
	place := i.Place
	happened, _ := i.Period()
	row := incidentRow{
		Incident: *i, Label: i.ID, Timestamp: cmp.Or(happened, i.FirstReported, time.Now().UTC()), IndexedAt: indexedNow(),
		Place: place.Name, Town: place.Town, Region: place.Region, Country: place.Country, Location: place.Location, Precision: place.Precision,
		Passing: i.IsPassing(), Sync: filed,
	}
	if _, row.DatePrecision = firstDay(i.Date); row.DatePrecision == "" {
		row.Date = ""
	}
	for _, name := range i.Names {
		row.Actors = appendNew(row.Actors, name.Name)
	}
	row.Participants = slices.Clone(row.Actors)
	for _, role := range slices.Sorted(maps.Keys(i.Roles)) {
		for _, name := range i.Roles[role] {
			row.Participants = appendNew(row.Participants, name)
		}
	}
	return row
}

func (row *incidentRow) incident() *incidents.Incident {
	i := row.Incident
	i.Place = incidents.Place{Name: row.Place, Town: row.Town, Region: row.Region, Country: row.Country, Location: row.Location, Precision: row.Precision}
	return &i
}

// Incident reads the one that has an id now, or had it.
func (x *Indices) Incident(ctx context.Context, id string) (incident incidents.Incident, found bool, err error) {
	_, g, err := x.chosen(ctx)
	if err != nil {
		return incident, false, err
	}
	stored, err := x.writer(g, x.search.Bulk.Size).incident(ctx, id)
	if stored == nil {
		return incident, false, err
	}
	return *stored, true, nil
}

// incident returns nil if the id leads to none. A turn that is under way may not yet have shortened the way.
func (w *writer) incident(ctx context.Context, id string) (*incidents.Incident, error) {
	for seen := map[string]bool{}; !seen[id]; {
		rows, err := fetchAll[incidentRow](ctx, w.client, w.generation.writeAlias(incidentRows), []string{id})
		if rows[id] == nil {
			return nil, err
		} else if rows[id].MergedInto == "" {
			return rows[id].incident(), nil
		}
		seen[id], id = true, rows[id].MergedInto
	}
	return nil, nil
}

// Incidents visits all, in the order of their ids.
func (x *Indices) Incidents(ctx context.Context, visit func(*incidents.Incident) error) error {
	if err := x.CheckExists(ctx); err != nil {
		return err
	}
	c, g, err := x.chosen(ctx)
	if err != nil {
		return err
	} else if !c.merges(g) {
		return errors.New("the indices have no incidents yet: run `factmill setup`, and `factmill reanalyse` for the stored documents")
	}
	index := g.writeAlias(incidentRows)
	return x.client.pageBy(ctx, index, "id", lacks("merged_into"), []string{"*"}, func(hits []hit) error {
		rows, err := decodeHits[incidentRow](index, hits)
		for i := 0; i < len(rows) && err == nil; i++ {
			err = visit(rows[i].incident())
		}
		return err
	})
}
