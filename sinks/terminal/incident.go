package terminal

import (
	"fmt"
	"slices"
	"strings"

	"factmill/document"
)

// incident shows one on a line: "Attack (bombing) 94% · main · 2026-03-03 · Quetta, Balochistan, PK · at least 11 killed".
func (p *page) incident(i document.Incident) {
	var main, claim string
	if i.Main {
		main = "main"
	}
	if len(i.ClaimedBy) > 0 {
		claim = "claimed by " + strings.Join(i.ClaimedBy, ", ")
	}
	place := []string{i.PlaceName}
	if i.Place != nil {
		place = append(place, i.Place.Town, i.Place.Region, i.Place.Country)
	}
	place = slices.Compact(slices.DeleteFunc(place, func(name string) bool { return name == "" }))
	details := []string{main, i.Date, strings.Join(place, ", "), toll(i.Killed, "killed"), toll(i.Injured, "injured"), claim}
	p.line(label("incident"), piece{i.Type + bracketed(i.Subtype), trigger}, sureness(i.Confidence), piece{listed(details), plain})
}

func toll(t *document.Toll, fate string) string {
	if t == nil {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("%s %d %s", strings.ReplaceAll(string(t.Bound), "_", " "), t.Count, fate))
}
