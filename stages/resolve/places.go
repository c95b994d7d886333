package resolve

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/geocode"
)

// toponym is the name of a place in one meaning: "Portland, Ore." and "Portland, Maine" are two.
type toponym struct {
	geocode.Name
	// outer is the place that the text puts it in, and village is set if the text calls it one.
	outer       *toponym
	village     bool
	chosen      *gazetteer.Place
	probability float64
}

// spot is a mention of a place.
type spot struct {
	s *sentence
	m int
	bearers
	// outer is the spot that the text puts it in. isOuter is set if it was read as such a one.
	outer   *spot
	isOuter bool
	// narrowed is set once the words around it have ruled out some of its bearers.
	narrowed bool
	// mistaken is set if the model took it for something other than a place.
	mistaken bool
	meaning  *toponym
}

func (p *spot) mention() *document.Mention { return &p.s.Mentions[p.m] }
func (p *spot) entity() *entity            { return p.s.referents[p.m] }

// locate gives places their town, region, country and point, and a country's adjective its name.
// address is the document's URL or site. It returns the places that the model left unmarked.
func (r *Resolver) locate(sentences []*sentence, address string) []overlooked {
	finder := &finder{r.gazetteer, map[string]bearers{}, map[string][]gazetteer.Place{}}
	adjectives, mistaken := map[string]*entity{}, mistakenTowns(sentences, finder)
	var spots []*spot
	for _, s := range sentences {
		here := r.spotsOf(s, finder, adjectives, mistaken)
		nest(here, finder)
		spots = append(spots, here...)
	}
	toponyms := toponymsOf(spots)
	index := indexToponyms(spots)
	namesakes, unmarked := findNamesakes(sentences, index, finder), findOverlooked(sentences, index, finder)
	choose(slices.Concat(toponyms, index.hints), geocode.SiteOf(address, r.gazetteer))

	setting := settingOf(toponyms)
	for _, p := range spots {
		r.settle(p, setting)
	}
	for _, n := range namesakes {
		if place := n.place(toponyms); place != nil && n.mention.Place == nil {
			n.mention.Place = r.pointOf(place)
		}
	}
	return unmarked
}

func choose(toponyms []*toponym, site geocode.Site) {
	names := make([]geocode.Name, len(toponyms))
	for i, t := range toponyms {
		names[i] = t.Name
	}
	for i, choice := range geocode.Choose(names, site) {
		toponyms[i].chosen, toponyms[i].probability = choice.Place, choice.Probability
	}
}

// settle writes what was chosen into a mention and its entity.
func (r *Resolver) settle(p *spot, setting *gazetteer.Place) {
	place, e := p.meaning.place(setting), p.entity()
	if place == nil || p.mistaken && p.meaning.chosen == nil {
		return
	}
	p.mention().Place = r.pointOf(place)
	if p.mistaken {
		p.mention().Type, e.class, e.gender = "GPE", polity, 0
	}
	if e.place == nil && (!p.isOuter || p.unrivalled) {
		e.place = p.mention().Place
	}
	if p.short && p.meaning.chosen != nil && e.spelled == "" {
		e.name, _ = r.gazetteer.Usual(place.Name)
	}
}

// spotsOf returns a sentence's names of places and buildings, and its countries' adjectives.
func (r *Resolver) spotsOf(s *sentence, finder *finder, adjectives map[string]*entity, mistaken map[*entity]bool) (spots []*spot) {
	for m, mention := range s.Mentions {
		isPlace := s.class(m).isPlace()
		if isPlace && mention.Kind == document.Nominal {
			s.referents[m] = r.countryOfAdjective(s.surface(mention.Words), adjectives)
		}
		switch e := s.referents[m]; {
		case e == nil:
		case mistaken[e]:
			spots = append(spots, &spot{s: s, m: m, bearers: finder.find(e.name), mistaken: true})
		case isPlace:
			p := &spot{s: s, m: m, bearers: finder.find(e.name)}
			if len(p.places) == 0 && e.spelled != "" {
				p.bearers = finder.find(e.spelled)
			}
			spots = append(spots, p)
		case strings.EqualFold(mention.Type, "FAC"):
			spots = append(spots, &spot{s: s, m: m})
		}
	}
	return spots
}

