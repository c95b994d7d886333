package resolve

import (
	"strings"
	"time"

	"factmill/document"
	"factmill/stages/resolve/calendar"
)

// bounds put an event before or after a time, not at it.
var bounds = setOf("since until till before after by from between than to through ahead")

// laterAdverbs move a clause on from the time of the one before.
var laterAdverbs = setOf("later then subsequently eventually previously earlier since now afterwards already")

// dater dates a document's events, sentence by sentence.
type dater struct {
	published time.Time
	// history counts down the sentences for which an old year still sets the scene.
	history int
}

// timePhrase is a time expression, with the word that it tells the time of.
type timePhrase struct {
	words []string
	// bound is set for "since Monday".
	bound bool
}

func (d *dater) dateEvents(s *sentence) {
	triggers := map[int]bool{}
	for _, event := range s.Events {
		triggers[s.top(event.Trigger)] = true
	}
	d.history--
	phrases := map[int][]timePhrase{}
	for _, w := range s.timeExpressions() {
		phrase := timePhrase{s.words[w.First:w.End], bounds[s.word(w.First-1)] || bounds[s.word(s.child(s.top(w), "case"))] || bounds[s.words[w.First]]}
		anchor := s.timeAnchor(w, triggers)
		phrases[anchor] = append(phrases[anchor], phrase)
		if year := calendar.Year(phrase.words); year != 0 && year < d.published.Year()-1 && !phrase.bound && s.head(anchor) == none {
			d.history = 2
		}
	}
	for i := range s.Events {
		event := &s.Events[i]
		trigger := s.top(event.Trigger)
		found := s.timesOf(trigger, phrases, triggers)
		if s.byModel {
			found = nil
			if event.Time.End > 0 {
				found = []timePhrase{{words: s.words[event.Time.First:event.Time.End]}}
			}
		}
		if len(found) > 0 {
			d.date(event, found, s.tenseOf(trigger, event))
		}
	}
}

// date takes the most precise of an event's times, unless they disagree.
func (d *dater) date(event *document.Event, phrases []timePhrase, tense calendar.Tense) {
	var best calendar.Date
	for _, phrase := range phrases {
		date := calendar.Resolve(phrase.words, d.published, tense)
		if phrase.bound || d.history > 0 && date.YearAssumed {
			continue
		}
		if strings.HasPrefix(date.Text, best.Text) {
			best = date
		} else if !strings.HasPrefix(best.Text, date.Text) {
			return
		}
	}
	event.Date = best.Text
	if best.Ahead && tense != calendar.Past && event.Factuality == document.Asserted {
		event.Factuality = document.Future
	}
}

// timeExpressions returns the model's time mentions and those that it lacks, each grown to its full length.
func (s *sentence) timeExpressions() []document.Words {
	var found []document.Words
	free := func(i int) bool { m := s.mentionAt(i); return m == none || s.class(m) == moment }
	for i, done := 0, 0; i < len(s.words); i++ {
		w := document.Words{First: i, End: i + 1}
		if m := s.mention[i]; m != none && s.class(m) == moment {
			w.End = s.Mentions[m].End
		} else if m != none || !calendar.Starts(s.word(i-1), s.words[i], s.word(i+1)) || s.isVerb(i) {
			continue
		}
		first, end := calendar.Grow(s.words, w.First, w.End)
		for w.First > max(first, done) && free(w.First-1) {
			w.First--
		}
		for w.End < end && free(w.End) {
			w.End++
		}
		found, i, done = append(found, w), w.End-1, w.End
	}
	return found
}

