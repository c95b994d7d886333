package incident

import (
	"slices"
	"strings"
	"time"

	"factmill/document"
	"factmill/models/scorer"
	"factmill/stages/resolve/calendar"
)

// date is one reading of a time expression.
type date struct {
	in *sentence
	document.Words
	text string
	// reading is empty for the calendar's own.
	reading string
}

// findDates reads every time expression, whether or not the model tied it to an event.
func (s *sentence) findDates(published time.Time) {
	for i := 0; i < len(s.words) && len(s.dates) < maxPerSentence; i++ {
		w := document.Words{First: i, End: i + 1}
		m := s.entity[i]
		isTime := m != none && s.Mentions[m].Type == "TIME"
		if isTime && s.Mentions[m].First == i && s.readDate(s.Mentions[m].Words, published) {
			i = max(i, s.dates[len(s.dates)-1].End-1)
			continue
		}
		if (m == none || isTime) && s.token(i).POS != "VERB" && s.token(i).POS != "AUX" &&
			calendar.Starts(s.word(i-1), s.words[i], s.word(i+1)) && s.readDate(w, published) {
			i = max(i, s.dates[len(s.dates)-1].End-1)
		}
	}
	if len(s.dates) == 0 && !published.IsZero() {
		s.readHour(published)
	}
}

// hours tell a day only by convention: news that says "overnight" or "at 2 a.m.", and names no day, is of its own.
var hours = setOf("overnight morning afternoon evening a.m. p.m. a.m p.m")

func (s *sentence) readHour(published time.Time) {
	if i := slices.IndexFunc(s.words, func(word string) bool { return hours[word] }); i >= 0 {
		s.dates = append(s.dates, date{s, document.Words{First: i, End: i + 1}, published.Format(time.DateOnly), "hour"})
	}
}

func (s *sentence) isDated() bool { return len(s.dates) > 0 && s.dates[0].reading != "hour" }

// readDate reports whether the words give a date that is past.
func (s *sentence) readDate(w document.Words, published time.Time) bool {
	w.First, w.End = calendar.Grow(s.words, w.First, w.End)
	words := s.words[w.First:w.End]
	read := calendar.Resolve(words, published, calendar.Past)
	if read.Text == "" || read.Ahead && read.Text > published.AddDate(0, 0, 1).Format(time.DateOnly) {
		return false
	}
	s.dates = append(s.dates, date{s, w, read.Text, ""})
	// An article that is updated, or filed further east, can name the day after its own date.
	if read.Text == published.AddDate(0, 0, -6).Format(time.DateOnly) {
		if next := calendar.Resolve(words, published, calendar.Future); next.Text == published.AddDate(0, 0, 1).Format(time.DateOnly) {
			s.dates = append(s.dates, date{s, w, next.Text, "next day"})
		}
	}
	return true
}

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
		f.Add("day before is named", yes(slices.ContainsFunc(dates, func(other date) bool {
			return other.text < d.text && len(other.text) == len(d.text) && other.text[:len(d.text)-1] >= d.text[:len(d.text)-2]
		})), t.kind, standing)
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

var timesOfDay = setOf("a.m. p.m. a.m p.m am pm morning afternoon evening night early late overnight today yesterday last this ago")
