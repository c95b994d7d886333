package resolve

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
)

// A bare name means its largest bearer if that has so many times the people of
// the next. Only a famous one is still meant where the text points to a namesake.
const (
	dominantRatio = 5
	famousRatio   = 50
	// A town of fewer thousands may be any village in a text about another country.
	smallTown = 100
	// The bar is higher in the countries whose towns are often named after places elsewhere.
	smallNamesake = 300
)

var (
	borrowers   = setOf("US CA AU NZ")
	regionNouns = setOf("state province region oblast governorate prefecture")
)

// setting is what a document says of where it takes place: for each country
// and region, the entities that lie there.
type setting map[[2]string][]*entity

func (a setting) add(place gazetteer.Place, e *entity) {
	for _, key := range [][2]string{{}, {place.Country}, {place.Country, place.Region}} {
		if len(a[key]) < 2 && !slices.Contains(a[key], e) { // enough to find one other than itself
			a[key] = append(a[key], e)
		}
	}
}

// has reports whether another entity lies in a region, a country or, with neither, anywhere.
func (a setting) has(country, region string, besides *entity) bool {
	return slices.ContainsFunc(a[[2]string{country, region}], func(e *entity) bool { return e != besides })
}

// locate gives places their country and point, and a country's adjective its name.
func (r *Resolver) locate(sentences []*sentence) {
	candidates, around := map[*entity][]gazetteer.Place{}, setting{}
	adjectives := map[string]*entity{}
	for _, s := range sentences {
		for m := range s.Mentions {
			if !s.class(m).isPlace() {
				continue
			}
			if s.Mentions[m].Kind == document.Nominal {
				s.referents[m] = r.countryOfAdjective(s.surface(s.Mentions[m].Words), adjectives)
			}
			e := s.referents[m]
			if _, seen := candidates[e]; e == nil || seen || e.class == person {
				continue
			}
			candidates[e] = r.findPlaces(e.name)
			if len(candidates[e]) == 0 && e.spelled != "" {
				candidates[e] = r.findPlaces(e.spelled)
			}
			if places := distinct(candidates[e]); dominant(places) && !isSmall(places[0]) {
				around.add(places[0], e)
			}
		}
	}
	qualified := map[*entity]bool{}
	for _, s := range sentences {
		s.locateQualified(candidates, qualified)
	}
	for e, places := range candidates {
		if !qualified[e] {
			e.place = around.choose(distinct(places), e)
		}
	}
}

// findPlaces also reads "Borno State" as the region Borno.
func (r *Resolver) findPlaces(name string) []gazetteer.Place {
	places := r.gazetteer.Find(name)
	if cut := strings.LastIndexByte(name, ' '); len(places) == 0 && cut > 0 && regionNouns[strings.ToLower(name[cut+1:])] {
		return ofKinds(r.gazetteer.Find(name[:cut]), gazetteer.Region)
	}
	return places
}

func (r *Resolver) countryOfAdjective(word string, seen map[string]*entity) *entity {
	places := r.gazetteer.Find(word)
	_, listed := r.gazetteer.Usual(word)
	if len(places) == 0 || !listed && places[0].Kind != gazetteer.Country || strings.EqualFold(word, "island") {
		return nil
	}
	name := r.placeName(recase(word, polity, false), places)
	if seen[name] == nil {
		seen[name] = &entity{name: name, class: polity}
	}
	return seen[name]
}

func ofKinds(places []gazetteer.Place, kinds ...gazetteer.Kind) []gazetteer.Place {
	return slices.DeleteFunc(slices.Clone(places), func(p gazetteer.Place) bool { return !slices.Contains(kinds, p.Kind) })
}

// distinct keeps one of the places that are named after each other, such as
// Lagos and Lagos State: the country, else the town, unless its region dwarfs it.
func distinct(places []gazetteer.Place) []gazetteer.Place {
	const dwarfs = 10
	return slices.DeleteFunc(slices.Clone(places), func(p gazetteer.Place) bool {
		return slices.ContainsFunc(places, func(q gazetteer.Place) bool {
			switch {
			case q.Kind == gazetteer.Country:
				return q.Contains(p)
			case p.Kind == gazetteer.Region && q.Kind == gazetteer.Town:
				return q.Thousands > p.Thousands || q.Country == p.Country && q.Thousands*dwarfs >= p.Thousands
			}
			return q.Contains(p) && p.Thousands*dwarfs < q.Thousands
		})
	})
}

func outweighs(places []gazetteer.Place, ratio int) bool {
	return len(places) == 1 || len(places) > 1 && places[0].Thousands >= ratio*places[1].Thousands
}

