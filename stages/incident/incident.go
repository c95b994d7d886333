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
const leastRealness = 0.6

// Document fills in the Incidents of a resolved document. It also sets each event's
// Incident and Repeat, and gives it the incident's date and place.
func (f *Finder) Document(doc *document.Document) {
	r := f.read(doc, f.known)
	f.markMain(r)
	var drafts []*draft
	for _, g := range r.groups {
		if !g.counts() || !g.main && (g.lead.Type == "Contact" || g.lead.Type == "Transport") {
			continue
		}
		if realness := f.realness(r, g); g.main || realness >= leastRealness {
			g.draft = f.newDraft(r.scopeOf(g), min(realness, g.surest()))
			drafts = append(drafts, g.draft)
		}
	}
	drafts = f.joinHeadline(drafts)
	// Tolls wait until every incident has its day and place, which tell whose dead are whose.
	for _, d := range drafts {
		f.addTolls(d)
	}
	drafts = countOnce(drafts)
	for _, g := range r.groups {
		g.markRepeats()
	}
	doc.Incidents = nil
	for i, d := range drafts {
		doc.Incidents = append(doc.Incidents, d.finish("i"+strconv.Itoa(i)))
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
	if best := choose(f.models[isMain].Probabilities(candidates), func(i int) int { return i }, 0.15); best != none {
		groups[best].main = true
	}
}

// realness is the chance that a group is a real incident. Of a type that is new to the weights, nothing speaks against it.
func (f *Finder) realness(r *report, g *group) float64 {
	if g.lead.label == unseenType {
		return 1
	}
	return f.models[isReal].Probability(r.groupFeatures(g))
}
