// Package gazetteer knows the world's countries, their states and provinces,
// and towns of 15,000 people or more. NOTICE credits the data.
package gazetteer

import (
	_ "embed" // for the tables
	"slices"
	"strconv"
	"strings"

	"factmill/stages/resolve/spelling"
)

//go:generate sh generate/fetch.sh

var (
	//go:embed countries.tsv
	countriesTable string
	//go:embed geonames.tsv
	geonamesTable string
	//go:embed spellings.txt
	spellingsTable string
)

// Kind is the rank of a place.
type Kind byte

// A Region is a country's first subdivision, such as a state or a province.
const (
	Country Kind = 'C'
	Region  Kind = 'R'
	Town    Kind = 'T'
)

// Place is one of the places that bear a name.
type Place struct {
	Kind Kind
	// Country is an ISO 3166-1 alpha-2 code, and Region is GeoNames' code within it.
	Country, Region string
	// Name is set for a country only.
	Name string
	// Thousands of people live there; for a region, in its towns.
	Thousands int
	Lat, Lon  float64
}

// Contains reports whether inner lies in p.
func (p Place) Contains(inner Place) bool {
	if p.Country != inner.Country {
		return false
	}
	return p.Kind == Country && inner.Kind != Country || p.Kind == Region && inner.Kind == Town && p.Region == inner.Region
}

// Gazetteer searches the sorted tables where they lie, so it costs no time to open.
type Gazetteer struct {
	tables [][]string
	// spellings holds, by each of their keys, the names of one line of spellings.txt.
	spellings map[string][]string
}

// New returns a gazetteer that is safe for concurrent use.
func New() *Gazetteer {
	g := &Gazetteer{spellings: map[string][]string{}}
	for _, table := range []string{countriesTable, geonamesTable} {
		g.tables = append(g.tables, strings.Split(strings.TrimSpace(table), "\n"))
	}
	for line := range strings.Lines(spellingsTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		names := strings.Split(strings.TrimSpace(line), " = ")
		for _, name := range names {
			g.spellings[spelling.Key(name)] = names
		}
	}
	return g
}

// Find returns the places that a name or a country's adjective can mean, largest first.
func (g *Gazetteer) Find(name string) []Place {
	names, ok := g.spellings[spelling.Key(name)]
	if !ok {
		names = []string{name}
	}
	var places []Place
	for _, name := range names {
		prefix := spelling.Key(name) + "\t"
		for _, rows := range g.tables {
			i, _ := slices.BinarySearch(rows, prefix)
			for ; i < len(rows) && strings.HasPrefix(rows[i], prefix); i++ {
				if place := parse(rows[i]); !slices.Contains(places, place) {
					places = append(places, place)
				}
			}
		}
	}
	slices.SortStableFunc(places, func(a, b Place) int { return b.Thousands - a.Thousands })
	return places
}

// Usual returns the name that stands for a spelling, such as "Kyiv" for "Kiev".
func (g *Gazetteer) Usual(name string) (string, bool) {
	names, ok := g.spellings[spelling.Key(name)]
	if !ok {
		return name, false
	}
	return names[0], true
}

// parse reads a generated row, whose numbers are always well formed.
func parse(row string) Place {
	cells := strings.Split(row, "\t")
	place := Place{Kind: Kind(cells[1][0]), Country: cells[2], Region: cells[3]}
	if place.Kind == Country {
		place.Name, place.Region = cells[3], ""
	}
	place.Thousands, _ = strconv.Atoi(cells[4])
	place.Lat, _ = strconv.ParseFloat(cells[5], 64)
	place.Lon, _ = strconv.ParseFloat(cells[6], 64)
	return place
}
