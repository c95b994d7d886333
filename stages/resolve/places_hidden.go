package resolve

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/geocode"
	"factmill/stages/resolve/spelling"
)

var (
	// A name with one of the localBodies lies in the place that it is named after. With one of the
	// authorities it is surely named after a place; a school may be named after a person.
	authorities = setOf("police pd fire sheriff council municipal airport county city township town")
	localBodies = setOf(`school schools college university hospital medical health clinic court courthouse jail prison board department
		district office chamber commission authority transit library museum zoo mall market center centre station hall church mosque cathedral stadium park parks bridge port academy`)
	// What follows one of the seated and "of" is a place, unlike in "Chamber of Commerce".
	seated  = setOf("university college hospital school city town village port diocese")
	streets = setOf("street st avenue ave road rd drive dr boulevard blvd lane ln way ct place parkway highway circle terrace trail pike")

	locatives = setOf("in near outside downtown")
	// mistakable are the types that the model gives a town that it does not know.
	mistakable = setOf("PER ORG FAC OTHER")
)

// Places within closeKm kilometres bear each other out.
const closeKm = 60

// namesake is the name of an organization or a building that has a place's name in it, as "Dayton Police Department" has.
type namesake struct {
	mention *document.Mention
	meaning *toponym
	// local is set for a body that lies where its name says. "Dallas Cowboys" and "Nokia" may be anywhere.
	local bool
}

// place returns where it lies, or nil. One that is not local needs a place close by that the document names by itself.
func (n namesake) place(named []*toponym) *gazetteer.Place {
	place := n.meaning.chosen
	if place == nil || place.Kind == gazetteer.Country {
		return nil
	}
	const mostCompared = 100
	if n.local || place.Kind == gazetteer.Town && slices.ContainsFunc(named[:min(len(named), mostCompared)], func(t *toponym) bool {
		return t.chosen != nil && t.chosen.Kind != gazetteer.Country && t.chosen.Distance(place) < closeKm
	}) {
		return place
	}
	return nil
}

// toponymIndex finds a document's toponyms by name, and keeps the hints that it adds to them.
type toponymIndex struct {
	byKey map[string]*toponym
	hints []*toponym
}

func indexToponyms(spots []*spot) *toponymIndex {
	index := &toponymIndex{byKey: map[string]*toponym{}}
	for _, p := range slices.Backward(spots) {
		if len(p.places) > 0 {
			index.byKey[spelling.Key(p.entity().name)] = p.meaning
		}
	}
	return index
}

func (x *toponymIndex) of(name string, places []gazetteer.Place) *toponym {
	key := spelling.Key(name)
	if x.byKey[key] == nil {
		x.byKey[key] = &toponym{Name: geocode.Name{Candidates: places, Use: geocode.Hint}}
		x.hints = append(x.hints, x.byKey[key])
	}
	return x.byKey[key]
}

func findNamesakes(sentences []*sentence, toponyms *toponymIndex, finder *finder) (namesakes []namesake) {
	for _, s := range sentences {
		for m := range s.Mentions {
			mention := &s.Mentions[m]
			isBuilding := strings.EqualFold(mention.Type, "FAC")
			if mention.Kind != document.Name || s.class(m) != organization && !isBuilding || streets[s.bare(mention.End-1)] {
				continue
			}
			w, places := s.placeInName(m, finder)
			if len(places) == 0 {
				continue
			}
			meaning, official := toponyms.of(s.surface(w), places), w.End < mention.End && authorities[s.word(w.End)] || authorities[s.word(w.End-1)]
			if official && meaning.Use == geocode.Hint {
				meaning.Use = geocode.Plain
			}
			isBody := slices.ContainsFunc(s.words[mention.First:mention.End], func(word string) bool { return localBodies[word] })
			namesakes = append(namesakes, namesake{mention, meaning, official || isBody || isBuilding && w == mention.Words})
		}
	}
	return namesakes
}

// placeInName returns the longest name of a place that begins a mention, or that follows its "of".
func (s *sentence) placeInName(m int, finder *finder) (document.Words, []gazetteer.Place) {
	const longest = 3
	whole := s.nameWords(m)
	starts := []int{whole.First}
	if of := slices.Index(s.words[whole.First:whole.End], "of"); of > 0 && seated[s.word(whole.First+of-1)] {
		starts = []int{whole.First + of + 1, whole.First}
	}
	for _, first := range starts {
		for w := (document.Words{First: first, End: min(whole.End, first+longest)}); w.End > first; w.End-- {
			if places := finder.findExactly(s.surface(w)); len(places) > 0 && (w.End > first+1 || !localBodies[s.word(first)]) {
				return w, places
			}
		}
	}
	return whole, nil
}

// mistakenTowns returns the people and organizations that the wording shows may be towns: "a house in Apopka".
func mistakenTowns(sentences []*sentence, finder *finder) map[*entity]bool {
	towns := map[*entity]bool{}
	for _, s := range sentences {
		for m, mention := range s.Mentions {
			e := s.referents[m]
			if e == nil || mention.Kind != document.Name || !mistakable[mention.Type] || !s.standsLikePlace(mention.Words, finder) && !s.joinsNeighbour(m, finder) {
				continue
			}
			if b := finder.find(e.name); len(b.places) > 0 && !b.short && b.places[0].Kind != gazetteer.Country && (len(finder.findExactly(e.name)) > 0 || b.places[0].Variant) {
				towns[e] = true
			}
		}
	}
	return towns
}

// joinsNeighbour is true of a name that "and" joins to that of a place close to one of its bearers.
func (s *sentence) joinsNeighbour(m int, finder *finder) bool {
	w := s.Mentions[m].Words
	for and, beyond := range map[int]int{w.End: w.End + 1, w.First - 1: w.First - 2} {
		other := s.mentionAt(beyond)
		if s.word(and) != "and" || other == none || !s.class(other).isPlace() {
			continue
		}
		for _, p := range finder.find(s.surface(w)).places {
			if slices.ContainsFunc(finder.find(s.surface(s.Mentions[other].Words)).places, func(q gazetteer.Place) bool { return p.Distance(&q) < closeKm }) {
				return true
			}
		}
	}
	return false
}

// standsLikePlace is true after "in", before a region that has a place of the name, and in a dateline.
func (s *sentence) standsLikePlace(w document.Words, finder *finder) bool {
	name, after := s.surface(w), s.word(w.End)
	switch {
	case locatives[s.word(w.First-1)]:
		return s.tag(w.End) != "POS"
	case after == "," && isCapitalized(s.token(w.End+1).Text):
		// America has a town for most surnames, so "Clinton, US envoy" shows nothing.
		areas := slices.DeleteFunc(ofKinds(finder.find(s.token(w.End+1).Text).places, gazetteer.Region, gazetteer.Country),
			func(p gazetteer.Place) bool { return p.Kind == gazetteer.Country && p.Country == "US" })
		inner, _ := nested(finder.find(name).places, areas)
		return len(inner) > 0 && s.tag(w.End+2) != "POS"
	}
	return w.First == 0 && name == strings.ToUpper(name) && after != "" && strings.Trim(after, "-–—(") == ""
}