// timeAnchor returns the word whose time an expression tells. In "arrested in
// Porto on Monday" a parser may hang the day on the city, so it climbs past places.
func (s *sentence) timeAnchor(w document.Words, triggers map[int]bool) int {
	top := s.top(w)
	anchor := s.head(top)
	if anchor > top || s.word(s.child(top, "case")) == "of" {
		// "the 2020 United States election"
		for steps := 0; steps < maxDepth && !triggers[anchor] && s.head(anchor) > anchor && (s.dep(anchor) == "compound" || s.dep(anchor) == "amod"); steps++ {
			anchor = s.head(anchor)
		}
		return anchor
	}
	for steps := 0; steps < maxDepth && !triggers[anchor] && !s.isPredicate(anchor) && (s.mentionAt(anchor) != none || !s.isDefinite(anchor)); steps++ {
		if dep := s.dep(anchor); dep != "obl" && dep != "obj" && dep != "nmod" && dep != "flat" && dep != "appos" && dep != "conj" {
			break
		}
		anchor = s.head(anchor)
	}
	return anchor
}

// timesOf finds an event's time at its trigger, or at a word that it is simultaneous with.
func (s *sentence) timesOf(trigger int, phrases map[int][]timePhrase, triggers map[int]bool) []timePhrase {
	for i, steps := trigger, 0; i != none && steps < maxDepth; i, steps = s.simultaneous(i, triggers), steps+1 {
		if found := phrases[i]; len(found) > 0 {
			return found[:min(len(found), maxSiblings)]
		}
		// "Monday's blast killed two", "died in a crash on Monday", "was shot and killed on Monday"
		if part := s.find(i, func(child int) bool { return triggers[child] && len(phrases[child]) > 0 && s.isPartOfEvent(child) }); part != none && triggers[i] {
			return phrases[part][:min(len(phrases[part]), maxSiblings)]
		}
	}
	return nil
}

var during = setOf("in during when as")

func (s *sentence) isPartOfEvent(i int) bool {
	switch s.dep(i) {
	case "nsubj":
		return s.token(i).Dep == "nsubj" && s.tense(s.head(i)) == "VBD"
	case "obl", "advcl":
		return s.has(i, during, "case", "mark", "advmod")
	case "conj":
		return s.sharesAuxiliaries(i) && i == s.head(i)+2
	}
	return false
}

// simultaneous returns the governor that shares a token's time, or none.
func (s *sentence) simultaneous(i int, triggers map[int]bool) int {
	governor, shares := s.head(i), false
	if s.has(i, laterAdverbs, "advmod") {
		return none
	}
	switch dep := s.dep(i); dep {
	case "conj":
		shares = (s.child(i, "nsubj") == none || triggers[governor]) && s.tense(i) == s.tense(governor) || s.isVerb(i) && s.child(i, "aux", "nsubj") == none
	case "xcomp":
		word := s.word(governor)
		shares = enablers[word] || triggers[governor] && s.child(i, "mark") == none
	case "compound":
		shares = triggers[governor]
	case "advcl":
		shares = s.has(i, during, "mark", "advmod") || s.tag(i) == "VBG" && s.child(i, "mark", "aux") == none
	case "obl":
		shares = s.has(i, during, "case")
	case "nsubj", "obj":
		word := s.word(governor)
		shares = bringers[word] && !speechVerbs[word] && !s.isPredicate(i) || triggers[governor] && s.isPartOfEvent(i)
	}
	if !shares {
		return none
	}
	return governor
}

// tenseOf says on which side of publication to look for "Monday".
func (s *sentence) tenseOf(trigger int, event *document.Event) calendar.Tense {
	if event.Factuality == document.Future {
		return calendar.Future
	}
	clause := trigger
	if !s.isPredicate(clause) && bringers[s.word(s.head(clause))] {
		clause = s.head(clause)
	}
	tense := s.tense(clause)
	switch {
	case tense == "VBD" || tense == "VBN" || s.tag(clause) == "VBN" && s.has(clause, perfect, "aux"):
		return calendar.Past
	case tense == "MD":
		return calendar.Future
	case event.Factuality == document.Hypothetical:
		return calendar.Unsure
	case s.isSimplePresent(clause) && !s.isHeadline() && s.child(clause, "aux", "cop") == none:
		return calendar.Scheduled
	}
	return calendar.Recent
}

var perfect = setOf("has have had 've")
