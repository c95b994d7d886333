// Package incidents merges what many documents report into one record for each thing that happened.
// All but Memory is pure functions on values that can be stored as JSON, so files and the stream share it:
//
//  1. ReportsOf takes the Reports out of an analysed document.
//  2. A store finds at most MostCandidates Profiles by the keys of Matcher.Query.
//  3. Matcher.Decide says which incident a report joins, and which others turn out to be that one too.
//  4. Fold and ProfileOf make the record and the profile anew from the incident's reports.
//
// An edit or a deletion takes a document's reports out, and repeats the last step. docs/incidents.md has the method.
package incidents

import (
	"math"

	"factmill/document"
)

// Facts are what a report or a merged incident says. A value that no text gives is empty.
type Facts struct {
	// Main marks a report that its document is about, and an incident that has such a report.
	Main       bool    `json:"main"`
	Type       string  `json:"type"`
	Subtype    string  `json:"subtype,omitempty"`
	Confidence float64 `json:"confidence"`
	// Date is "1998", "1998-03" or "1998-03-02".
	Date         string              `json:"date,omitempty"`
	Place        Place               `json:"place,omitzero"`
	Killed       *int                `json:"killed,omitempty"`
	KilledBound  document.Bound      `json:"killed_bound,omitempty"`
	Injured      *int                `json:"injured,omitempty"`
	InjuredBound document.Bound      `json:"injured_bound,omitempty"`
	Roles        map[string][]string `json:"roles,omitempty"`
	ClaimedBy    []string            `json:"claimed_by,omitempty"`
	// Names are the people and organisations that took part.
	Names []Name `json:"names,omitempty"`
}

// Place has the text's own Name for a place, and what the gazetteer knows of it.
type Place struct {
	Name      string    `json:"name,omitempty"`
	Town      string    `json:"town,omitempty"`
	Region    string    `json:"region,omitempty"`
	Country   string    `json:"country,omitempty"`
	Location  *Location `json:"location,omitempty"`
	Precision string    `json:"precision,omitempty"`
}

// Location is a point in degrees.
type Location struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

// Name is a named entity, with a type such as PER or ORG.
type Name struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func factsOf(i document.Incident) Facts {
	f := Facts{
		Main: i.Main, Type: i.Type, Subtype: i.Subtype, Confidence: math.Round(i.Confidence*1000) / 1000, Date: i.Date,
		Place: Place{Name: i.PlaceName}, Roles: i.Roles, ClaimedBy: i.ClaimedBy,
	}
	if p := i.Place; p != nil {
		f.Place = Place{i.PlaceName, p.Town, p.Region, p.Country, &Location{p.Lat, p.Lon}, p.Precision()}
	}
	if i.Killed != nil {
		f.Killed, f.KilledBound = new(i.Killed.Count), i.Killed.Bound
	}
	if i.Injured != nil {
		f.Injured, f.InjuredBound = new(i.Injured.Count), i.Injured.Bound
	}
	return f
}

// isConsequence reports whether an incident has this type only because its report names no cause.
func isConsequence(eventType string) bool {
	return eventType == "Die" || eventType == "Injure" || eventType == "Destroy" || eventType == "Claim"
}

// family is shared by the types under which reports may tell of one incident.
func family(eventType string) string {
	if isConsequence(eventType) || eventType == "Attack" || eventType == "Disaster" || eventType == "Outbreak" || eventType == "Execute" {
		return "harm"
	}
	if eventType == "Agreement" { // to buy
		return "Transaction"
	}
	return eventType
}
