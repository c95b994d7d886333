package resolve

import (
	"slices"

	"factmill/config"
	"factmill/document"
	"factmill/models/scorer"
)

// Lesson is a document as the model left it, with the Truth of each sentence.
type Lesson struct {
	Document *document.Document
	Truths   []Truth
}

// Truth is the labels of one sentence.
type Truth struct {
	// Entities has an item per token: the number of the named entity that it
	// refers to, Nameless, or 0 outside any mention. It is empty if links are not labelled.
	Entities []int
	// Events have their Trigger, Type, Factuality and Time.
	Events    []document.Event
	Relations []TrueRelation
}

// Nameless marks a mention of something that its document does not name.
const Nameless = -1

// TrueRelation is a labelled relation.
type TrueRelation struct {
	Type       string
	Head, Tail document.Words
	Former     bool
}

// Entity returns what some words refer to, as Entities has it.
func (t Truth) Entity(w document.Words) int {
	for i := min(w.End, len(t.Entities)) - 1; i >= w.First; i-- {
		if t.Entities[i] != 0 {
			return t.Entities[i]
		}
	}
	return 0
}

// Train fits the weights. Each link depends on those before it, so the scorer of referents is
// fitted twice: after true links, and then after its own, where it meets its own doubts and mistakes.
func Train(lessons []Lesson) (*Weights, error) {
	r, err := With(config.Resolve{}, &Weights{})
	if err != nil {
		return nil, err
	}
	r.cases = new([decisions][]scorer.Case)
	for _, lesson := range lessons {
		r.studyJudgements(lesson)
		r.studyLinks(lesson)
	}
	for d := range decisions {
		settings := scorer.DefaultSettings()
		switch d {
		case whichReferent:
			settings.Passes = 2
		case whichFactuality:
			settings.Passes, settings.LeastCases, settings.Dropout = 5, 6, 0.2
		}
		r.weights.models[d] = scorer.Fit(r.cases[d], settings)
	}
	clear(r.cases[:])
	for _, lesson := range lessons {
		r.studyLinks(lesson)
	}
	settings := scorer.DefaultSettings()
	settings.Passes, settings.LeastCases, settings.Dropout = 4, 8, 0.2
	r.weights.models[whichReferent] = scorer.Fit(r.cases[whichReferent], settings)
	return r.weights, nil
}

// sentences leaves the lesson as it is, for another reading.
func (l Lesson) sentences() []*sentence {
	doc := *l.Document
	doc.Sentences = slices.Clone(doc.Sentences)
	for i, source := range doc.Sentences {
		doc.Sentences[i] = new(*source)
		doc.Sentences[i].Mentions = slices.Clone(source.Mentions)
	}
	sentences := sentencesOf(&doc)
	for i, s := range sentences {
		s.truth = l.Truths[i]
	}
	return sentences
}

func (r *Resolver) studyLinks(lesson Lesson) {
	if slices.ContainsFunc(lesson.Truths, func(t Truth) bool { return len(t.Entities) > 0 }) {
		r.link(lesson.sentences(), "")
	}
}

// studyJudgements learns from the labelled events and relations, whether or not the model found them.
func (r *Resolver) studyJudgements(lesson Lesson) {
	for _, s := range lesson.sentences() {
		for _, event := range s.truth.Events {
			trigger := s.top(event.Trigger)
			r.study(whichFactuality, s.factualityCandidates(trigger, event.Type), func(i int) bool { return unasserted[i] == event.Factuality })
			times, candidates := s.timeCandidates(trigger)
			r.study(whichTime, candidates, func(i int) bool { return times[i].Overlaps(event.Time) })
		}
		for _, relation := range s.truth.Relations {
			r.study(hasEnded, []scorer.Features{s.endedFeatures(relation.Type, s.top(relation.Head), s.top(relation.Tail))}, func(int) bool { return relation.Former })
		}
	}
}

// study keeps a case, and returns its right candidates.
func (r *Resolver) study(d decision, candidates []scorer.Features, isRight func(candidate int) bool) (right []int) {
	for i := range candidates {
		if isRight(i) {
			right = append(right, i)
		}
	}
	if len(candidates) > 0 {
		r.cases[d] = append(r.cases[d], scorer.Case{Candidates: candidates, Right: right})
	}
	return right
}

// decide returns each candidate's probability. Only training asks isRight, and
// until it has a scorer it goes on with the first right candidate.
func (r *Resolver) decide(d decision, candidates []scorer.Features, isRight func(candidate int) bool) []float64 {
	if r.cases != nil {
		if right := r.study(d, candidates, isRight); r.weights.models[d] == nil {
			probabilities := make([]float64, len(candidates))
			if len(right) > 0 {
				probabilities[right[0]] = 1
			}
			return probabilities
		}
	}
	return r.weights.models[d].Probabilities(candidates)
}
