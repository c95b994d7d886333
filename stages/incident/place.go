package incident

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/scorer"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/spelling"
)

// place is a mention that names a place, or is the adjective of one.
type place struct {
	in *sentence
	*document.Mention
	// index is its own among the sentence's Mentions.
	index int
	// name is as the document has it in full, and key is equal for its spellings.
	name, key string
}

func (p place) country() string {
	if p.Place == nil {
		return ""
	}
	return p.Place.Country
}

func (p place) precision() string {
	if p.Place == nil {
		return "unknown"
	}
	return p.Place.Precision()
}

func (r *report) findPlaces(s *sentence) {
	for i := range s.Mentions {
		m := &s.Mentions[i]
		named := m.Kind == document.Name && (m.Type == "GPE" || m.Type == "LOC")
		if town := r.policeTown(s, m); town != "" && len(s.places) < maxPerSentence {
			s.places = append(s.places, place{s, m, i, town, spelling.Key(town)})
			r.placeCounts[spelling.Key(town)]++
		}
		if !named && (m.Place == nil || m.Kind == document.Pronoun) || len(s.places) == maxPerSentence {
			continue
		}
		name := cmp.Or(m.Canonical, r.Slice(s.SpanOf(m.Words)))
		p := place{s, m, i, name, spelling.Key(name)}
		if p.precision() == "town" {
			p.key = spelling.Key(m.Place.Town)
		}
		if m.Type != "GPE" && m.Type != "LOC" && m.Type != "FAC" {
			// "Dayton Police Department" tells the town, and is not the place.
			p.name = cmp.Or(m.Place.Town, m.Place.Region)
			p.key = spelling.Key(p.name)
		}
		s.places = append(s.places, p)
		r.placeCounts[p.key]++
		r.countryCounts[p.country()]++
	}
}

// policeTown returns the town in "Douglas Police Department" where the gazetteer cannot tell which Douglas that is.
func (r *report) policeTown(s *sentence, m *document.Mention) string {
	police := slices.Index(s.words[m.First:m.End], "police")
	if m.Type != "ORG" || m.Place != nil || police < 1 {
		return ""
	}
	name := r.Slice(s.SpanOf(document.Words{First: m.First, End: m.First + police}))
	if !slices.ContainsFunc(gazetteer.New().Find(name), func(p gazetteer.Place) bool { return p.Kind == gazetteer.Town && !p.Variant }) {
		return ""
	}
	return name
}

// places returns the places that may be the group's, or lie in its country, with their features.
func (sc scope) places() (places []place, candidates []scorer.Features) {
	var ties []tie
	own, ownCountries, opening, commonest := map[string]int{}, map[string]int{}, map[string]bool{}, 0
	for _, s := range sc.sentences {
		for _, p := range s.places[:min(len(s.places), maxCandidates-len(places))] {
			// "The worst since an attack in Mosul in 2017" does not tell where this one was.
			if m := s.nearest[s.top(p.Words)]; m != nil && m.group != sc.group && m.roleOf(s, p.index) == "place" && areYearsApart(m.Date, sc.date) {
				continue
			}
			t := sc.tieOf(s, s.top(p.Words))
			places, ties = append(places, p), append(ties, t)
			if t.kind == "own" {
				own[p.key]++
			}
			if t.closest.roleOf(s, p.index) == "place" {
				ownCountries[p.country()]++
			}
			if s.part != "body" {
				opening[p.country()+s.part], opening[p.key+s.part] = true, true
			}
			if p.country() != "" {
				commonest = max(commonest, sc.countryCounts[p.country()])
			}
		}
	}
	standing := sc.group.standing()
	for i, p := range places {
		s, at, t, precision := p.in, p.in.top(p.Words), ties[i], p.precision()
		f := make(scorer.Features, 0, 40)
		sc.addTie(&f, s, at, t)
		f.Add("is", p.Type, string(p.Kind), precision)
		f.Add("is", precision, t.kind, standing)
		f.Add("confidence", fifth(p.Confidence))
		f.AddIf(p.Type == "GPE" && p.Place != nil && s.part == "title" && sc.placeCounts[p.key] == 1, "only in the title")
		f.Add("rank", bucket(i), standing)
		f.Add("times", bucket(sc.placeCounts[p.key]), standing)
		f.Add("own", bucket(own[p.key]), bucket(len(own)))
		f.Add("country", yes(sc.countryCounts[p.country()] == commonest), yes(p.Place == nil), standing)
		if p.Place != nil {
			f.Add("country's roles", bucket(ownCountries[p.country()]), bucket(len(ownCountries)), sc.setting)
			f.Add("country opens", yes(opening[p.country()+"title"]), yes(opening[p.country()+"lead"]), standing, sc.setting)
		}
		f.Add("opens", yes(opening[p.key+"title"]), yes(opening[p.key+"lead"]), standing)
		if noun := s.head(at); noun != none && s.entity[noun] != none {
			f.Add("its noun's role", t.closest.roleOf(s, s.entity[noun]), s.entityType(noun))
		}
		if role := t.closest.roleOf(s, p.index); role != "" {
			f.Add("role", role)
			f.Add("role", role, precision)
		}
		finer := slices.IndexFunc(places, p.encloses)
		if finer >= 0 {
			f.Add("encloses", precision, yes(places[finer].in == s), yes(own[places[finer].key] > 0))
		}
		f.Add("a town is named", precision, yes(slices.ContainsFunc(places, func(q place) bool { return q.precision() == "town" && own[q.key] > 0 })))
		p.addNeighbours(&f, places)
		f.AddIf(p.isDateline(), "dateline", precision, standing)
		f.Add("before", s.form(p.First-1))
		f.Add("before", s.form(p.First-2), s.form(p.First-1))
		f.Add("after", s.form(p.End))
		f.Add("after", s.form(p.End), s.entityType(p.End+1), precision)
		f.AddIf(p.End-p.First > 1, "last word", s.word(p.End-1))
		f.Add("case", s.word(s.child(at, "case")), s.dep(at))
		f.Add("head", s.form(s.head(at)))
		f.Add("head is", s.entityType(s.head(at)), s.dep(at))
		f.Add("verb", s.form(s.verbAbove(at)))
		candidates = append(candidates, f)
	}
	return places, candidates
}

