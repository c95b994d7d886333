// Package gazetteer knows the world's countries, their regions and districts, large
// islands, and towns of 1,000 people or more. NOTICE credits the data.
package gazetteer

import (
	"bytes"
	_ "embed" // for the tables
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"factmill/stages/resolve/spelling"
)

//go:generate sh generate/fetch.sh

var (
	//go:embed places.tsv.zst
	packedTable []byte
	//go:embed spellings.txt
	spellingsFile string
	//go:embed abbreviations.txt
	abbreviationsFile string
	//go:embed areas.txt
	areasFile string
)

// Gazetteer is safe for concurrent use.
type Gazetteer struct {
	// table has a row for each name of a place, sorted by key. It is searched as it is, with no index.
	table []byte
	// spellings holds, by each of their keys, the names of one line of spellings.txt.
	spellings map[string][]string
	// areas and abbreviations are by key too.
	areas, abbreviations map[string][]Place
}

// New returns the gazetteer, which is unpacked on the first call.
func New() *Gazetteer { return shared() }

var shared = sync.OnceValue(func() *Gazetteer {
	g := &Gazetteer{table: unpack(packedTable), spellings: map[string][]string{}, areas: map[string][]Place{}, abbreviations: map[string][]Place{}}
	for _, names := range lines(spellingsFile, " = ") {
		for _, name := range names {
			g.spellings[spelling.Key(name)] = names
		}
	}
	for _, cells := range lines(areasFile, "; ") {
		names := strings.Split(cells[0], " = ")
		area := Place{
			Kind: Area, Name: names[0], Country: cells[1], Region: strings.Join(cells[6:], ""),
			Lat: number(cells[2]), Lon: number(cells[3]), Reach: number(cells[4]), People: int(number(cells[5])) * 1000,
		}
		for _, name := range names {
			g.areas[spelling.Key(name)] = append(g.areas[spelling.Key(name)], area)
		}
	}
	for _, names := range lines(abbreviationsFile, " = ") {
		kind, country, name := Kind(names[0][0]), names[0][2:4], names[0][5:]
		places := g.Find(name)
		meant := places[slices.IndexFunc(places, func(p Place) bool { return p.Kind == kind && p.Country == country })]
		for _, short := range names[1:] {
			g.abbreviations[spelling.Key(short)] = append(g.abbreviations[spelling.Key(short)], meant)
		}
	}
	return g
})

// unpack panics on a fault, which can only be one of the build.
func unpack(packed []byte) []byte {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		panic(err)
	}
	defer decoder.Close()
	table, err := decoder.DecodeAll(packed, nil)
	if err != nil {
		panic(err)
	}
	return table
}

// lines splits each line of a file that is not a comment.
func lines(file, separator string) (split [][]string) {
	for line := range strings.Lines(file) {
		if !strings.HasPrefix(line, "#") {
			split = append(split, strings.Split(strings.TrimSpace(line), separator))
		}
	}
	return split
}

// Find returns the places that a name or a country's adjective can mean, largest first, and variants last.
func (g *Gazetteer) Find(name string) []Place {
	key := spelling.Key(name)
	places := slices.Clone(g.areas[key])
	names, listed := g.spellings[key]
	if !listed {
		places = g.appendRows(places, key)
	}
	for _, name := range names {
		places = g.appendRows(places, spelling.Key(name))
	}
	slices.SortStableFunc(places, func(a, b Place) int {
		switch {
		case a.Variant == b.Variant:
			return b.People - a.People
		case a.Variant:
			return 1
		}
		return -1
	})
	seen := map[Place]bool{}
	return slices.DeleteFunc(places, func(p Place) bool {
		p.Variant = false
		again := seen[p]
		seen[p] = true
		return again
	})
}

// Abbreviated returns the places that a short form such as "Ga.", "WA" or "L.A." can mean.
func (g *Gazetteer) Abbreviated(short string) []Place {
	return slices.Clone(g.abbreviations[spelling.Key(short)])
}

// Within returns the cities and regions whose one-word name begins or ends a run of letters, as in "daytondailynews".
func (g *Gazetteer) Within(letters string) []Place {
	const shortest, smallest = 5, 5000
	var places []Place
	for _, run := range []string{letters, strings.TrimPrefix(letters, "the")} {
		for n := shortest; n <= len(run); n++ {
			places = g.appendRows(g.appendRows(places, run[:n]), run[len(run)-n:])
		}
	}
	return slices.DeleteFunc(places, func(p Place) bool { return p.Variant || p.People < smallest || p.Kind == District })
}

// Usual returns the name that stands for a spelling, such as "Kyiv" for "Kiev".
func (g *Gazetteer) Usual(name string) (string, bool) {
	names, ok := g.spellings[spelling.Key(name)]
	if !ok {
		return name, false
	}
	return names[0], true
}

func (g *Gazetteer) appendRows(places []Place, key string) []Place {
	prefix := []byte(key + "\t")
	first := sort.Search(len(g.table), func(i int) bool {
		row := g.table[bytes.LastIndexByte(g.table[:i], '\n')+1:]
		return bytes.Compare(row, prefix) >= 0
	})
	for row := range bytes.Lines(g.table[first:]) {
		if !bytes.HasPrefix(row, prefix) {
			break
		}
		places = append(places, parse(string(row)))
	}
	return places
}

// parse reads a row as the generator writes it.
func parse(row string) Place {
	cells := strings.Split(strings.TrimSuffix(row, "\n"), "\t")
	kind := strings.ToUpper(cells[1])
	p := Place{
		Kind: Kind(kind[0]), Variant: kind != cells[1], Name: cells[2], Country: cells[3], Region: cells[4],
		People: int(number(cells[5])) * 100, Lat: number(cells[6]) / 100, Lon: number(cells[7]) / 100,
	}
	if p.Kind == Seat {
		p.Kind, p.Capital = Town, true
	}
	if p.Name == "" {
		p.Name = spelling.Title(cells[0])
	}
	if p.Kind == District {
		p.Reach = number(cells[8])
	} else {
		p.Fame = int(number(cells[8]))
	}
	return p
}

// number reads a cell of our own files, which a test holds to their form.
func number(cell string) float64 {
	value, _ := strconv.ParseFloat(cell, 64)
	return value
}

// CountryName returns the name for an ISO code, or "" if there is no such country.
func (g *Gazetteer) CountryName(code string) string { return countryNames()[code] }

var countryNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for row := range bytes.Lines(New().table) {
		if _, rest, _ := bytes.Cut(row, []byte("\t")); bytes.HasPrefix(rest, []byte{byte(Country), '\t'}) {
			country := parse(string(row))
			names[country.Country] = country.Name
		}
	}
	return names
})
