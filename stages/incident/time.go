package incident

import (
	"slices"
	"strings"
	"time"

	"factmill/document"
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
		s.readFeast(i, published)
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
var hours = setOf("overnight midnight morning afternoon evening a.m. p.m. a.m p.m utc gmt")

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
	if calendar.IsHour(s.word(w.First-1), words[:1]) {
		return false
	}
	if before := s.words[max(w.First-6, 0):w.First]; slices.Contains(before, "according") && !slices.Contains(before[slices.Index(before, "according"):], ",") {
		return false // "according to officials on Monday" dates the saying
	}
	read := calendar.Resolve(words, published, calendar.Past)
	// An event's own date has had the whole document's help.
	for _, m := range s.mentions[:min(len(s.mentions), maxPerSentence)] {
		if m.Date != "" && m.Time.Overlaps(w) && m.counts() {
			read = calendar.Date{Text: m.Date}
		}
	}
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
	// "At 1 a.m. on Saturday night" is on Sunday.
	if day, err := time.Parse(time.DateOnly, read.Text); err == nil && day.Before(published) && s.isSmallHours(w) {
		s.dates = append(s.dates, date{s, w, day.AddDate(0, 0, 1).Format(time.DateOnly), "small hours"})
	}
	return true
}

func (s *sentence) isSmallHours(w document.Words) bool {
	around := s.words[max(w.First-6, 0):min(w.End+6, len(s.words))]
	return slices.Contains(around, "night") && (slices.Contains(around, "a.m.") || slices.Contains(around, "midnight"))
}

// feasts are the days that news names instead of their dates. Each comes before any shorter name that it starts with.
var feasts = []struct{ name, date []string }{
	{strings.Fields("christmas eve"), strings.Fields("december 24")},
	{strings.Fields("christmas"), strings.Fields("december 25")},
	{strings.Fields("boxing day"), strings.Fields("december 26")},
	{strings.Fields("new year 's eve"), strings.Fields("december 31")},
	{strings.Fields("new year 's"), strings.Fields("january 1")},
	{strings.Fields("halloween"), strings.Fields("october 31")},
	{strings.Fields("fourth of july"), strings.Fields("july 4")},
}

// readFeast reads one that starts at a token, and is lately past. An older one may be of any year.
func (s *sentence) readFeast(i int, published time.Time) {
	for _, feast := range feasts {
		if w := (document.Words{First: i, End: i + len(feast.name)}); w.End <= len(s.words) && slices.Equal(s.words[i:w.End], feast.name) {
			if read := calendar.Resolve(feast.date, published, calendar.Past); read.Text != "" && !read.YearAssumed {
				s.dates = append(s.dates, date{s, w, read.Text, ""})
			}
			return
		}
	}
}
