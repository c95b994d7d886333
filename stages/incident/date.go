package incident

import (
	"slices"
	"strings"
	"time"

	"factmill/models/scorer"
)

// age says how long before publication a date is.
func (r *report) age(text string) string {
	day, err := time.Parse(time.DateOnly, text)
	switch {
	case text == "":
		return "undated"
	case r.Published.IsZero():
		return "unknown"
	case err == nil:
		return bucket(int(r.Published.Sub(day).Hours()/24+1) - 1)
	case strings.HasPrefix(r.Published.Format(time.DateOnly), text):
		return "current"
	case len(text) == len("2006"):
		return "year"
	}
	return "month"
}

// dates returns the dates that may be the group's, with their features.
func (sc scope) dates() (dates []date, candidates []scorer.Features) {
	var ties []tie
	times, own := map[string]int{}, map[string]int{}
	for _, s := range sc.sentences {
		for _, d := range s.dates[:min(len(s.dates), maxCandidates-len(dates))] {
			t := sc.tieOf(s, s.top(d.Words))
			if len(d.text) == len("2006") && !sc.isOfYear(d, t) {
				continue
			}
			dates, ties = append(dates, d), append(ties, t)
			if d.reading == "hour" {
				continue
			}
			if times[d.text]++; t.kind == "own" {
				own[d.text]++
			}
		}
	}
	standing := sc.group.standing()
	firstOwn := none
	for i, d := range slices.Backward(dates) {
		if ties[i].kind == "own" && d.reading == "" {
			firstOwn = i
		}
	}
	named := slices.ContainsFunc(dates, func(d date) bool {
		return d.reading != "hour" && sc.age(d.text) != "0" && len(d.text) == len(time.DateOnly)
	})
	for i, d := range dates {
		s, at, t := d.in, d.in.top(d.Words), ties[i]
		f := make(scorer.Features, 0, 40)
		sc.addTie(&f, s, at, t)
		f.Add("age", sc.age(d.text), standing)
		f.Add("reading", d.reading, yes(named))
		f.Add("reading", d.reading, t.kind, standing)
		f.Add("form", s.form(d.End-1), bucket(len(d.text)))
		f.Add("rank", bucket(i), standing)
		f.Add("times", bucket(times[d.text]), bucket(own[d.text]))
		f.Add("others own", bucket(len(own)-min(own[d.text], 1)), t.kind)
		f.Add("group's", agreement(d.text, sc.group.date), t.kind)
		if t.closest.in == s {
			f.Add("event's", agreement(d.text, t.closest.Date), t.kind, yes(t.closest.Time.Overlaps(d.Words)))
		}
		if nearest := s.nearest[at]; nearest != nil && t.kind != "own" {
			f.Add("rival's", agreement(d.text, nearest.Date), t.kind)
		}
		earlier, earlierOwn := earlierDays(d, dates, ties)
		f.Add("earlier days", bucket(earlier), t.kind, standing)
		f.Add("earlier days of its own", bucket(earlierOwn), t.kind)
		f.Add("with an hour", yes(d.reading != "hour" && slices.ContainsFunc(s.words[max(d.First-6, 0):min(d.End+6, len(s.words))], isHour)), t.kind)
		f.Add("first of its own", yes(i == firstOwn), yes(firstOwn != none && d.text == dates[firstOwn].text), yes(firstOwn == none), standing)
		f.Add("more exact is named", yes(slices.ContainsFunc(dates, func(other date) bool {
			return len(other.text) > len(d.text) && strings.HasPrefix(other.text, d.text)
		})))
		f.Add("before", s.form(d.First-1))
		f.Add("after", s.form(d.End))
		f.Add("case", s.word(s.child(at, "case")), s.dep(at))
		f.Add("head", s.form(s.head(at)))
		f.Add("verb", s.form(s.verbAbove(at)))
		f.Add("verb's tense", s.token(s.verbAbove(at)).Tag, s.word(s.child(s.verbAbove(at), "aux")))
		f.Add("subject", s.form(s.child(s.verbAbove(at), "nsubj", "nsubj:pass")))
		f.Add("sentence length", bucket(len(s.words)/3))
		for _, word := range s.words[max(d.First-3, 0):min(d.End+2, len(s.words))] {
			f.AddIf(timesOfDay[word], "time of day", word)
		}
		candidates = append(candidates, f)
	}
	return dates, candidates
}

// isOfYear reports whether a bare year can date the group. Most are background, as in "the 2003 champion", and what
// a document is about has one only if its opening, or the first words on it, say so.
func (sc scope) isOfYear(d date, t tie) bool {
	if t.kind != "own" || bounds[d.in.word(d.First-1)] {
		return false
	}
	return !sc.group.main || t.closest.Time.Overlaps(d.Words) && (d.in.part != "body" || t.closest == sc.group.lead)
}

// earlierDays counts the days named in the weeks before a date. Arrests and statements follow what they are about.
func earlierDays(d date, dates []date, ties []tie) (all, own int) {
	day, err := time.Parse(time.DateOnly, d.text)
	if err != nil {
		return none, none
	}
	from := day.AddDate(0, 0, -21).Format(time.DateOnly)
	var seen []string
	for i, other := range dates {
		if other.reading != "" || len(other.text) != len(from) || other.text < from || other.text >= d.text {
			continue
		}
		if !slices.Contains(seen, other.text) {
			seen = append(seen, other.text)
		}
		if ties[i].kind == "own" {
			own++
		}
	}
	return len(seen), own
}

func isHour(word string) bool { return hours[word] || word == "night" }

var timesOfDay = setOf("a.m. p.m. a.m p.m am pm morning afternoon evening night early late overnight today yesterday last this ago")
