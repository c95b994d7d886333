package geocode

import (
	"math"
	"slices"
	"strings"

	"factmill/stages/resolve/gazetteer"
)

// docs/evaluation.md says on which text these were chosen.
const (
	// How a document's names divide between the focus's surroundings, its country and the world.
	local, national, global = 0.6, 0.2, 0.2
	// The shares of the local names that are the focus itself, and each area around it.
	itself, enclosing = 0.2, 0.1
	// Nearness fades over nearKm. nearSize is the sum of the sizes of the towns near a typical focus.
	nearKm, nearSize = 40.0, 1e4
	// sameRegion is how near any two places of one region count as.
	sameRegion = 0.03
	// noFocus is the prior probability that a document is about none of the places that it names.
	noFocus = 0.003
	// siteFocus is that of its site's country as a whole.
	siteFocus = 0.03
	// unlistedAbroad is the likelihood that a name is of something that the gazetteer lacks.
	// Each namesake in the focus's country adds unlistedAtHome, since common names recur.
	unlistedAbroad, unlistedAtHome = 3e-7, 3e-6
	// variant discounts a place that a name is a rare spelling of.
	variant = 0.03
	// A Feature and a Hint are so many times likelier to be unlisted.
	featureDoubt, hintDoubt = 5.0, 40.0
	// A place's chance to be the focus grows with this power of its people.
	focusPower = 0.8
	// areaShare of the names lie in one of the countries and regions that the document names.
	areaShare = 0.1
	// englishBias is the coverage of the countries that speak English.
	englishBias = 5.0
)

// worldPeople scales people to probabilities.
const worldPeople = 1e10

// candidate is a place with the weights that do not depend on the focus.
type candidate struct {
	gazetteer.Place
	// weight is 1 but for a variant. size grows slower than people: local news names villages too.
	weight, size float64
	// inCountry and inWorld are the likelihoods of the place in the news of its country, and in any.
	inCountry, inWorld float64
	asFocus            float64
}

// reading is a name with its weighed candidates.
type reading struct {
	use        Use
	candidates []candidate
	// namesakes counts the candidates in each country.
	namesakes map[string]float64
}

func newReading(name Name) *reading {
	r := &reading{use: name.Use, namesakes: map[string]float64{}}
	for _, p := range Distinct(name.Candidates) {
		c := newCandidate(p)
		if name.Use == Code {
			c.inWorld = 0
		}
		r.candidates = append(r.candidates, c)
		r.namesakes[p.Country] += c.weight
	}
	return r
}

func newCandidate(p gazetteer.Place) candidate {
	const (
		hamlet       = 500
		city         = 1e5
		countryBonus = 1e8 // even a small country is named more than most cities
		nation       = 2e8
		usualFame    = 25.0
	)
	c, people := candidate{Place: p, weight: 1}, float64(max(p.People, hamlet))
	if p.Variant {
		c.weight = variant
	}
	prominence := people * math.Pow(people/city, 0.2) * coverage(p.Country)
	switch p.Kind {
	case gazetteer.Country:
		prominence = people + countryBonus*min(1, people/1e6)
	case gazetteer.Town:
		prominence *= min(float64(p.Fame+1)/usualFame, 3)
	case gazetteer.Region:
		prominence /= 3
	case gazetteer.District:
		prominence /= 10
		people /= 3
	}
	c.size = math.Pow(people, 0.6)
	c.inCountry = min(people/nation*smallness(p.Country), enclosing)
	if p.Capital { // it also stands for its government
		c.inCountry, prominence = 2*enclosing, prominence+countryBonus/10*coverage(p.Country)*min(1, people/city/5)
	}
	c.inWorld = prominence / worldPeople
	c.asFocus = c.weight * city * math.Pow(people/city, focusPower) * coverage(p.Country) / worldPeople
	switch {
	case p.Kind == gazetteer.Country:
		c.asFocus = c.inWorld / 25
	case p.Capital:
		c.asFocus *= 3
	case p.Kind == gazetteer.Region: // its towns stand for most of what is written about it
		c.asFocus /= 5
	case p.Kind == gazetteer.Town && coverage(p.Country) == 1: // a suburb has few names
		c.asFocus *= min(1, 0.1+float64(p.Fame)/usualFame)
	}
	return c
}

// coverage is how much more than elsewhere is written in English about each of a country's people.
func coverage(country string) float64 {
	if strings.Contains("US GB IE CA AU NZ", country) {
		return englishBias
	}
	return 1
}

// smallness makes a town count for more in a country that has fewer of them.
func smallness(country string) float64 {
	if strings.Contains("US CN IN", country) {
		return 1
	}
	return 4
}

