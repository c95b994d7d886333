// Package calendar reads English time expressions against a publication time.
package calendar

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Tense says where to look for a day or month that is given without its week or year.
type Tense int

// Recent is for a word with no tense of its own, as in a headline.
const (
	Past Tense = iota
	Recent
	Future
	Unsure
)

// Date is a resolved expression.
type Date struct {
	// Text is "1998", "1998-03" or "1998-03-02"; it is empty when the words settle none of these.
	Text string
	// Ahead is set for a time after publication, even one without Text.
	Ahead bool
	// YearAssumed is set for a month far from the publication time, which alone gave its year.
	YearAssumed bool
}

type unit int

const (
	day unit = iota + 1
	week
	month
	year
)

var layouts = map[unit]string{day: time.DateOnly, month: "2006-01", year: "2006"}

// expression holds the parts that an expression names. Zero means not named.
type expression struct {
	year, month, day int
	weekday          time.Weekday
	hasWeekday       bool
	// offset counts units from the present: -1 for "last", -3 for "three days ago".
	offset    int
	hasOffset bool
	unit      unit
	vague     bool
	// toTheDay is set for "ten years ago today".
	toTheDay bool
	// swappable is set where the month and the day may be the other way round, as in "3/4".
	swappable bool
	// shortYear is a year of two digits, plus 100.
	shortYear int
}

// Resolve reads the lower-case tokens of one expression. With a zero
// publication time it resolves only dates that state their year.
func Resolve(words []string, published time.Time, tense Tense) Date {
	if from, to := ends(words); from != nil {
		return resolveRange(from, to, published, tense)
	}
	return parse(words).resolve(published, tense)
}

// LiesAhead is true of "tomorrow" and "next year", whenever they are said.
func LiesAhead(words []string) bool { return Resolve(words, time.Time{}, Unsure).Ahead }

// NamesDate is false of an hour, a duration and the like.
func NamesDate(words []string) bool {
	e := parse(words)
	return e.year != 0 || !e.vague && (e.month != 0 || e.hasWeekday || e.hasOffset)
}

// NamesDay is true of an expression with a month and a day of it.
func NamesDay(words []string) bool { return parse(words).day != 0 }

func (e expression) resolve(published time.Time, tense Tense) Date {
	today := civil(published.Date())
	if e.shortYear != 0 && !published.IsZero() {
		// The latest such year, up to the next one.
		e.year = today.Year() + 1 - (today.Year()+1-e.shortYear)%100
	}
	var date Date
	switch {
	case e.year != 0:
		date = e.inYear(e.year, today)
	case e.vague:
	case published.IsZero():
		return Date{Ahead: e.offset > 0}
	case e.swappable:
		date = e.eitherWayRound(today, tense)
	case e.month != 0:
		date = e.nearestMonth(today, tense)
	case e.hasWeekday && (!e.hasOffset || e.unit < month):
		if !e.mayBeTodayFurtherEast(published, tense) {
			date = e.nearestWeekday(today, tense)
		}
	case e.hasOffset && e.unit != 0:
		date = e.shifted(today)
	}
	date.Ahead = date.Ahead && !published.IsZero()
	return date
}