// toponymsOf groups the mentions that mean one place. The first mention
// that says where a place lies settles the bare ones of the same name.
func toponymsOf(spots []*spot) (toponyms []*toponym) {
	type key struct {
		name    *entity
		meaning gazetteer.Place
	}
	byKey := map[key]*toponym{}
	give := func(p *spot, k key) {
		if byKey[k] == nil {
			byKey[k] = &toponym{Name: geocode.Name{Candidates: p.places, Use: p.use()}}
			toponyms = append(toponyms, byKey[k])
		}
		p.meaning = byKey[k]
	}
	for _, p := range spots {
		if !p.narrowed {
			continue
		}
		k, bare := key{name: p.entity()}, key{name: p.entity()}
		if len(p.places) > 0 {
			k.meaning = p.places[0]
		} else if p.outer != nil && len(p.outer.places) > 0 {
			k.meaning = p.outer.places[0]
		}
		give(p, k)
		// "Seattle, Washington" does not settle Washington, unless that is all it can mean.
		if byKey[bare] == nil && (!p.isOuter || p.unrivalled) {
			byKey[bare] = p.meaning
		}
	}
	for _, p := range spots {
		if !p.narrowed {
			give(p, key{name: p.entity()})
		}
	}
	for _, p := range spots {
		if p.outer != nil && p.meaning.outer == nil {
			p.meaning.outer = p.outer.meaning
		}
		p.meaning.village = p.meaning.village || p.isCalledVillage()
	}
	return toponyms
}

func (p *spot) use() geocode.Use {
	switch {
	case p.narrowed, p.mention().Kind != document.Name:
		return geocode.Certain
	case p.code:
		return geocode.Code
	case p.mistaken, p.s.class(p.m) == location:
		return geocode.Feature
	}
	return geocode.Plain
}

// place returns the toponym's own place, or else the nearest that the text gives around it.
func (t *toponym) place(setting *gazetteer.Place) *gazetteer.Place {
	village := t.village
	for depth := 0; t != nil && depth < maxDepth; t, depth = t.outer, depth+1 {
		if t.chosen != nil {
			return t.chosen
		}
	}
	if village {
		return setting
	}
	return nil
}

// settingOf returns the smallest named region or country that holds all of a document's other places, or nil.
func settingOf(toponyms []*toponym) *gazetteer.Place {
	var region, country *gazetteer.Place
	for _, t := range toponyms {
		switch {
		case t.chosen == nil:
		case t.chosen.Kind == gazetteer.Region:
			region = t.chosen
		case t.chosen.Kind == gazetteer.Country:
			country = t.chosen
		}
	}
	for _, area := range []*gazetteer.Place{region, country} {
		if area != nil && !slices.ContainsFunc(toponyms, func(t *toponym) bool {
			return t.chosen != nil && *t.chosen != *area && !area.Contains(t.chosen) && !t.chosen.Contains(area)
		}) {
			return area
		}
	}
	return nil
}

func (r *Resolver) pointOf(p *gazetteer.Place) *document.Place {
	point := &document.Place{Country: p.Country, Lat: p.Lat, Lon: p.Lon}
	point.Region, _ = r.gazetteer.Usual(p.Region)
	switch {
	case p.Kind == gazetteer.Town:
		point.Town, _ = r.gazetteer.Usual(p.Name)
	case p.Kind != gazetteer.Country && p.Region == "":
		point.Region = p.Name
	}
	return point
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

// dominant reports whether the first of a name's bearers is so much the largest that the name stands for it.
func dominant(places []gazetteer.Place) bool {
	const overPlace, overCountry = 5, 50
	if len(places) < 2 || places[1].Variant {
		return len(places) > 0
	}
	if places[1].Kind == gazetteer.Country {
		return places[0].People >= overCountry*places[1].People
	}
	return places[0].People >= overPlace*places[1].People
}
