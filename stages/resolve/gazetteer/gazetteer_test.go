package gazetteer

import (
	"slices"
	"strings"
	"testing"

	"factmill/stages/resolve/spelling"
)

func TestTheTablesAreSortedAndWellFormed(t *testing.T) {
	for _, rows := range New().tables {
		if !slices.IsSorted(rows) {
			t.Error("a table is not sorted")
		}
		for _, row := range rows {
			key, _, _ := strings.Cut(row, "\t")
			p := parse(row)
			if spelling.Key("the "+key) != key && !strings.HasPrefix(key, "st ") || len(p.Country) != 2 || max(p.Lat, -p.Lat) > 90 || max(p.Lon, -p.Lon) > 180 {
				t.Errorf("bad row %q", row)
			}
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

func TestTheLargestBearerComesFirst(t *testing.T) {
	g := New()
	for name, country := range map[string]string{
		"U.S.": "US", "the Netherlands": "NL", "French": "FR", "Côte d’Ivoire": "CI", "KIEV": "UA", "İzmir": "TR",
		"st. petersburg": "RU", "Lodz": "PL", "Paris": "FR", "Borno": "NG", "Sana'a": "YE",
	} {
		if places := g.Find(name); len(places) == 0 || places[0].Country != country {
			t.Errorf("%s: got %v, want %s first", name, places, country)
		}
	}
	if places := append(g.Find("Norvik"), g.Find("")...); len(places) != 0 {
		t.Errorf("got %v for no place", places)
	}
}
