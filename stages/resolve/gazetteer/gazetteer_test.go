package gazetteer

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestTheTableIsSortedAndWellFormed(t *testing.T) {
	g := New()
	rows := slices.Collect(strings.Lines(string(g.table)))
	if !slices.IsSorted(rows) {
		t.Error("the table is not sorted")
	}
	for i, row := range rows {
		p := parse(row)
		if p.Name == "" || len(p.Country) != 2 || max(p.Lat, -p.Lat) > 90 || max(p.Lon, -p.Lon) > 180 {
			t.Errorf("bad row %q", row)
		}
		key, _, _ := strings.Cut(row, "\t")
		if (i%1000 == 0 || i == len(rows)-1) && !slices.Contains(g.appendRows(nil, key), p) {
			t.Errorf("the search misses %q", row)
		}
	}
}

func TestEveryListedSpellingFindsAPlace(t *testing.T) {
	g := New()
	for key := range g.spellings {
		if len(g.Find(key)) == 0 {
			t.Errorf("%q finds nothing", key)
		}
	}
}

func TestEveryAreaIsWellFormedAndInAKnownRegion(t *testing.T) {
	g := New()
	for _, cells := range lines(areasFile, "; ") {
		for _, cell := range cells[2:6] {
			if _, err := strconv.ParseFloat(cell, 64); err != nil {
				t.Errorf("%s: %v", cells[0], err)
			}
		}
		if len(cells) > 6 && !slices.ContainsFunc(g.Find(cells[6]), func(p Place) bool { return p.Kind == Region && p.Region == cells[6] && p.Country == cells[1] }) {
			t.Errorf("%s: no region %q", cells[0], cells[6])
		}
	}
}

func TestTheLargestBearerComesFirst(t *testing.T) {
	g := New()
	for name, country := range map[string]string{
		"U.S.": "US", "the Netherlands": "NL", "French": "FR", "Côte d’Ivoire": "CI", "KIEV": "UA", "İzmir": "TR",
		"st. petersburg": "RU", "Lodz": "PL", "Paris": "FR", "Borno": "NG", "Sana'a": "YE", "Cobb County": "US", "Swat": "PK",
	} {
		if places := g.Find(name); len(places) == 0 || places[0].Country != country {
			t.Errorf("%s: got %v, want %s first", name, places, country)
		}
	}
	if places := append(g.Find("Norvik"), g.Find("")...); len(places) != 0 {
		t.Errorf("got %v for no place", places)
	}
}
