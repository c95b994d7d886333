package incident

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"factmill/document"
)

// draft is an incident in the making.
type draft struct {
	document.Incident
	scope scope
	// tolls has the figures of the killed and of the injured, or nil.
	tolls [hit]*figure
}

func (f *Finder) newDraft(sc scope, confidence float64) *draft {
	types, candidates := sc.group.types()
	best, _ := f.models[whichType].Choose(candidates)
	incident := document.Incident{Main: sc.group.main, Type: types[max(best, 0)], Confidence: confidence, Evidence: map[string]document.Span{}}
	if d := f.date(sc); d.text != "" {
		sc.date, incident.Date, incident.Evidence["date"] = d.text, d.text, d.in.Span
	}
	f.locate(&incident, sc)
	return &draft{Incident: incident, scope: sc}
}

// date returns one with no text if the document does not tell.
func (f *Finder) date(sc scope) date {
	dates, candidates := sc.dates()
	if best := choose(f.models[whichDate].Probabilities(candidates), func(i int) string { return dates[i].text }, 0.5); best != none {
		return dates[best]
	}
	// An incident is never less dated than the mention that leads it.
	return date{in: sc.group.lead.in, text: sc.group.lead.Date}
}

// locate names the place. If the gazetteer does not know it, or the text names none, the country may still be told.
func (f *Finder) locate(incident *document.Incident, sc scope) {
	places, candidates := sc.places()
	chances := f.models[whichPlace].Probabilities(candidates)
	known, features := located(places, candidates)
	countryChances := f.models[whichCountry].Probabilities(features)
	// The place's own model and the country's are two opinions, and a place in a country that the other doubts loses by it.
	countries := map[string]float64{}
	for i, p := range known {
		countries[p.country()] += countryChances[i]
	}
	before, after := floats.Sum(chances), math.SmallestNonzeroFloat64
	for i, p := range places {
		if p.country() != "" {
			chances[i] *= 0.2 + countries[p.country()]
		}
		after += chances[i]
	}
	floats.Scale(before/after, chances)
	if best := choose(chances, func(i int) string { return places[i].key }, 0.7); best != none {
		p := places[finest(places, chances, best)]
		incident.PlaceName, incident.Place, incident.Evidence["place"] = p.name, p.Place, p.in.Span
	}
	// A document's places nearly always tell the country of what it is about, and less often that of an aside.
	silence := 1.0
	if sc.group.main {
		silence = 0.08
	}
	if best := choose(countryChances, func(i int) string { return known[i].country() }, silence); best != none && incident.Place == nil {
		if incident.Place = countryOf(known[best]); incident.Place != nil && incident.PlaceName == "" {
			incident.Evidence["place"] = known[best].in.Span
		}
	}
}

var tollDecisions = map[fate]decision{killed: howManyKilled, injured: howManyInjured}

func (f *Finder) toll(sc scope, wanted fate, dead *figure) *figure {
	figures, candidates := sc.tolls(wanted, dead)
	if best := choose(f.models[tollDecisions[wanted]].Probabilities(candidates), func(i int) int { return figures[i].Count }, 1); best != none {
		return new(figures[best])
	}
	return nil
}

func (f *Finder) addTolls(d *draft) {
	if d.scope.group.harmful {
		d.tolls[killed] = f.toll(d.scope, killed, nil)
		d.tolls[injured] = f.toll(d.scope, injured, d.tolls[killed])
	}
}

// isApart reports whether the text has told two incidents apart: by "another", or by a day or town of its own for each.
func (d *draft) isApart(other *draft) bool {
	if d == nil || other == nil || d == other || !d.scope.group.harmful || !other.scope.group.harmful {
		return false
	}
	a, b := d.scope.group.lead, other.scope.group.lead
	if areYearsApart(d.Date, other.Date) {
		return true
	}
	// People die on a later day and in another town's hospital.
	if d.Type == "Die" || other.Type == "Die" || a.follows() || b.follows() {
		return false
	}
	return a.isAnother() || b.isAnother() || agreement(d.Date, other.Date) == "differ" ||
		d.Place != nil && other.Place != nil && d.Place.Town != "" && other.Place.Town != "" && d.Place.Town != other.Place.Town
}

// joinHeadline gives an incident that only the headline tells to the first one of the text, if they agree on type, day and country.
func (f *Finder) joinHeadline(drafts []*draft) []*draft {
	if len(drafts) < 2 {
		return drafts
	}
	headline, text := drafts[0], drafts[1]
	a, b := headline.scope.group, text.scope.group
	if a.last().in.part != "title" || b.mentions[0].in.part != "lead" || headline.isApart(text) ||
		headline.Type != text.Type || headline.Date != text.Date || headline.country() != text.country() {
		return drafts
	}
	a.add(b.mentions...)
	a.main, b.mentions = a.main || b.main, nil
	a.draft = f.newDraft(headline.scope.scopeOf(a), max(headline.Confidence, text.Confidence))
	drafts[1] = a.draft
	return drafts[1:]
}

func (d *draft) country() string { return cmp.Or(d.Place, &document.Place{}).Country }

// follows is true of "died" and "was hurt", which have their cause elsewhere, and false of "gunmen killed".
func (m *mention) follows() bool {
	return familyOf(m.Type) == consequence && !slices.ContainsFunc(m.fillers, func(f filler) bool { return f.role == "agent" || f.role == "instrument" })
}

// countOnce leaves no people in two tolls. Incidents that rest on the same people are one, unless they
// are known to be apart, and then the main or the earlier one keeps the people.
func countOnce(drafts []*draft) []*draft {
	holders := map[*people]*draft{}
	isSide := func(d *draft) int {
		if d.Main {
			return 0
		}
		return 1
	}
	for _, d := range slices.SortedStableFunc(slices.Values(drafts), func(a, b *draft) int { return isSide(a) - isSide(b) }) {
		var same *draft
		for fate, toll := range d.tolls {
			if toll == nil || holders[toll.people] == nil {
				continue
			}
			if d.tolls[fate] = nil; !d.isApart(holders[toll.people]) {
				same = holders[toll.people]
			}
		}
		if same != nil {
			same.scope.group.add(d.scope.group.mentions...)
			d.scope.group.mentions = nil
			continue
		}
		for _, toll := range d.tolls {
			if toll != nil {
				holders[toll.people] = d
			}
		}
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return len(d.scope.group.mentions) == 0 })
}

// finish completes the incident, and gives its mentions what they lack of it.
func (d *draft) finish(id string) document.Incident {
	g := d.scope.group
	d.ID, d.Subtype = id, g.subtype(d.Type)
	d.scope.addRoles(&d.Incident, g)
	if dead := d.tolls[killed]; dead != nil {
		d.Killed, d.Evidence["killed"] = new(dead.Toll), dead.in.Span
	}
	if hurt := d.tolls[injured]; hurt != nil {
		d.Injured, d.Evidence["injured"] = new(hurt.Toll), hurt.in.Span
	}
	for _, m := range g.mentions {
		m.Incident, m.Place, m.Date = id, d.Place, cmp.Or(m.Date, d.Date)
	}
	return d.Incident
}
