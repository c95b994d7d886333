package gazetteer

import "math"

// Kind is the rank of a place.
type Kind byte

// The kinds, from the largest down.
const (
	Country Kind = 'C'
	// An Area is an island or a tract with no government of its own, such as Mindanao or Darfur.
	Area Kind = 'A'
	// A Region is a country's first subdivision, such as a state or a province.
	Region Kind = 'R'
	// A District is its second, such as a county.
	District Kind = 'D'
	Town     Kind = 'T'
	// Seat stands in the table for a Town that is its country's Capital.
	Seat Kind = 'S'
)

// Place is one of the places that bear a name.
type Place struct {
	Kind Kind
	Name string
	// Country is an ISO 3166-1 alpha-2 code. Region is the name of the region that the place is, or lies in.
	Country, Region string
	// People live there; for a region or a district, in its towns.
	People int
	// Fame counts a town's names in all languages. It tells a capital from a suburb of the same size.
	Fame     int
	Lat, Lon float64
	// Reach is how many kilometres an area or a district extends from its point.
	Reach float64
	// Variant is set if the name that found the place is a rare or a short one for it.
	Variant bool
	Capital bool
}

// Contains reports whether inner lies in p. A neighbourhood lies in its city.
func (p *Place) Contains(inner *Place) bool {
	if p.Country != inner.Country || inner.Kind == Country {
		return false
	}
	const cityReach = 25
	switch p.Kind {
	case Country:
		return true
	case Area:
		return inner.Kind != Area && p.Distance(inner) <= p.Reach
	case Region:
		return inner.Kind != Region && p.Region == inner.Region
	case District:
		return inner.Kind == Town && p.Region == inner.Region && p.Distance(inner) <= p.Reach
	}
	return inner.Kind == Town && inner.People < p.People && p.Distance(inner) <= cityReach
}

// Distance is in kilometres. It takes the Earth as flat, which is quick, and true enough within a country.
func (p *Place) Distance(q *Place) float64 {
	const kmPerDegree = 111.2
	north, east := p.Lat-q.Lat, math.Abs(p.Lon-q.Lon)
	east = min(east, 360-east) * math.Cos((p.Lat+q.Lat)*math.Pi/360)
	return kmPerDegree * math.Sqrt(north*north+east*east)
}
