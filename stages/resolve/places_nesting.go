package resolve

import (
	"regexp"
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/geocode"
)

const (
	rankNouns = `(state|province|region|county|district|governorate|island|city|town|village|capital|port|suburb|neighbou?rhood|area|resort|cities|(state|province|region|district|island|town|village)s)`
	modifiers = `((the|a|an|far|remote|restive|rural|small|coastal|border|port|central|downtown|-|(north|south|east|west)[a-z-]*) )*`
)

// These match the words between two names, each with a space after it.
var (
	// "Tripoli in northern Lebanon", "Goma, a city in the province of North Kivu", "the Hazara Town area of Quetta".
	innerFirst = regexp.MustCompile(`^((` + rankNouns + ` )?(, )?(` + modifiers + rankNouns + ` )?(in|on) |` + rankNouns + ` of |, ` + modifiers + rankNouns + ` of )` +
		modifiers + `(` + rankNouns + ` of |of )?$`)
	// "Athens, Ga.", "Tripoli, northern Lebanon", "Swat district, Pakistan".
	listed = regexp.MustCompile(`^(` + rankNouns + ` )?[,(] ((central|-|(north|south|east|west)[a-z-]*) )*$`)
	// "Nigeria's Borno State", "the Lebanese city of Tripoli".
	outerFirst = regexp.MustCompile(`^(` + rankNouns + ` )?'s? ` + modifiers + `$|^('s? )?` + modifiers + rankNouns + ` (of |, )?$`)

	joiners     = set{", ": true, "and ": true, "or ": true, ", and ": true, ", or ": true}
	settlements = setOf("village town hamlet district")
)

// nest reads which of a sentence's places lie in which, and rules out the bearers that do not fit.
func nest(spots []*spot, finder *finder) {
	for _, p := range spots {
		p.readRank()
	}
	gaps := make([]string, len(spots))
	for i := range len(spots) - 1 {
		gaps[i] = spots[i].gapTo(spots[i+1])
		if gaps[i] != "" && outerFirst.MatchString(gaps[i]) && spots[i].isArea() && !listed.MatchString(gaps[i]) {
			spots[i+1].putIn(spots[i], strings.HasSuffix(gaps[i], "of ") || len(spots[i+1].places) == 0)
		} else if p := spots[i]; p.outer != nil && joiners[gaps[i]] && p.s.word(p.mention().First-1) != "'s" && spots[i+1].mention().Kind == document.Name {
			spots[i+1].putIn(p.outer, false) // the Philippine towns of Madrid and Cortes
		}
	}
	for i, p := range slices.Backward(spots) {
		switch {
		case p.mention().Kind != document.Name:
		case listed.MatchString(gaps[i]) && spots[i+1].mention().Kind == document.Name:
			p.readComma(spots[i+1], inList(spots, gaps, i))
		case innerFirst.MatchString(gaps[i]) && !p.isArea():
			outer := spots[i+1]
			if i+2 < len(spots) && spots[i+2].outer == outer { // in Nigeria's Borno State
				p.putIn(spots[i+2], !p.isCity())
			} else if !outer.modifiesNoun() {
				p.putIn(outer, !p.isCity() && (len(p.places) == 0 || outer.isArea()))
			}
		case strings.HasSuffix(gaps[i], "and ") && joiners[gaps[i]] && spots[i+1].outer != nil && innerFirst.MatchString(gaps[i+1]) && !p.isArea() && !p.isCity():
			p.putIn(spots[i+1].outer, false) // Madrid and Cortes in the Philippines
		default:
			p.readUnmarkedRegion(finder)
		}
	}
	for _, p := range spots {
		p.readDegree()
	}
}

// readDegree takes back what the model made of the letters in "Dana Whitt, RN, PA".
func (p *spot) readDegree() {
	s, first := p.s, p.mention().First
	if s.word(first-1) != "," || p.narrowed || !p.isAcronym() || len(p.places) > 0 && !p.code {
		return
	}
	p.places = nil
	if before := s.mentionAt(first - 2); before != none && p.mention().Type == "GPE" && (s.class(before) == person || s.Mentions[before].Type == "OTHER") {
		p.mention().Type = "OTHER"
		s.Relations = slices.DeleteFunc(s.Relations, func(r document.Relation) bool { return r.Head == p.m || r.Tail == p.m })
	}
}

// gapTo returns the words up to a later spot, or "" if they are too many to link the two.
func (p *spot) gapTo(next *spot) string {
	const longestGap = 9
	from, to := p.s.nameWords(p.m).End, p.s.nameWords(next.m).First
	if p.s.word(from) == "." {
		from++
	}
	if to <= from || to-from > longestGap {
		return ""
	}
	return strings.Join(p.s.words[from:to], " ") + " "
}

// readRank reads "Washington state" and "the city of New York".
func (p *spot) readRank() {
	w := p.mention().Words
	noun := p.s.word(w.End)
	if p.s.word(w.First-1) == "of" && ranks[p.s.word(w.First-2)] != nil {
		noun = p.s.word(w.First - 2)
	} else if p.s.dep(w.End) == "compound" && noun != "state" { // Boston district attorney
		return
	}
	fitting := ofKinds(p.places, ranks[noun]...)
	if p.mention().Kind != document.Name || len(fitting) == 0 || p.places[0].Kind == gazetteer.Country {
		return
	}
	if regions := ofKinds(fitting, gazetteer.Region); len(regions) > 0 && ranks[noun][0] == gazetteer.Region {
		p.places, p.narrowed, p.isOuter, p.unrivalled = regions, true, true, false
	} else if p.s.word(w.First-1) == "of" && ranks[noun][0] == gazetteer.Town && !p.isArea() {
		p.places = fitting
	}
}