// addNeighbours tells a town among the others that a document names from one that the gazetteer put far from them all.
func (p place) addNeighbours(f *scorer.Features, places []place) {
	if p.precision() != "town" {
		return
	}
	const nearDegrees = 0.3
	var near, region, elsewhere int
	dateline := "none"
	for _, q := range places {
		if q.key == p.key || q.Place == nil || q.precision() == "country" {
			continue
		}
		standing := "elsewhere"
		switch {
		case q.precision() == "town" && math.Hypot(p.Place.Lat-q.Place.Lat, p.Place.Lon-q.Place.Lon) < nearDegrees:
			near, standing = near+1, "near"
		case q.country() == p.country() && q.Place.Region == p.Place.Region:
			region, standing = region+1, "region"
		default:
			elsewhere++
		}
		if q.isDateline() {
			dateline = standing
		}
	}
	f.Add("near", bucket(near))
	f.Add("company", yes(near > 0), yes(region > 0), yes(elsewhere > 0))
	f.Add("dateline is", dateline)
}

// encloses is true of a town's region and of its country.
func (p place) encloses(q place) bool {
	return p.Place != nil && q.Place != nil && p.country() == q.country() && p.precision() != q.precision() &&
		p.precision() != "town" && (p.Place.Region == "" || p.Place.Region == q.Place.Region)
}

// isDateline is true of "QUETTA, Pakistan (AP) —".
func (p place) isDateline() bool {
	text := p.in.Tokens[p.First].Text
	return p.First == 0 && p.in.part != "title" && (text == strings.ToUpper(text) && len(text) > 3 ||
		slices.ContainsFunc(p.in.words[p.End:min(p.End+7, len(p.in.words))], func(word string) bool {
			return word == "—" || word == "–" || word == "--" || word == "-" || word == ":"
		}))
}

func (s *sentence) entityType(i int) string {
	if i < 0 || i >= len(s.entity) || s.entity[i] == none {
		return ""
	}
	return s.Mentions[s.entity[i]].Type
}

// roleOf returns the role that one of a sentence's Mentions has in the event, if any.
func (m *mention) roleOf(s *sentence, entity int) string {
	for _, a := range m.Arguments[:min(len(m.Arguments), maxPerSentence)] {
		if m.in == s && a.Mention == entity {
			return a.Role
		}
	}
	return ""
}

// located keeps the places whose country is known.
func located(places []place, candidates []scorer.Features) (kept []place, features []scorer.Features) {
	for i, p := range places {
		if p.country() != "" {
			kept, features = append(kept, p), append(features, candidates[i])
		}
	}
	return kept, features
}

func countryOf(p place) *document.Place {
	country, found := gazetteer.CountryByCode(p.country())
	if !found {
		return nil
	}
	return &document.Place{Country: country.Country, Lat: country.Lat, Lon: country.Lon}
}

// finest returns a fairly likely place inside the chosen one, if there is one: Tripoli, in "Tripoli in northern Lebanon".
func finest(places []place, probabilities []float64, chosen int) int {
	const fairly = 0.2
	sums := map[string]float64{}
	for i, p := range places {
		sums[p.key] += probabilities[i]
	}
	best := chosen
	for i, p := range places {
		if places[chosen].encloses(p) && sums[p.key] >= fairly*sums[places[chosen].key] && (best == chosen || probabilities[i] > probabilities[best]) {
			best = i
		}
	}
	return best
}
