package elastic

import (
	"slices"
	"strings"
	"time"

	"factmill/document"
)

type eventRow struct {
	fact
	offsets
	Subtype       string              `json:"subtype,omitempty"`
	Trigger       string              `json:"trigger"`
	Factuality    document.Factuality `json:"factuality,omitempty"`
	Attributed    bool                `json:"attributed"`
	Repeat        bool                `json:"repeat"`
	Date          string              `json:"date,omitempty"`
	DatePrecision string              `json:"date_precision,omitempty"`
	Country       []string            `json:"country,omitempty"`
	Location      *point              `json:"location,omitempty"`
	Roles         map[string][]string `json:"roles,omitempty"`
	Participants  []string            `json:"participants,omitempty"`
	// Places and Actors are the participants with a proper name: where it happened, and the others.
	Places    []string   `json:"places,omitempty"`
	Actors    []string   `json:"actors,omitempty"`
	Arguments []argument `json:"arguments,omitempty"`
}

type argument struct {
	Role string `json:"role"`
	Type string `json:"type"`
	Text string `json:"text"`
	offsets
	Confidence float64 `json:"confidence"`
}

// settingRoles tell where an event happened, and not who took part.
var settingRoles = []string{"place", "destination", "origin"}

func (src source) eventRow(s *document.Sentence, e document.Event, roleFields map[string]string) eventRow {
	row := eventRow{
		fact: src.fact(s, e.Trigger, e.Type, e.Confidence), offsets: src.offsets(s, e.Trigger),
		Subtype: e.Subtype, Trigger: src.text(s, e.Trigger), Factuality: e.Factuality, Attributed: e.Attributed, Repeat: e.Repeat,
		Roles: map[string][]string{},
	}
	row.Date, row.DatePrecision = firstDay(e.Date)
	if countries, place := s.Locate(e); place != nil {
		row.Country, row.Location = countries, pointOf(place)
	}
	for _, a := range e.Arguments {
		m := s.Mentions[a.Mention]
		row.Arguments = append(row.Arguments, argument{a.Role, m.Type, src.text(s, m.Words), src.offsets(s, m.Words), rounded(a.Confidence)})
		name := src.name(s, m)
		if field, ok := roleFields[a.Role]; ok && name != "" {
			row.Roles[field] = appendNew(row.Roles[field], name)
		}
		row.Participants = appendNew(row.Participants, name)
		switch {
		case !named(m):
		case slices.Contains(settingRoles, strings.ToLower(a.Role)):
			row.Places = appendNew(row.Places, name)
		default:
			row.Actors = appendNew(row.Actors, name)
		}
	}
	return row
}

// firstDay turns a year, month or day into a date that the index can range over.
func firstDay(date string) (day, precision string) {
	for precision, layout := range map[string]string{"year": "2006", "month": "2006-01", "day": time.DateOnly} {
		if t, err := time.Parse(layout, date); err == nil {
			return t.Format(time.DateOnly), precision
		}
	}
	return "", ""
}
