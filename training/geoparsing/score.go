package geoparsing

import (
	"math"
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
)

// rightKm is the field's usual bound, 100 miles.
const rightKm = 161

// Tally counts labelled toponyms, those that got a point, and those whose point is right.
type Tally struct{ Labelled, Placed, Right int }

// Recall is the percentage of the labelled toponyms that are placed right.
func (t Tally) Recall() float64 { return 100 * float64(t.Right) / float64(max(t.Labelled, 1)) }

// Precision is the percentage of the placed toponyms that are right.
func (t Tally) Precision() float64 { return 100 * float64(t.Right) / float64(max(t.Placed, 1)) }

func (t *Tally) add(truth Toponym, found *document.Place) {
	t.Labelled++
	if found == nil {
		return
	}
	t.Placed++
	if truth.Km(found.Lat, found.Lon) <= rightKm {
		t.Right++
	}
}

// Score holds the tallies of a corpus.
type Score struct{ Towns, All Tally }

// Add scores an analysed document against its article.
func (s *Score) Add(article Article, doc *document.Document) {
	for _, truth := range article.Toponyms {
		var found *document.Place
		if mention := truth.MentionIn(doc); mention != nil {
			found = mention.Place
		}
		s.All.add(truth, found)
		if truth.IsTown() {
			s.Towns.add(truth, found)
		}
	}
}

// MentionIn returns the mention that overlaps the toponym, or nil. One with a place comes first.
func (t Toponym) MentionIn(doc *document.Document) (found *document.Mention) {
	end := 0
	for range t.Occurrence + 1 {
		at := strings.Index(doc.Text[end:], t.Name)
		if at < 0 {
			return nil
		}
		end += at + len(t.Name)
	}
	for _, s := range doc.Sentences {
		for m := range s.Mentions {
			if span := s.SpanOf(s.Mentions[m].Words); span.Start < end && end-len(t.Name) < span.End && (found == nil || found.Place == nil) {
				found = &s.Mentions[m]
			}
		}
	}
	return found
}

// IsTown goes by the corpus's class. Where it has none, a town is a toponym with a
// gazetteer's town of its name at its point, which leaves out the smallest villages.
func (t Toponym) IsTown() bool {
	if t.Class != "" {
		return t.Class == "P"
	}
	const sameTownKm = 20
	places := gazetteer.New().Find(t.Name)
	return slices.ContainsFunc(places, func(p gazetteer.Place) bool { return p.Kind == gazetteer.Town && t.Km(p.Lat, p.Lon) <= sameTownKm }) &&
		places[0].Kind != gazetteer.Country
}

// Km is the great-circle distance from the toponym to a point.
func (t Toponym) Km(lat, lon float64) float64 {
	const earthRadius, radians = 6371, math.Pi / 180
	north, east := math.Sin((lat-t.Lat)*radians/2), math.Sin((lon-t.Lon)*radians/2)
	return 2 * earthRadius * math.Asin(math.Sqrt(min(1, north*north+math.Cos(lat*radians)*math.Cos(t.Lat*radians)*east*east)))
}
