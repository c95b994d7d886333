package jsonl

import "factmill/document"

type incident struct {
	ID           string              `json:"id"`
	Main         bool                `json:"main"`
	Type         string              `json:"type"`
	Subtype      string              `json:"subtype,omitempty"`
	Confidence   float64             `json:"confidence"`
	Date         string              `json:"date,omitempty"`
	Place        place               `json:"place,omitzero"`
	Killed       *int                `json:"killed,omitempty"`
	KilledBound  document.Bound      `json:"killed_bound,omitempty"`
	Injured      *int                `json:"injured,omitempty"`
	InjuredBound document.Bound      `json:"injured_bound,omitempty"`
	Roles        map[string][]string `json:"roles,omitempty"`
	ClaimedBy    []string            `json:"claimed_by,omitempty"`
	Evidence     map[string]offsets  `json:"evidence"`
}

type place struct {
	Name      string    `json:"name,omitempty"`
	Town      string    `json:"town,omitempty"`
	Region    string    `json:"region,omitempty"`
	Country   string    `json:"country,omitempty"`
	Location  *location `json:"location,omitempty"`
	Precision string    `json:"precision,omitempty"`
}

func incidentOf(i document.Incident, points document.CodePoints) incident {
	out := incident{
		ID: i.ID, Main: i.Main, Type: i.Type, Subtype: i.Subtype, Confidence: rounded(i.Confidence), Date: i.Date,
		Place: place{Name: i.PlaceName}, Roles: i.Roles, ClaimedBy: i.ClaimedBy, Evidence: map[string]offsets{},
	}
	if p := i.Place; p != nil {
		out.Place = place{i.PlaceName, p.Town, p.Region, p.Country, &location{p.Lat, p.Lon}, p.Precision()}
	}
	if i.Killed != nil {
		out.Killed, out.KilledBound = &i.Killed.Count, i.Killed.Bound
	}
	if i.Injured != nil {
		out.Injured, out.InjuredBound = &i.Injured.Count, i.Injured.Bound
	}
	for field, sentence := range i.Evidence {
		start, end := points.Of(sentence)
		out.Evidence[field] = offsets{start, end}
	}
	return out
}
