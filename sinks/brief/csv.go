package brief

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"
)

// columns are an incident as one flat row. A value is a string, which is empty if unknown, a number or a bool.
var columns = []struct {
	name  string
	value func(*Entry) any
}{
	{"id", func(e *Entry) any { return e.ID }},
	{"date", func(e *Entry) any { return e.Date }},
	{"type", func(e *Entry) any { return e.Type }},
	{"subtype", func(e *Entry) any { return e.Subtype }},
	{"country", func(e *Entry) any { return e.Place.Country }},
	{"region", func(e *Entry) any { return e.Place.Region }},
	{"town", func(e *Entry) any { return e.Place.Town }},
	{"place", func(e *Entry) any { return e.Place.Name }},
	{"killed", func(e *Entry) any { return number(e.Killed) }},
	{"killed_bound", func(e *Entry) any { return string(e.KilledBound) }},
	{"injured", func(e *Entry) any { return number(e.Injured) }},
	{"injured_bound", func(e *Entry) any { return string(e.InjuredBound) }},
	{"summary", func(e *Entry) any { return e.Summary }},
	{"claimed_by", func(e *Entry) any { return strings.Join(e.ClaimedBy, " | ") }},
	{"roles", func(e *Entry) any { return strings.Join(e.Parties(), " | ") }},
	{"main", func(e *Entry) any { return e.Main }},
	{"passing", func(e *Entry) any { return e.Passing }},
	{"confidence", func(e *Entry) any { return e.Confidence }},
	{"reports", func(e *Entry) any { return e.Reports }},
	{"stories", func(e *Entry) any { return e.Stories }},
	{"sites", func(e *Entry) any { return e.Sites }},
	{"killed_min", func(e *Entry) any { return number(e.KilledMin) }},
	{"killed_max", func(e *Entry) any { return number(e.KilledMax) }},
	{"injured_min", func(e *Entry) any { return number(e.InjuredMin) }},
	{"injured_max", func(e *Entry) any { return number(e.InjuredMax) }},
	{"first_reported", func(e *Entry) any { return moment(e.FirstReported) }},
	{"last_reported", func(e *Entry) any { return moment(e.LastReported) }},
	{"lat", func(e *Entry) any { lat, _ := e.point(); return lat }},
	{"lon", func(e *Entry) any { _, lon := e.point(); return lon }},
	{"precision", func(e *Entry) any { return e.Place.Precision }},
	{"documents", func(e *Entry) any { return e.addresses() }},
}

func number(n *int) any {
	if n == nil {
		return ""
	}
	return *n
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

func (e Entry) point() (lat, lon any) {
	if at := e.Place.Location; at != nil {
		return at.Lat, at.Lon
	}
	return "", ""
}

// addresses stops well short of the 32,767 characters that a spreadsheet's cell holds.
func (e Entry) addresses() string {
	var all []string
	room := 16000
	for _, s := range e.Documents {
		address := cmp.Or(s.URL, s.ID)
		if room -= len(address) + 3; room < 0 {
			break
		}
		all = append(all, address)
	}
	return strings.Join(all, " | ")
}

// formula matches where a spreadsheet could start one, also if it takes the semicolon as the separator.
var formula = regexp.MustCompile(`(^|;)([\s"]*[-=+@＝＋－＠])`)

// WriteCSV writes a header and a row for each incident. Text that a spreadsheet would run gets an apostrophe before it.
func (b Brief) WriteCSV(w io.Writer) error {
	rows := make([][]string, 1+len(b.Entries))
	for _, c := range columns {
		rows[0] = append(rows[0], c.name)
		for i := range b.Entries {
			value := c.value(&b.Entries[i])
			if text, isText := value.(string); isText {
				value = formula.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1'$2")
			}
			rows[i+1] = append(rows[i+1], fmt.Sprint(value))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
