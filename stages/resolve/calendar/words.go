package calendar

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

func indexed(first int, lines ...string) map[string]int {
	byWord := map[string]int{}
	for i, line := range lines {
		for word := range strings.FieldsSeq(line) {
			byWord[word] = first + i
		}
	}
	return byWord
}

var (
	months = indexed(int(time.January), "january jan", "february feb", "march mar", "april apr", "may", "june jun",
		"july jul", "august aug", "september sep sept", "october oct", "november nov", "december dec")
	weekdays = indexed(int(time.Sunday), "sunday sun", "monday mon", "tuesday tue tues", "wednesday wed",
		"thursday thu thur thurs", "friday fri", "saturday sat")
	counts = indexed(1, "a an one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty")
	// nearDays and shifts hold an offset from the present.
	nearDays = indexed(-1, "yesterday", "today tonight", "tomorrow")
	shifts   = indexed(-1, "last", "this", "next coming")
	units    = indexed(int(day), "day days", "week weeks weekend", "month months", "year years")
	dayParts = indexed(0, "morning afternoon evening night")
	// dayNames make a weekday the name of a feast or of a day in history.
	dayNames = indexed(0, "bloody black good easter palm ash holy maundy shrove whit super cyber")
	// vague words make an expression a span, or hang it on a time that it does not state.
	vague = indexed(0, `later earlier before after following previous same that past every each few several
		decade decades century centuries and or since until within`)

	dayPattern         = regexp.MustCompile(`^([0-3]?\d)(st|nd|rd|th)?$`)
	yearPattern        = regexp.MustCompile(`^(1[0-9]|20)\d\d$`)
	numericPattern     = regexp.MustCompile(`^(\d{4}|\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d?)$`)
	monthAndDayPattern = regexp.MustCompile(`^[0-3]?\d/[0-3]?\d$`)
	clockWords         = indexed(0, "utc gmt hours hrs local am pm a.m p.m est edt cet bst : bc bce")
)

func has(table map[string]int, word string) bool {
	_, ok := table[strings.TrimSuffix(word, ".")]
	return ok
}

func dayNumber(word string) int {
	if match := dayPattern.FindStringSubmatch(word); match != nil {
		n, _ := strconv.Atoi(match[1])
		return n
	}
	return 0
}

// isDashed reports whether a date such as 23-Oct-14 starts at i.
func isDashed(words []string, i int) bool {
	if i < 0 || i+4 >= len(words) || words[i+1] != "-" || words[i+3] != "-" {
		return false
	}
	_, err := strconv.ParseUint(words[i+4], 10, 16)
	return dayNumber(words[i]) > 0 && has(months, words[i+2]) && (len(words[i+4]) == 2 && err == nil || yearPattern.MatchString(words[i+4]))
}

// Starts reports whether a lower-case word is surely part of a date, given its
// neighbours. It finds dates for a model that marks none.
func Starts(before, word, after string) bool {
	switch {
	case has(weekdays, word):
		return strings.HasSuffix(word, "day")
	case has(months, word):
		return before == "in" || before == "-" && after == "-" || dayNumber(after) > 0 || dayNumber(before) > 0 && word != "may" || yearPattern.MatchString(after)
	case has(units, word), has(dayParts, word):
		return has(shifts, before) || after == "ago"
	case yearPattern.MatchString(word):
		return before == "in" || before == "the"
	}
	return has(nearDays, word) || numericPattern.MatchString(word) && before == "on"
}

// Grow widens words[first:end] over the parts of the same date, such as "last" before "Monday".
func Grow(words []string, first, end int) (int, int) {
	const reach = 12
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return words[i]
	}
	for i := first - 4; i < end; i++ {
		if isDashed(words, i) {
			first, end = min(first, i), max(end, i+5)
		}
	}
	for range reach {
		switch {
		case joins(at(first-1), at(first)):
			first--
		case has(weekdays, at(end-1)) && has(shifts, at(end)) && at(end+1) == "week":
			end += 2
		case joins(at(end-1), at(end)):
			end++
		case (at(end) == "," || at(end) == "of" || at(end) == ".") && bridges(at(end-2), at(end-1), at(end+1), at(end+2)):
			end += 2
		case (at(end) == "and" || at(end) == "or") && nameAlike([]string{at(end - 1)}, []string{at(end + 1)}) && at(end+1) != "may":
			end += 2
		case at(end) == "on" && (has(clockWords, at(end-1)) || yearPattern.MatchString(at(end-1)) && at(end-2) == "at") && has(weekdays, at(end+1)):
			end += 2
		case at(first-1) == "from" && at(end) == "through" && at(end+1) == "to" && nameAlike(words[first:end], []string{at(end + 2)}):
			end += 3
		case at(first-1) == "from" && has(rangeWords, at(end)) && nameAlike(words[first:end], []string{at(end + 1)}):
			end += 2
		}
	}
	return first, end
}

func joins(left, right string) bool {
	named := has(months, right) || has(weekdays, right)
	switch {
	case has(shifts, left):
		return named || has(units, right) || has(dayParts, right)
	case has(months, left):
		return dayNumber(right) > 0 || yearPattern.MatchString(right) || has(shifts, right)
	case dayNumber(left) > 0:
		return has(months, right) || has(units, right)
	case has(clockWords, left):
		return has(weekdays, right) || has(nearDays, right)
	case has(counts, left):
		return has(units, right)
	case has(weekdays, left):
		return has(months, right) || has(dayParts, right) || monthAndDayPattern.MatchString(right)
	case has(dayNames, left):
		return has(weekdays, right)
	case left == "ago":
		return has(nearDays, right)
	case has(units, left):
		return right == "ago" || right == "later" || right == "earlier" || right == "before" || right == "after"
	}
	return (left == "the" && has(shifts, right)) || has(clockWords, right) && yearPattern.MatchString(left)
}

// bridges is true across the comma or "of" in "March 3, 2019", "Monday, March 3" and "3rd of March".
func bridges(before, left, right, after string) bool {
	if yearPattern.MatchString(right) {
		return has(months, left) || dayNumber(left) > 0 && has(months, before)
	}
	if has(shifts, right) { // "Monday of last week", "February of last year"
		return has(weekdays, left) && after == "week" || (has(months, left) || has(months, before) && dayNumber(left) > 0) && after == "year"
	}
	return has(weekdays, left) && monthAndDayPattern.MatchString(right) || has(months, right) && (has(weekdays, left) && dayNumber(after) > 0 || dayNumber(left) > 0 && !has(months, before))
}

// Year returns the one year that an expression states, or 0.
func Year(words []string) int {
	year := 0
	for i, word := range words {
		if !yearPattern.MatchString(word) || i+1 < len(words) && has(clockWords, words[i+1]) {
			continue
		}
		if year != 0 {
			return 0
		}
		year, _ = strconv.Atoi(word)
	}
	return year
}

// IsHour reports whether a bare number that looks like a year is a time of day, going by the word before it: "at 1830", "around 1330".
func IsHour(before string, words []string) bool {
	// "Around 1950" is a year all the same.
	const firstUsualYear = 1800
	year := Year(words)
	roughly := before == "around" || before == "about" || before == "approximately"
	return len(words) == 1 && year != 0 && (before == "at" || roughly && year < firstUsualYear && year%100 < 60)
}
