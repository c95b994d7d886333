// Package count reads how many people a stretch of English counts: "at least 40", "two dozen", "all but two of the thirty".
package count

import (
	"slices"
	"strconv"
	"strings"

	"factmill/document"
)

// Number is a count, and the words that give it, its bound included.
type Number struct {
	document.Toll
	document.Words
	// Head is the word that the parser will have tied to the thing counted.
	Head int
	// Ordinal is set for "a third victim", which counts the first two as well.
	Ordinal bool
	// Rate is set for "21 deaths per 100,000", which is no count of anybody in particular.
	Rate bool
}

// Find returns the counts among lower-case tokens, in order. It leaves out ages, times, money and measures.
func Find(tokens []string) (found []Number) {
	w := words(tokens)
	for i, done := 0, 0; i < len(w); i++ {
		n, ok := w.number(i)
		if !ok {
			continue
		}
		n = w.remainder(w.rangeFrom(n))
		if !w.isMeasure(n) {
			n.Rate = w.isRate(n)
			n = w.bounded(n)
			n.First = max(n.First, done)
			found = append(found, n)
		}
		i, done = n.End-1, n.End
	}
	return found
}

type words []string

func (w words) at(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i]
}

// endsAt reports whether a phrase's words come just before end.
func (w words) endsAt(end int, phrase []string) bool {
	return end >= len(phrase) && end <= len(w) && slices.Equal(w[end-len(phrase):end], phrase)
}

// number reads the count that starts at i, without its bound.
func (w words) number(i int) (Number, bool) {
	n := Number{Words: document.Words{First: i, End: i + 1}, Head: i}
	word := w.at(i)
	switch {
	case word == "no" && w.at(i+1) == "one":
		n.End = i + 2
	case word == "no" && w.at(i+1) == "-" && w.at(i+2) == "one":
		n.End = i + 3
	case word == "no" && !slices.Contains([]string{"fewer", "less", "more", "."}, w.at(i+1)), word == "nobody", word == "none", word == "noone", word == "no-one":
	case w.at(i+1) == "of" && multitudes[w.at(i+2)] >= 1000 && (word == "tens" || multitudes[word] > 0):
		n.End, n.Head = i+3, i+2
		n.Count, n.Bound = min(max(multitudes[word], 20), 2000)*multitudes[w.at(i+2)]/2, document.AtLeast
		n.Count = min(n.Count, most)
	case multitudes[word] > 0:
		n.Count, n.Bound = multitudes[word], document.AtLeast
	case groups[word] > 0:
		n.Count = groups[word]
	case ordinals[word] > 0:
		n.Count, n.Ordinal = ordinals[word], true
	case len(word) <= len("99th") && ordinalInDigits.MatchString(word):
		n.Count, _ = strconv.Atoi(word[:len(word)-len("th")])
		n.Ordinal = true
	default:
		n.Count, n.End = w.cardinal(i)
		n.Head = n.End - 1
	}
	return n, n.End > i
}

// rangeFrom makes "20 to 30" and "between 20 and 30" at least 20. "From 20 to 30" tells of a rise, and stays two counts.
func (w words) rangeFrom(n Number) Number {
	link, before := w.at(n.End), w.at(n.First-1)
	if link == "-" || link == "–" || link == "or" || link == "to" && before != "from" || link == "and" && before == "between" {
		if upper, end := w.cardinal(n.End + 1); upper > n.Count && n.Count > 0 {
			n.End, n.Head, n.Bound = end, end-1, document.AtLeast
		}
	}
	return n
}

// remainder reads "all but two of the thirty". Without the whole, "all but two" counts nobody that we can tell.
func (w words) remainder(n Number) Number {
	if !w.isException(n) || w.at(n.End) != "of" {
		return n
	}
	for i := n.End + 1; i <= n.End+4; i++ {
		if whole, end := w.cardinal(i); whole > n.Count {
			return Number{Toll: document.Toll{Count: whole - n.Count}, Words: document.Words{First: n.First - 2, End: end}, Head: end - 1}
		}
	}
	return n
}

func (w words) isException(n Number) bool {
	return w.at(n.First-2) == "all" && (w.at(n.First-1) == "but" || w.at(n.First-1) == "except")
}

// isMeasure is true of a number that counts no people.
func (w words) isMeasure(n Number) bool {
	before, after := w.at(n.First-1), w.at(n.End)
	if after == "-" || after == "–" {
		after = w.at(n.End + 1)
	}
	inDigits := (isDigits(w.at(n.First)) || n.Ordinal) && n.End == n.First+1
	switch {
	case units[after], labels[before], w.isException(n):
		return true
	case before == "-" && n.First >= 2 && !isDigits(w.at(n.First-2)) && w.at(n.End) == "-":
		return true
	case !inDigits:
		return false
	case months[strings.TrimSuffix(before, ".")] || months[after] && after != "may", before == "of" && w.at(n.First-2) == "age":
		return true
	case (before == "," || before == "(") && n.Count < 110 && slices.Contains([]string{",", ")", ".", ";", "", "of", "and"}, after):
		return true // "Ana Silva, 34, of Porto"
	}
	isYear := n.Count >= 1900 && n.Count < 2100 && len(w.at(n.First)) == 4
	return isYear && slices.Contains([]string{"in", "since", "the", "of", ",", "a", "from", "until"}, before)
}

// isRate is true of "21 deaths per 100,000", "40 people a year" and both numbers of "one in five".
func (w words) isRate(n Number) bool {
	if w.at(n.First-2) == "one" && w.at(n.First-1) == "in" {
		return true
	}
	if whole, _ := w.cardinal(n.End + 1); n.Count == 1 && w.at(n.End) == "in" && whole > 1 && whole <= 1000 && !units[w.at(n.End+2)] {
		return true
	}
	for i := n.End; i <= n.End+2; i++ {
		word, next := w.at(i), w.at(i+1)
		if word == "per" || word == "annually" || (word == "a" || word == "each" || word == "every") && periods[next] && !sinceThen[w.at(i+2)] {
			return true
		}
	}
	return false
}

// bounded adds the words that say how the count is not exact.
func (w words) bounded(n Number) Number {
	first := n.First
	if w.at(first-1) == "a" {
		first--
	}
	for _, q := range qualifiers {
		if w.endsAt(first, q.words) {
			if n.First = first - len(q.words); n.Bound == "" {
				n.Bound = q.bound
			}
			return n
		}
	}
	switch after := w.at(n.End) + " " + w.at(n.End+1); {
	case after == "or more", after == "- plus":
		n.Bound, n.End = document.AtLeast, n.End+2
	case after == "or so":
		n.Bound, n.End = document.About, n.End+2
	case w.at(n.End) == "+":
		n.Bound, n.End = document.AtLeast, n.End+1
	}
	return n
}
