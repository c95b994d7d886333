package calendar

import (
	"slices"
	"time"
)

var rangeWords = indexed(0, "to through thru - –")

// ends splits "April 2 to April 9" or "Saturday through to Sunday". Both are nil for any other expression.
func ends(words []string) (from, to []string) {
	for i, word := range words {
		if has(rangeWords, word) && nameAlike(words[:i], words[i+1:]) {
			return words[:i], words[i+1:]
		}
	}
	return nil, nil
}

// nameAlike is true if both name a month, or both a weekday.
func nameAlike(from, to []string) bool {
	names := func(words []string, table map[string]int) bool {
		return slices.ContainsFunc(words, func(word string) bool { return has(table, word) })
	}
	return names(from, months) && names(to, months) || names(from, weekdays) && names(to, weekdays)
}

// IsRange reports whether an expression gives both a start and an end.
func IsRange(words []string) bool {
	from, _ := ends(words)
	return from != nil
}

// resolveRange gives the month or year that holds both ends, or the first day of two in a row.
func resolveRange(from, to []string, published time.Time, tense Tense) Date {
	first, last := parse(from), parse(to)
	if first.year == 0 {
		first.year = last.year
	}
	start, end := first.resolve(published, tense), last.resolve(published, tense)
	if start.Text == "" || start.Text > end.Text {
		return Date{}
	}
	if day, err := time.Parse(time.DateOnly, start.Text); err == nil && day.AddDate(0, 0, 1).Format(time.DateOnly) >= end.Text {
		return start
	}
	for _, precision := range []unit{month, year} {
		if n := len(layouts[precision]); n <= min(len(start.Text), len(end.Text)) && start.Text[:n] == end.Text[:n] {
			start.Text = start.Text[:n]
			return start
		}
	}
	return Date{}
}
