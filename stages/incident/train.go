package incident

import (
	"slices"

	"factmill/document"
	"factmill/models/scorer"
	"factmill/stages/resolve/spelling"
)

// In one lesson of so many, the ordinary event types go unnamed, so that the weights learn what to make of a user's own.
const unseenEvery = 8

// One record in so many teaches which incident is the main one. All of them would outweigh the labels.
const distantMainEvery = 4

// course is the training in progress. Each decision learns on what those before it really chose.
type course struct {
	Finder
	lessons []Lesson
	reports []*report
	cases   [decisions][]scorer.Case
}

// Train fits every decision. The same lessons give the same weights.
func Train(lessons []Lesson) *Finder {
	c := &course{lessons: lessons}
	for _, l := range lessons {
		for _, s := range l.Document.Sentences {
			for _, e := range s.Events {
				if !slices.Contains(c.known, e.Type) {
					c.known = append(c.known, e.Type)
				}
			}
		}
	}
	slices.Sort(c.known)
	harms := slices.DeleteFunc(slices.Clone(c.known), func(name string) bool { return familyOf(name) == ordinary })
	for i, l := range lessons {
		if i%unseenEvery == 0 && l.Record == nil {
			c.reports = append(c.reports, newReport(l.Document, harms))
		} else {
			c.reports = append(c.reports, newReport(l.Document, c.known))
		}
	}
	c.learnFates()
	c.teach(c.links, sameInSentence, sameIncident)
	c.teach(c.ranks, isReal, isMain, whichType)
	c.teach(c.facts, whichDate, whichPlace, whichCountry)
	c.teach(c.deaths, howManyKilled)
	c.teach(c.injuries, howManyInjured)
	return &c.Finder
}

// teach gathers cases from every lesson, and fits some decisions to them.
func (c *course) teach(gather func(Lesson, *report), taught ...decision) {
	for i, l := range c.lessons {
		gather(l, c.reports[i])
	}
	for _, d := range taught {
		c.models[d], c.cases[d] = scorer.Fit(c.cases[d], settings()), nil
	}
}

func settings() scorer.Settings {
	s := scorer.DefaultSettings()
	s.Passes, s.LeastCases, s.Dropout = 5, 6, 0.2
	return s
}

// add makes a case. If a value is given and no candidate has it, there is nothing to learn.
func (c *course) add(d decision, candidates []scorer.Features, given bool, isRight func(i int) bool) {
	next := scorer.Case{Candidates: candidates}
	for i := range candidates {
		if given && isRight(i) {
			next.Right = append(next.Right, i)
		}
	}
	if len(candidates) > 0 && given == (len(next.Right) > 0) {
		c.cases[d] = append(c.cases[d], next)
	}
}

// learnFates judges each labelled document by a model that has not seen it, or the tolls would learn to trust fates too much.
func (c *course) learnFates() {
	const folds = 3
	var parts [folds][]scorer.Case
	for i, l := range c.lessons {
		for _, s := range c.reports[i].sentences {
			for _, p := range s.people {
				if l.Record == nil {
					fold := len(l.Document.Text) % folds
					parts[fold] = append(parts[fold], scorer.Case{Candidates: p.fates(), Right: l.fateOf(p)})
				}
			}
		}
	}
	c.models[fateOfPeople] = scorer.Fit(slices.Concat(parts[:]...), settings())
	for fold := range folds {
		model := scorer.Fit(slices.Concat(slices.Concat(parts[:fold], parts[fold+1:])...), settings())
		for i, l := range c.lessons {
			if len(l.Document.Text)%folds != fold {
				continue
			}
			if l.Record == nil {
				c.reports[i].judgePeople(model)
			} else {
				c.reports[i].judgePeople(c.models[fateOfPeople])
			}
		}
	}
}

// links follows the labelled grouping.
func (c *course) links(l Lesson, r *report) {
	if l.Record != nil {
		return
	}
	r.link(func(d decision, part *group, groups []*group, candidates []scorer.Features) int {
		truthOf := func(g *group) *Truth { truth, _ := l.truthOf(g); return truth }
		truth := truthOf(part)
		if truth == nil && l.eventOf(part.lead) == nil {
			// What the labels lack is most likely one more mention of its kind, and must not pass for a rival incident.
			return slices.IndexFunc(groups, func(g *group) bool { return g.lead.Type == part.lead.Type || d == sameInSentence })
		}
		// The labels do not tell how events that make no incident belong together.
		if part.counts() && (truth != nil || slices.ContainsFunc(groups, func(g *group) bool { return truthOf(g) != nil })) {
			isRight := func(g *group) bool { return truth != nil && truthOf(g) == truth }
			best := slices.IndexFunc(groups, isRight)
			c.add(d, candidates, best != none, func(i int) bool { return isRight(groups[i]) })
			return best
		}
		return none
	})
}

