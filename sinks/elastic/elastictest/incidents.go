package elastictest

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"time"

	"factmill/document"
)

// Shooting is an invented incident, with a day, a town, people and rare words of its own.
type Shooting struct {
	Day    time.Time
	Place  *document.Place
	people []string
	words  []string
}

// NewShooting invents one on a day. Towns, names and words recur as they do in news: a few often, and most seldom.
func NewShooting(random *rand.Rand, day time.Time) Shooting {
	draw := func(flatness float64, most uint64) uint64 { return rand.NewZipf(random, 1.1, flatness, most).Uint64() }
	town := draw(20, 20_000)
	v := Shooting{Day: day, Place: &document.Place{
		Town: "T" + spelled(town), Region: "R" + spelled(town%900), Country: strings.ToUpper(spelled(town % 60)), Lat: float64(town%120) - 60, Lon: float64(town%340) - 170,
	}}
	for range 2 {
		v.people = append(v.people, "A"+spelled(draw(20, 5_000))+" B"+spelled(draw(200, 200_000)))
	}
	for range 24 {
		v.words = append(v.words, "w"+spelled(draw(200, 100_000)))
	}
	return v
}

// Toll is one of its own, for those that are too many to be told apart by place and day.
func (v Shooting) Toll() int { return 1 + int(crc32.ChecksumIEEE([]byte(v.people[1]))%9) }

func spelled(n uint64) (word string) {
	for ; n > 0 || word == ""; n /= 40 {
		word += string([]byte{"bfklmrtv"[n%8], "aiouy"[n/8%5]})
	}
	return word
}

// Tell makes a document report the shooting, with a toll and most of its words.
func (v Shooting) Tell(d *document.Document, killed int, random *rand.Rand) *document.Document {
	var words []string
	for _, word := range v.words {
		if random.IntN(5) > 0 {
			words = append(words, word)
		}
	}
	id, half := fmt.Sprint("i", len(d.Incidents)), len(words)/2
	s := Add(d, fmt.Sprintf("%s shot %s in %s police said %s", v.people[0], v.people[1], v.Place.Town, strings.Join(words[:half], " ")))
	s.Event("shot", document.Event{Type: "Attack", Incident: id},
		Role("attacker", s.Name(v.people[0], "PER", nil)), Role("target", s.Name(v.people[1], "PER", nil)), Role("place", s.Name(v.Place.Town, "GPE", v.Place)))
	toll := Add(d, fmt.Sprintf("%d people died night street hospital %s", killed, strings.Join(words[half:], " ")))
	toll.Event("died", document.Event{Type: "Die", Incident: id})
	for _, sentence := range []Sentence{s, toll} {
		for i := range sentence.Tokens {
			sentence.Tokens[i].POS = "NOUN"
		}
	}
	d.Incidents = append(d.Incidents, document.Incident{
		ID: id, Main: id == "i0", Type: "Attack", Subtype: "shooting", Confidence: 0.9, Date: v.Day.Format(time.DateOnly),
		PlaceName: v.Place.Town, Place: v.Place, Killed: &document.Toll{Count: killed},
		Roles:    map[string][]string{"attacker": v.people[:1], "target": v.people[1:]},
		Evidence: map[string]document.Span{"place": s.Span, "killed": toll.Span},
	})
	return d
}
