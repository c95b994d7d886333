package resolve

import (
	"slices"
	"strings"
	"time"

	"factmill/document"
	"factmill/stages/resolve/calendar"
)

// These put an event before or after a time, not at it.
var (
	bounds  = setOf("since until till before after by from between than to through")
	roughly = setOf("nearly almost over under more less")
)

// dater turns the time expressions of a document's events into dates.
type dater struct {
	// today is when the text was written.
	today time.Time
	// stated has the days that the text gives in full, by month and day ("-09-11").
	stated map[string]string
	// history counts down the sentences for which an old year still sets the scene.
	history int
}

func dateEvents(sentences []*sentence, published time.Time) {
	d := dater{today: writtenOn(sentences, published), stated: map[string]string{}}
	for _, s := range sentences {
		for _, w := range s.times {
			if date := calendar.Resolve(s.words[w.First:w.End], time.Time{}, calendar.Past).Text; len(date) == len(time.DateOnly) {
				d.stated[date[len("2006"):]] = date
			}
		}
	}
	for _, s := range sentences {
		if d.history--; slices.ContainsFunc(s.times, func(w document.Words) bool { return d.setsOldScene(s, w) }) {
			d.history = 2
		}
		for i := range s.Events {
			d.date(s, &s.Events[i])
		}
	}
}

// writtenOn prefers a dateline to a later publication time, which is then that of a copy or a crawl.
func writtenOn(sentences []*sentence, published time.Time) time.Time {
	const opening = 4
	for _, s := range sentences[:min(len(sentences), opening)] {
		if len(s.times) == 0 || !s.isDateline(s.times[0]) {
			continue
		}
		date := calendar.Resolve(s.words[s.times[0].First:s.times[0].End], published, calendar.Past)
		day, err := time.Parse(time.DateOnly, date.Text)
		if err == nil && !date.YearAssumed && (published.IsZero() || day.AddDate(0, 0, 1).Before(published.Add(time.Nanosecond))) {
			return day
		}
	}
	return published
}

// isDateline is true of the date in "KABUL, March 3 (Reuters) -", and of a line such as "Monday, March 2, 2026".
func (s *sentence) isDateline(w document.Words) bool {
	words := s.words[w.First:w.End]
	if !calendar.NamesDay(words) {
		return false
	}
	if w.First == 0 {
		return w.End == len(s.words) && s.Start > 0 && calendar.Year(words) != 0
	}
	town, next := s.Tokens[0].Text, s.word(w.End)
	return town != s.words[0] && town == strings.ToUpper(town) && s.word(w.First-1) == "," && w.First <= 7 &&
		(next == "(" || next == "/" || next != "" && strings.Trim(next, "-–—") == "")
}

// setsOldScene is true of a year long past that dates the main clause.
func (d *dater) setsOldScene(s *sentence, w document.Words) bool {
	year, top := calendar.Year(s.words[w.First:w.End]), s.top(w)
	return year != 0 && year < d.today.Year()-1 && !s.isBound(w) && s.head(s.head(top)) == none
}

func (d *dater) date(s *sentence, event *document.Event) {
	w := event.Time
	if w.End == 0 {
		return
	}
	if at := slices.IndexFunc(s.timesNear(w.First), w.Overlaps); at >= 0 {
		w = s.timesNear(w.First)[at]
	}
	words, tense := s.words[w.First:w.End], s.tenseOf(event)
	// In a general statement "today" means these days.
	if s.isBound(w) || calendar.IsHour(s.word(w.First-1), words) || event.Factuality == document.Generic && calendar.Year(words) == 0 {
		return
	}
	date := calendar.Resolve(words, d.today, tense)
	// "The Sept. 11 attacks" are known by their day, in whatever year.
	isName := s.dep(s.top(w)) == "compound" && calendar.NamesDay(words) && calendar.Year(words) == 0
	if date.YearAssumed {
		// "The April election" is more likely one just past than one almost a year ahead.
		isFarAhead := s.verbOfTime(s.top(w)) == none && date.Text > d.today.AddDate(0, 6, 0).Format(time.DateOnly)
		if stated := d.stated[date.Text[min(len("2006"), len(date.Text)):]]; stated != "" && !date.Ahead {
			date.Text = stated
		} else if d.history > 0 || isName && !date.Ahead || isFarAhead {
			return
		}
	}
	// A text from further east may tell of our tomorrow.
	isAhead := calendar.LiesAhead(words) || date.Ahead && date.Text != d.today.AddDate(0, 0, 1).Format(time.DateOnly)
	if isAhead && event.Factuality == document.Asserted {
		if tense == calendar.Past || date.YearAssumed || isName {
			return
		}
		event.Factuality = document.Future
	}
	event.Date = date.Text
}

func (s *sentence) isBound(w document.Words) bool {
	if s.word(w.End-1) == "ago" && (roughly[s.word(w.First-1)] || roughly[s.words[w.First]]) {
		return true
	}
	for _, word := range []string{s.word(w.First - 1), s.words[w.First], s.word(s.child(s.top(w), "case"))} {
		if bounds[word] && (word != "from" || !calendar.IsRange(s.words[w.First:w.End])) {
			return true
		}
	}
	return false
}

// tenseOf says on which side of today to look for "Monday". Factuality tells, unless the verb disagrees.
func (s *sentence) tenseOf(event *document.Event) calendar.Tense {
	verb := s.verbOfTime(s.top(event.Time))
	coming := s.has(verb, futureAuxiliaries, "aux")
	switch f := event.Factuality; {
	case f == document.Future && !s.isPast(verb), coming && f != document.Asserted:
		return calendar.Future
	case f == document.Future, coming:
		return calendar.Unsure
	case f != document.Asserted && f != document.Negated && !s.isPast(verb):
		return calendar.Unsure
	}
	for steps := 0; steps < maxDepth && s.marker(verb) == "to"; steps++ {
		if verb = s.head(verb); !s.isPast(verb) {
			return calendar.Unsure // "is expected to hit on Monday"
		}
	}
	switch tense := s.tense(verb); {
	case s.isPast(verb):
		return calendar.Past
	case (tense == "VBZ" || tense == "VBP") && s.isVerb(verb) && s.child(verb, "aux") == none && !s.isHeadline():
		return calendar.Unsure // "I leave on Sunday"
	}
	return calendar.Recent
}

// verbOfTime returns the predicate that a time expression modifies, or none for "Monday's blast".
func (s *sentence) verbOfTime(i int) int {
	if dep := s.dep(i); s.head(i) > i && (dep == "compound" || dep == "nmod" || dep == "nummod") {
		return none
	}
	for steps := 0; steps < maxDepth && i != none; steps++ {
		if i = s.head(i); s.isPredicate(i) {
			return i
		}
	}
	return none
}

var (
	futureAuxiliaries = setOf("will 'll wo shall")
	perfect           = setOf("has have had 've")
)

func (s *sentence) isPast(i int) bool {
	return s.tense(i) == "VBD" || s.tag(i) == "VBN" && s.has(i, perfect, "aux") && s.tense(i) != "MD"
}