// Distinct keeps one of the places that are named after each other, such as
// Lagos and Lagos State: the country, else the town, unless its region dwarfs it.
func Distinct(places []gazetteer.Place) []gazetteer.Place {
	return slices.DeleteFunc(slices.Clone(places), func(p gazetteer.Place) bool {
		return slices.ContainsFunc(places, func(q gazetteer.Place) bool {
			switch {
			case p.Country != q.Country, p.Kind == q.Kind, q.Variant && !p.Variant && p.Kind == gazetteer.Town:
				return false
			case p.Kind == gazetteer.Town:
				return q.Contains(&p) && dwarfs(q, p)
			case q.Kind == gazetteer.Town:
				return p.Contains(&q) && !dwarfs(p, q)
			}
			return q.Contains(&p) && (q.Kind != gazetteer.Area || p.Kind != gazetteer.Region)
		})
	})
}

func dwarfs(area, town gazetteer.Place) bool {
	switch {
	case town.Variant && !area.Variant:
		return area.People > 10*town.People || area.Kind != gazetteer.District
	case area.Kind == gazetteer.District:
		return area.Country != "US" && area.People > 30*town.People
	}
	return area.Kind == gazetteer.Country || area.People > 10*town.People
}

// liftNamedAreas favours the places in each country and region that the document names,
// for world news is seldom about one of them alone.
func liftNamedAreas(readings []*reading) {
	const mostAreas = 30
	named := map[*candidate]*reading{}
	var areas []*candidate
	for _, r := range readings {
		if area := r.plainArea(); area != nil && len(areas) < mostAreas {
			areas, named[area] = append(areas, area), r
		}
	}
	for _, r := range readings {
		for i := range r.candidates {
			c := &r.candidates[i]
			for _, area := range areas {
				if named[area] != r && r.use != Code && area.Contains(&c.Place) {
					c.inWorld += areaShare / global * min(1, float64(c.People+1)/float64(area.People+1e6)) / float64(len(areas)+1)
				}
			}
		}
	}
}

// plainArea returns the country or region that a name means in almost any document, or nil.
func (r *reading) plainArea() *candidate {
	total := 0.0
	for _, c := range r.candidates {
		total += c.weight * c.inWorld
	}
	at := slices.IndexFunc(r.candidates, func(c candidate) bool { return c.weight*c.inWorld > 0.9*total })
	if at < 0 || r.use == Hint || r.candidates[at].Kind == gazetteer.Town || r.candidates[at].Kind == gazetteer.District {
		return nil
	}
	return &r.candidates[at]
}

// likelihood is that of the name in a document with this focus, which may be nil.
func (r *reading) likelihood(focus *candidate) float64 {
	total := r.unlisted(focus)
	for i := range r.candidates {
		total += r.candidates[i].given(focus)
	}
	return total
}

func (r *reading) unlisted(focus *candidate) float64 {
	likelihood := unlistedAbroad
	if focus != nil {
		likelihood += unlistedAtHome * r.namesakes[focus.Country]
	}
	switch r.use {
	case Certain:
		return math.SmallestNonzeroFloat32
	case Feature:
		return likelihood * featureDoubt
	case Hint:
		return (likelihood + unlistedAtHome*float64(len(r.candidates))) * hintDoubt
	case Code:
		return enclosing / 10
	}
	return likelihood
}

// given is the likelihood of the candidate in a document with this focus.
func (c *candidate) given(focus *candidate) float64 {
	if focus == nil {
		return c.weight * c.inWorld
	}
	likelihood := global * c.inWorld
	switch {
	case c.Country != focus.Country && c.Kind == gazetteer.Town && focus.Kind == gazetteer.Town:
		const acrossBorder = 0.1
		likelihood += local * acrossBorder * c.near(focus)
	case c.Country != focus.Country && c.Kind == gazetteer.Country:
		const neighbourKm, neighbour = 1000, 0.01
		if c.Distance(&focus.Place) < neighbourKm {
			likelihood += neighbour
		}
	case c.Country != focus.Country:
	case c.Kind == gazetteer.Country && focus.Kind == gazetteer.Country:
		likelihood += local * itself
	case c.Kind == gazetteer.Country:
		likelihood += national * enclosing
	case focus.Kind == gazetteer.Country:
		likelihood += (local + national) * c.inCountry
	default:
		likelihood += local*c.near(focus) + national*c.inCountry
	}
	return c.weight * likelihood
}

func (c *candidate) near(focus *candidate) float64 {
	switch {
	case c.Kind == focus.Kind && c.Lat == focus.Lat && c.Lon == focus.Lon:
		return itself
	case c.Kind != gazetteer.Town && c.Contains(&focus.Place):
		return enclosing
	case c.Kind == gazetteer.Region || c.Kind == gazetteer.Area:
		return 0
	case focus.Kind == gazetteer.Region || focus.Kind == gazetteer.Area:
		if focus.Contains(&c.Place) {
			return c.size / nearSize / 5
		}
		return 0
	}
	far := c.Distance(&focus.Place) / nearKm
	nearness := 1 / (1 + far*far*math.Sqrt(far))
	if c.Region == focus.Region && c.Country == focus.Country {
		nearness += sameRegion
	}
	return min(c.size*nearness/nearSize, itself)
}