func (c *course) ranks(l Lesson, r *report) {
	r.link(c.join)
	groups, candidates := r.contenders()
	if l.Record != nil {
		// The record does not tell which group is its shooting, but it is no arrest and no inquiry.
		if len(r.Text)%distantMainEvery == 0 {
			c.add(isMain, candidates, true, func(i int) bool { return groups[i].harmful })
		}
		return
	}
	matched := l.match(r)
	isMainGroup := func(g *group) bool { return matched[g] != nil && matched[g].Main }
	c.add(isMain, candidates, slices.ContainsFunc(groups, isMainGroup), func(i int) bool { return isMainGroup(groups[i]) })
	for _, g := range r.groups {
		if !g.counts() {
			continue
		}
		truth, _ := l.truthOf(g)
		c.cases[isReal] = append(c.cases[isReal], scorer.Question(r.groupFeatures(g), truth != nil))
		if truth != nil {
			types, candidates := g.types()
			c.add(whichType, candidates, true, func(i int) bool { return types[i] == truth.Type })
		}
	}
}

// described calls visit with each group whose truth is known.
func (l Lesson) described(r *report, visit func(scope, *Truth)) {
	matched := l.match(r)
	for _, g := range r.groups {
		if l.Record != nil && g.main && g.harmful {
			visit(r.scopeOf(g), l.Record)
		} else if matched[g] != nil {
			visit(r.scopeOf(g), matched[g])
			if g.main && len(r.sentences) > 2 {
				visit(r.scopeOf(g), matched[g]) // or the many records on local shootings would drown the other news
			}
		}
	}
}

func (c *course) facts(l Lesson, r *report) {
	c.markMain(r)
	l.described(r, func(sc scope, truth *Truth) {
		dates, candidates := sc.dates()
		day := truth.Date
		if i := slices.IndexFunc(dates, func(d date) bool { return overlap(d.in.SpanOf(d.Words), truth.Time) }); i >= 0 {
			day = dates[i].text
		}
		c.add(whichDate, candidates, truth.Date != "" || truth.Time.End > 0, func(i int) bool {
			return dates[i].text == day
		})
		places, candidates := sc.places()
		if len(truth.Places) > 0 || !truth.Sketchy {
			c.add(whichPlace, candidates, len(truth.Places) > 0, func(i int) bool {
				p := places[i]
				keys := []string{p.key, spelling.Key(p.name), spelling.Key(r.Slice(p.in.SpanOf(p.Words)))}
				return slices.ContainsFunc(truth.Places, func(name string) bool { return slices.Contains(keys, spelling.Key(name)) })
			})
		}
		if !truth.Sketchy && l.Record == nil {
			places, candidates = located(places, candidates)
			isRight := func(p place) bool { return p.country() == truth.Country }
			c.add(whichCountry, candidates, slices.ContainsFunc(places, isRight), func(i int) bool { return isRight(places[i]) })
		}
	})
}

func (c *course) deaths(l Lesson, r *report) {
	l.described(r, func(sc scope, truth *Truth) {
		sc.date = c.date(sc).text
		c.addToll(l, sc, killed, nil, truth.Killed)
	})
}

func (c *course) injuries(l Lesson, r *report) {
	l.described(r, func(sc scope, truth *Truth) {
		sc.date = c.date(sc).text
		c.addToll(l, sc, injured, c.toll(sc, killed, nil), truth.Injured)
	})
}

func (c *course) addToll(l Lesson, sc scope, wanted fate, dead *figure, truth *document.Toll) {
	if !sc.group.harmful {
		return
	}
	figures, candidates := sc.tolls(wanted, dead)
	isRight := func(f figure) bool { return truth != nil && f.Count == truth.Count }
	given := truth != nil
	if given && truth.Count == 0 {
		if given = slices.ContainsFunc(figures, isRight); given && l.Record != nil {
			return // a record cannot tell "nobody" from silence
		}
	}
	c.add(tollDecisions[wanted], candidates, given, func(i int) bool { return isRight(figures[i]) })
}