func civil(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func parse(words []string) expression {
	e := expression{year: Year(words)}
	if numeric, ok := parseNumeric(strings.Join(words, "")); ok {
		return numeric
	}
	for i, word := range words {
		word = strings.TrimSuffix(word, ".")
		switch {
		case monthAndDayPattern.MatchString(word):
			e.readMonthAndDay(word)
		case isDashed(words, i-2):
			e.month, e.day = months[word], dayNumber(words[i-2])
			if n, _ := strconv.Atoi(words[i+2]); n < 100 {
				e.shortYear = 100 + n
			}
		case has(months, word):
			e.vague = e.vague || e.month != 0
			e.month, e.day = months[word], dayBeside(words, i)
		case has(weekdays, word):
			e.vague = e.vague || e.hasWeekday || i > 0 && has(dayNames, words[i-1])
			e.weekday, e.hasWeekday = time.Weekday(weekdays[word]), true
		case has(nearDays, word) && i > 0 && words[i-1] == "ago":
			e.toTheDay = word != "yesterday" && word != "tomorrow"
		case has(shifts, word) && i > 0 && words[i-1] == "ago":
			return e // "a year ago this week"
		case has(nearDays, word):
			e.offset, e.hasOffset, e.unit = nearDays[word], true, day
		case has(shifts, word):
			e.offset, e.hasOffset = shifts[word], true
			e.vague = e.vague || i > 0 && words[i-1] == "the" // "the next day" is not tomorrow
		case has(units, word):
			e.unit = unit(units[word])
		case has(dayParts, word) && e.unit == 0 && !e.hasWeekday && e.month == 0:
			e.unit = day
		case word == "ago" && i >= 2:
			e.offset = -countOf(words[:i-1])
			e.hasOffset = e.offset != 0
		case has(vague, word):
			// "earlier this month" is still this month.
			e.vague = e.vague || i+1 == len(words) || word != "earlier" && word != "later"
		}
	}
	if e.month == 0 && (e.hasWeekday || e.unit == day) {
		e.year = 0 // "1830 on Monday" is an hour
	}
	return e
}

// readMonthAndDay reads "2/13" and "13/2".
func (e *expression) readMonthAndDay(word string) {
	first, second, _ := strings.Cut(word, "/")
	e.month, _ = strconv.Atoi(first)
	e.day, _ = strconv.Atoi(second)
	const december = int(time.December)
	if e.month > december {
		e.month, e.day = e.day, e.month
	}
	e.swappable, e.vague = e.day <= december && e.day != e.month, e.vague || e.month > december || e.month == 0 || e.day == 0
}

// eitherWayRound reads "Friday, 3/4" in the one way that falls on that weekday.
func (e expression) eitherWayRound(today time.Time, tense Tense) (date Date) {
	for range 2 {
		if read := e.nearestMonth(today, tense); e.fallsOn(read) {
			if date.Text != "" {
				return Date{}
			}
			date = read
		}
		e.month, e.day = e.day, e.month
	}
	return date
}

// fallsOn reports whether the expression names the weekday of a date.
func (e expression) fallsOn(date Date) bool {
	t, err := time.Parse(time.DateOnly, date.Text)
	return err == nil && e.hasWeekday && t.Weekday() == e.weekday
}

// countOf reads the number that ends words, unless it is the tail of "twenty-two" or "half a".
func countOf(words []string) int {
	word := words[len(words)-1]
	if len(words) > 1 {
		if before := words[len(words)-2]; before == "-" || before == "half" || before == "than" || strings.HasSuffix(before, "ty") {
			return 0
		}
	}
	const most = 999
	if n, err := strconv.Atoi(word); err == nil && n > 0 && n <= most {
		return n
	}
	return counts[word]
}

// dayBeside finds the day of the month at i. A range such as "March 3-5" has none.
func dayBeside(words []string, i int) int {
	if slices.ContainsFunc(words, func(word string) bool { return word == "-" || word == "–" || word == "to" || word == "and" }) {
		return 0
	}
	for _, at := range []int{i + 1, i - 1, i + 2, i - 2} {
		if at < 0 || at >= len(words) || at+1 < len(words) && has(clockWords, words[at+1]) {
			continue
		}
		if between := words[(at+i)/2]; at == i+1 || at == i-1 || between == "of" || between == "the" || between == "." {
			if n := dayNumber(words[at]); n > 0 {
				return n
			}
		}
	}
	return 0
}

// parseNumeric reads 2019-03-25, 25/3/2019 and 3/25/2019. Of 3/4/2019 only the year is sure.
func parseNumeric(text string) (expression, bool) {
	match := numericPattern.FindStringSubmatch(text)
	if match == nil {
		return expression{}, false
	}
	var n [3]int
	for i := range n {
		n[i], _ = strconv.Atoi(match[i+1])
	}
	const december = int(time.December)
	switch {
	case yearPattern.MatchString(match[1]):
		return expression{year: n[0], month: n[1], day: n[2]}, true
	case !yearPattern.MatchString(match[3]):
		return expression{vague: true}, true
	case n[0] > december || n[0] == n[1]:
		return expression{year: n[2], month: n[1], day: n[0]}, true
	case n[1] > december:
		return expression{year: n[2], month: n[0], day: n[1]}, true
	}
	return expression{year: n[2]}, true
}

// inYear gives the named month and day in a year, or nothing if there is no such day.
func (e expression) inYear(y int, today time.Time) Date {
	precision := day
	switch {
	case e.month == 0 || e.vague:
		precision, e.month, e.day = year, 1, 1
	case e.day == 0:
		precision, e.day = month, 1
	}
	start := civil(y, time.Month(e.month), e.day)
	if start.Day() != e.day || int(start.Month()) != e.month {
		return Date{}
	}
	return Date{Text: start.Format(layouts[precision]), Ahead: start.After(today)}
}

func (e expression) nearestMonth(today time.Time, tense Tense) Date {
	if e.hasOffset && e.unit == year {
		return e.inYear(today.Year()+e.offset, today)
	}
	// distance is in days from today to the date in this year; a bare month is here all month long.
	distance := int(civil(today.Year(), time.Month(e.month), e.day).Sub(today).Hours() / 24)
	if e.day == 0 {
		distance = (e.month - int(today.Month())) * 30
	}
	const (
		timeZoneSlack = 1
		recent        = 31
		// Without a tense, a date this near is taken to be announced, not almost a year old.
		soon = 92
	)
	y := today.Year()
	// A weekday that fits tells the year better than a tense does. Further away, it may fit by a slip of one day.
	for years := -1; years <= 1; years++ {
		if date, away := e.inYear(y+years, today), distance+365*years; e.fallsOn(date) && max(away, -away) <= 2*soon {
			return date
		}
	}
	switch {
	case e.offset == 0 && e.hasOffset: // "this March"
	case e.day != 0 && e.offset == 0 && (tense == Past && distance > timeZoneSlack && distance <= recent || tense == Future && distance < -timeZoneSlack && distance >= -recent):
		return Date{} // a writer gives the year of a day that is almost a year away, so the tense is in doubt
	case e.offset == 0 && tense == Unsure && max(distance, -distance) > soon && max(distance, -distance) < 365-soon:
		return Date{}
	case e.offset < 0 && distance >= 0, e.offset == 0 && (tense == Past && distance > timeZoneSlack || tense != Future && distance > soon):
		y--
	case e.offset > 0 && distance <= 0, e.offset == 0 && (tense == Future && distance < -timeZoneSlack || tense != Past && distance <= soon-365):
		y++
	}
	date := e.inYear(y, today)
	distance += 365 * (y - today.Year())
	date.YearAssumed = max(distance, -distance) > recent && !e.hasOffset
	return date
}

func (e expression) nearestWeekday(today time.Time, tense Tense) Date {
	const days = 7
	ahead := (int(e.weekday) - int(today.Weekday()) + days) % days
	offset := (ahead - days) % days
	switch {
	case e.hasOffset && e.unit == week:
		offset = e.offset*days + fromMonday(e.weekday) - fromMonday(today.Weekday())
	case e.offset < 0 && e.unit == 0:
		// Nobody calls yesterday "last Tuesday".
		if offset = ahead - days; offset == -1 {
			offset -= days
		}
	case e.offset > 0 && e.unit == 0:
		offset = (ahead+days-1)%days + 1
	case tense == Future:
		offset = ahead
	case tense == Unsure:
		return Date{}
	}
	return Date{Text: today.AddDate(0, 0, offset).Format(time.DateOnly), Ahead: offset > 0}
}

// mayBeTodayFurtherEast is true of "died on Monday" published late on Sunday, UTC:
// that is today in Asia and six days ago in America.
func (e expression) mayBeTodayFurtherEast(published time.Time, tense Tense) bool {
	const evening = 18
	return tense != Future && !e.hasOffset && published.Location() == time.UTC &&
		published.Hour() >= evening && published.AddDate(0, 0, 1).Weekday() == e.weekday
}

func fromMonday(weekday time.Weekday) int { return (int(weekday) + 6) % 7 }

// shifted resolves "yesterday" and "three years ago". A week gives its month, if it lies in one.
func (e expression) shifted(today time.Time) Date {
	date := Date{Ahead: e.offset > 0}
	if e.toTheDay {
		by := map[unit][3]int{year: {1, 0, 0}, month: {0, 1, 0}, week: {0, 0, 7}, day: {0, 0, 1}}[e.unit]
		return Date{Text: today.AddDate(e.offset*by[0], e.offset*by[1], e.offset*by[2]).Format(time.DateOnly)}
	}
	switch e.unit {
	case day:
		date.Text = today.AddDate(0, 0, e.offset).Format(layouts[day])
	case week:
		monday := today.AddDate(0, 0, 7*e.offset-fromMonday(today.Weekday()))
		if monday.Month() == monday.AddDate(0, 0, 6).Month() {
			date.Text = monday.Format(layouts[month])
		}
	case month:
		date.Text = civil(today.Year(), today.Month()+time.Month(e.offset), 1).Format(layouts[month])
	case year:
		date.Text = civil(today.Year()+e.offset, time.January, 1).Format(layouts[year])
	}
	return date
}
