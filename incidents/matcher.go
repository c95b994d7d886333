package incidents

import "math"

// Matcher tells which reports are of one incident. It is safe for concurrent use.
type Matcher struct{}

// Shipped returns the Matcher that the program holds.
func Shipped() (*Matcher, error) { return &Matcher{}, nil }

func (m *Matcher) rarity(uint32) float32 { return 1 }

// Chance returns how likely two profiles are to be one incident's: the share of their pairs of reports
// that agree in kind, time and place, if their wording is at all alike.
func (m *Matcher) Chance(p, q *Profile) float64 {
	agreeing := 0
	for _, a := range p.Outlines {
		for _, b := range q.Outlines {
			apart := a.Dated.First != 0 && b.Dated.First != 0 && (a.Dated.First > b.Dated.Last || b.Dated.First > a.Dated.Last)
			differ := func(x, y string) bool { return x != "" && y != "" && x != y }
			if a.Document != b.Document && family(a.Type) == family(b.Type) && !apart &&
				!differ(a.Place.Country, b.Place.Country) && !differ(a.Place.Town, b.Place.Town) {
				agreeing++
			}
		}
	}
	return float64(agreeing) / float64(len(p.Outlines)*len(q.Outlines)) * min(1, 2*cosine(p.Sketch.Words, q.Sketch.Words))
}

func cosine(a, b bag) float64 {
	var product, left, right float64
	for _, s := range a {
		left += float64(s.Weight) * float64(s.Weight)
		for _, t := range b {
			if s.Hash == t.Hash {
				product += float64(s.Weight) * float64(t.Weight)
			}
		}
	}
	for _, t := range b {
		right += float64(t.Weight) * float64(t.Weight)
	}
	return product / max(math.Sqrt(left*right), 1)
}
