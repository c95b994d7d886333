package incidents

import (
	"slices"

	"factmill/stages/resolve/gazetteer"
)

// The attacks of one war read alike, and so do a night's shootings. Uniting two loses one's dead, so no likeness of wording
// overrules the rules here. They hold for attacks alone: a disaster or a protest may well last for days and cross a country.

// daysApart reports whether both were fresh news, days apart, with nobody in common.
func daysApart(p, q *Profile) bool {
	const slack = 2
	fresh := func(o *outline) bool {
		return o.Main && o.Published != 0 && o.Dated.First == o.Dated.Last && o.Published-o.Dated.First <= slack
	}
	return apart(p, q, func(a, b *outline) (together, differ bool) {
		near := a.Dated.First != 0 && max(a.Dated.First-b.Dated.First, b.Dated.First-a.Dated.First) <= slack
		return near, fresh(a) && fresh(b)
	})
}

// farApart is in kilometres.
const farApart = 150

// townsApart reports whether they are in distant towns, with nobody in common. If one names the other's, it may only be misplaced.
func townsApart(p, q *Profile) bool {
	return apart(p, q, func(a, b *outline) (together, differ bool) {
		if a.Place.Town == "" || b.Place.Town == "" {
			return false, false
		}
		return a.Place.Location.distance(b.Place.Location) <= farApart, true
	}) && !p.namesPlaceOf(q) && !q.namesPlaceOf(p)
}

// strangers reports whether each names people of its own, and no rare word, figure or name but the town's is common to them.
func (v vocabulary) strangers(p, q *Profile) bool {
	town := slices.Concat(termsOf(p.Outlines[0].Place.Town), termsOf(q.Outlines[0].Place.Town))
	if p.Outlines[0].Type != "Attack" || q.Outlines[0].Type != "Attack" || v.overlap(p.Sketch.People, q.Sketch.People, town).rareApart == 0 {
		return false
	}
	for i, b := range p.Sketch.bags() {
		if v.overlap(*b, *q.Sketch.bags()[i], town).rareShared > 0 {
			return false
		}
	}
	return true
}

// apart reports whether some pair of reports differs, and none is together.
func apart(p, q *Profile, compare func(a, b *outline) (together, differ bool)) (found bool) {
	for i := range p.Outlines {
		for j := range q.Outlines {
			a, b := &p.Outlines[i], &q.Outlines[j]
			together, differ := compare(a, b)
			if together || sharesParty(a, b) {
				return false
			}
			found = found || differ && (a.Type == "Attack" || b.Type == "Attack")
		}
	}
	return found
}

// namesPlaceOf reports whether p's documents mention a place at which the other's reports put their incident.
func (p *Profile) namesPlaceOf(other *Profile) bool {
	return slices.ContainsFunc(other.Outlines, func(o outline) bool { return p.Sketch.Places.has(hashOf(o.Place.Name)) })
}

func (l *Location) distance(other *Location) float64 {
	return (&gazetteer.Place{Lat: l.Lat, Lon: l.Lon}).Distance(&gazetteer.Place{Lat: other.Lat, Lon: other.Lon})
}
