// Package incident turns a document's events into its incidents: what happened, where, when, and how many died.
// Code proposes the groups, dates, places and figures that the text allows, and small learned models choose
// among them, or choose none. docs/incidents.md describes the method.
package incident

import (
	"strconv"

	"factmill/document"
	"factmill/models/scorer"
)

// decision names one of the learned models.
type decision int

const (
	fateOfPeople decision = iota
	sameInSentence
	sameIncident
	isReal
	isMain
	whichType
	whichDate
	whichPlace
	whichCountry
	howManyKilled
	howManyInjured
	decisions
)

// Finder is safe for concurrent use.
type Finder struct {
	models [decisions]*scorer.Model
	// known are the event types that it was trained on.
	known []string
}

// A group that is less likely than this to be real makes no incident, unless it is the main one.
const leastConfidence = 0.5

// Document fills in the Incidents of a resolved document. It also sets each event's
// Incident and Repeat, and gives it the incident's date and place.
func (f *Finder) Document(doc *document.Document) {
	r := f.read(doc, f.known)
	f.markMain(r)
	doc.Incidents = nil
	var kept []*group
	for _, g := range r.groups {
		g.markRepeats()
		if !g.counts() || !g.main && (g.lead.Type == "Contact" || g.lead.Type == "Transport") {
			continue
		}
		if confidence := f.confidence(r, g); g.main || confidence >= leastConfidence || g.lead.label == unseenType {
			incident := f.describe(r, g)
			incident.ID, incident.Confidence = "i"+strconv.Itoa(len(kept)), confidence
			doc.Incidents, kept = append(doc.Incidents, incident), append(kept, g)
		}
	}
	// This comes last, as the features must see only the dates that the events had.
	for i, g := range kept {
		g.share(doc.Incidents[i])
	}
}

// read indexes a document, and groups its events.
func (f *Finder) read(doc *document.Document, known []string) *report {
	r := newReport(doc, known)
	r.judgePeople(f.models[fateOfPeople])
	r.link(f.join)
	return r
}

func (f *Finder) markMain(r *report) {
	groups, candidates := r.contenders()
	if best := choose(f.models[isMain], candidates, func(i int) int { return i }, 0.5); best != none {
		groups[best].main = true
	}
}

// confidence is the chance that a group is a real incident. Of a type that is new to the weights, only the events' own can tell.
func (f *Finder) confidence(r *report, g *group) (surest float64) {
	if g.lead.label != unseenType {
		return f.models[isReal].Probability(r.groupFeatures(g))
	}
	for _, m := range g.mentions {
		surest = max(surest, m.Confidence)
	}
	return surest
}

func (f *Finder) describe(r *report, g *group) document.Incident {
	types, candidates := g.types()
	best, _ := f.models[whichType].Choose(candidates)
	incident := document.Incident{Main: g.main, Type: types[max(best, 0)], Evidence: map[string]document.Span{}}
	incident.Subtype = g.subtype(incident.Type)
	r.addRoles(&incident, g)

	sc := r.scopeOf(g)
	dates, candidates := sc.dates()
	if best := choose(f.models[whichDate], candidates, func(i int) string { return dates[i].text }, 1); best != none {
		incident.Date, incident.Evidence["date"] = dates[best].text, dates[best].in.Span
	}
	f.locate(&incident, sc)
	if !g.harmful {
		return incident
	}
	dead := f.toll(sc, killed, nil)
	if dead != nil {
		incident.Killed, incident.Evidence["killed"] = &dead.Toll, dead.in.Span
	}
	if hurt := f.toll(sc, injured, dead); hurt != nil {
		incident.Injured, incident.Evidence["injured"] = &hurt.Toll, hurt.in.Span
	}
	return incident
}

// locate names the place. If the gazetteer does not know it, or the text names none, the country may still be told.
func (f *Finder) locate(incident *document.Incident, sc scope) {
	places, candidates := sc.places()
	if best := choose(f.models[whichPlace], candidates, func(i int) string { return places[i].key }, 1); best != none {
		p := places[finest(places, f.models[whichPlace].Probabilities(candidates), best)]
		incident.PlaceName, incident.Place, incident.Evidence["place"] = p.name, p.Place, p.in.Span
	}
	if incident.Place != nil {
		return
	}
	places, candidates = located(places, candidates)
	if best := choose(f.models[whichCountry], candidates, func(i int) string { return places[i].country() }, 1); best != none {
		incident.Place = countryOf(places[best])
		if incident.PlaceName == "" {
			incident.Evidence["place"] = places[best].in.Span
		}
	}
}

var tollDecisions = map[fate]decision{killed: howManyKilled, injured: howManyInjured}

func (f *Finder) toll(sc scope, wanted fate, dead *figure) *figure {
	figures, candidates := sc.tolls(wanted, dead)
	if best := choose(f.models[tollDecisions[wanted]], candidates, func(i int) int { return figures[i].Toll.Count }, 1); best != none {
		return new(figures[best])
	}
	return nil
}