func dominant(places []gazetteer.Place) bool {
	if len(places) > 1 && places[1].Kind == gazetteer.Country {
		return outweighs(places, famousRatio)
	}
	return outweighs(places, dominantRatio)
}

func isSmall(p gazetteer.Place) bool {
	if p.Kind == gazetteer.Town && borrowers[p.Country] {
		return p.Thousands < smallNamesake
	}
	return p.Kind != gazetteer.Country && p.Thousands < smallTown
}

// choose picks the place that an unqualified name means, or none.
func (a setting) choose(places []gazetteer.Place, e *entity) *document.Place {
	var inCountry, inRegion []gazetteer.Place
	for _, p := range places {
		if e.class == location && p.Kind == gazetteer.Town && isSmall(p) {
			continue // Asia is also a town
		}
		if a.has(p.Country, "", e) {
			inCountry = append(inCountry, p)
		}
		if p.Region != "" && a.has(p.Country, p.Region, e) {
			inRegion = append(inRegion, p)
		}
	}
	switch {
	case dominant(places) && !isSmall(places[0]):
		if len(inRegion) == 0 || slices.Contains(inCountry, places[0]) || places[0].Kind == gazetteer.Country || outweighs(places, famousRatio) {
			return pointOf(places[0])
		}
		return nil
	case dominant(inRegion):
		return pointOf(inRegion[0])
	case dominant(inCountry) && (inCountry[0] == places[0] || places[0].Kind != gazetteer.Country || inCountry[0].Kind == gazetteer.Country):
		if places[0].Thousands <= famousRatio*inCountry[0].Thousands/dominantRatio {
			return pointOf(inCountry[0])
		}
	case dominant(places) && e.class == polity && !a.has("", "", e):
		return pointOf(places[0])
	}
	return nil
}

func pointOf(p gazetteer.Place) *document.Place {
	return &document.Place{Country: p.Country, Lat: p.Lat, Lon: p.Lon}
}

// locateQualified reads "Paris, Texas" and "Washington state". The first such
// mention settles a name for its document, even if the gazetteer lacks the town.
func (s *sentence) locateQualified(candidates map[*entity][]gazetteer.Place, qualified map[*entity]bool) {
	for m, e := range s.referents {
		places, end := candidates[e], s.Mentions[m].End
		if len(places) == 0 || s.Mentions[m].Kind != document.Name {
			continue
		}
		if regions := ofKinds(places, gazetteer.Region); regionNouns[s.word(end)] && len(regions) == 1 {
			s.Mentions[m].Place = pointOf(regions[0])
			continue
		}
		next := s.mentionAt(end + 1)
		if s.word(end) != "," && s.word(end) != "in" || next == none || s.Mentions[next].Kind != document.Name || !s.class(next).isPlace() {
			continue
		}
		areas := ofKinds(candidates[s.referents[next]], gazetteer.Country, gazetteer.Region)
		if code := strings.ToUpper(s.word(end + 1)); len(areas) == 0 && len(code) == len("TX") {
			areas = []gazetteer.Place{{Kind: gazetteer.Region, Country: "US", Region: code}}
		}
		place, area, found := within(places, areas)
		if found && area.Thousands > 0 {
			s.Mentions[next].Place = pointOf(area)
		}
		if found {
			s.Mentions[m].Place = pointOf(place)
		}
		if !qualified[e] && (found || s.isElsewhere(m, next, places, candidates[s.referents[next]], areas)) {
			qualified[e], e.place = true, s.Mentions[m].Place
		}
	}
}

func within(places, areas []gazetteer.Place) (place, area gazetteer.Place, found bool) {
	for _, place := range append(distinct(places), places...) {
		for _, area := range areas {
			if area.Contains(place) {
				return place, area, true
			}
		}
	}
	return place, area, false
}

// isElsewhere is true of "Paris, Idaho", and false of a list such as "Paris, Berlin and Rome".
func (s *sentence) isElsewhere(m, next int, places, nextPlaces, areas []gazetteer.Place) bool {
	if len(areas) == 0 || places[0].Kind == gazetteer.Country || s.word(s.Mentions[m].End) != "," {
		return false
	}
	if likeliest := distinct(nextPlaces); len(likeliest) > 0 && likeliest[0].Kind == gazetteer.Town {
		return false
	}
	return s.dep(s.topOf(next)) != "conj" && (distinct(places)[0].Kind == gazetteer.Town || areas[0].Kind == gazetteer.Country)
}