// readComma tells "Paris, Texas" from "Paris, Berlin and Rome" and "In Paris, Germany objected".
func (p *spot) readComma(outer *spot, list bool) {
	if list && (p.isArea() || !outer.canBeArea()) {
		return
	}
	s, top := p.s, p.s.topOf(outer.m)
	apposed := s.head(top) == s.topOf(p.m) || outer.short || !isWord(s.word(outer.mention().End))
	if !apposed || list || p.isArea() || p.isAcronym() {
		p.putIn(outer, false)
		return
	}
	closedByRegion := outer.isArea() && outer.places[0].Kind != gazetteer.Country && s.word(outer.mention().End) == "."
	firm := len(p.places) == 0 || outer.isArea() && (!p.isCity() || outer.short || closedByRegion)
	p.putIn(outer, firm)
}

func isWord(token string) bool { return strings.Trim(token, `.,;:-–—()"”`) != "" }

// inList reports whether a spot and the next are items of a list.
func inList(spots []*spot, gaps []string, i int) bool {
	next := spots[i+1]
	switch {
	case next.short:
		return false
	case next.s.dep(next.s.topOf(next.m)) == "conj":
		return true
	case next.outer != nil:
		return false
	}
	return joiners[gaps[i+1]] && (spots[i].isArea() || !next.isArea())
}

// readUnmarkedRegion reads the "Ga." of "Athens, Ga." where the model took it for no place.
func (p *spot) readUnmarkedRegion(finder *finder) {
	end := p.mention().End
	if region := p.s.token(end + 1).Text; p.s.word(end) == "," && isCapitalized(region) {
		if inner, _ := nested(slices.Concat(p.places, p.obscure), ofKinds(finder.find(region).places, gazetteer.Region, gazetteer.Country)); len(inner) > 0 {
			p.places, p.narrowed = inner, true
		}
	}
}

// putIn keeps the bearers of both names that fit together. If none do and the
// wording is firm, the inner one is a place that the gazetteer lacks.
func (p *spot) putIn(outer *spot, firm bool) {
	inner, areas := nested(slices.Concat(p.places, p.obscure), outer.places)
	switch {
	case len(inner) > 0:
		p.places, p.narrowed, p.outer, p.short = inner, true, outer, p.short && slices.Contains(p.places, inner[0])
		outer.places, outer.narrowed, outer.isOuter = areas, true, true
	case firm && len(outer.places) > 0 && p.entity() != outer.entity():
		p.places, p.narrowed, p.outer = nil, true, outer
		if outer.short {
			outer.places, outer.narrowed, outer.isOuter = ofKinds(outer.places, gazetteer.Region, gazetteer.Country), true, true
		}
	}
}

// nested returns the places that lie in one of the areas, and the areas that hold one of them.
// A town counts as an area only if nothing larger fits.
func nested(places, areas []gazetteer.Place) (inner, outer []gazetteer.Place) {
	for _, kinds := range [][]gazetteer.Kind{{gazetteer.Country, gazetteer.Region, gazetteer.Area}, {gazetteer.District, gazetteer.Town}} {
		fitting := slices.DeleteFunc(ofKinds(areas, kinds...), func(area gazetteer.Place) bool { return area.Variant && area.Kind == gazetteer.Town })
		inner = slices.DeleteFunc(slices.Clone(places), func(p gazetteer.Place) bool {
			return !slices.ContainsFunc(fitting, func(area gazetteer.Place) bool { return area.Contains(&p) })
		})
		outer = slices.DeleteFunc(fitting, func(area gazetteer.Place) bool {
			return !slices.ContainsFunc(inner, func(p gazetteer.Place) bool { return area.Contains(&p) })
		})
		if len(inner) > 0 {
			break
		}
	}
	return inner, outer
}

// isArea reports whether the name's largest bearer is a country, a region or an island.
func (p *spot) isArea() bool {
	places := geocode.Distinct(p.places)
	return len(places) > 0 && places[0].Kind != gazetteer.Town && places[0].Kind != gazetteer.District
}

func (p *spot) canBeArea() bool {
	return len(ofKinds(p.places, gazetteer.Country, gazetteer.Region, gazetteer.Area)) > 0
}

// isCity reports whether the name is so well known that the words beside it are likelier misread than it is a village's.
func (p *spot) isCity() bool {
	const city = 500_000
	return len(p.places) > 0 && p.places[0].People >= city && !p.places[0].Variant
}

func (p *spot) isAcronym() bool {
	name := p.entity().name
	return len(name) <= len("NATO") && name == strings.ToUpper(name)
}

// modifiesNoun is true of "US" in "in the US embassy".
func (p *spot) modifiesNoun() bool {
	dep := p.s.token(p.s.topOf(p.m)).Dep
	return (dep == "compound" || dep == "amod" || dep == "nmod:poss") && ranks[p.s.word(p.s.head(p.s.topOf(p.m)))] == nil
}

func (p *spot) isCalledVillage() bool {
	w := p.mention().Words
	return p.mention().Kind == document.Name && len(p.obscure) == 0 &&
		(settlements[p.s.word(w.End)] || w.End-w.First > 1 && settlements[p.s.word(w.End-1)] || p.s.word(w.First-1) == "of" && settlements[p.s.word(w.First-2)])
}
