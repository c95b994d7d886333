package count

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// most is more people than any toll has, and keeps the arithmetic from overflowing.
const most = 1_000_000_000

var digits = regexp.MustCompile(`^([1-9]\d{0,8}|0|[1-9]\d{0,2}(,\d{3}){1,2})(\.\d{1,3})?$`)

var ordinalInDigits = regexp.MustCompile(`^[1-9]\d?(st|nd|rd|th)$`)

func isDigits(word string) bool {
	return word != "" && word[0] >= '0' && word[0] <= '9' && digits.MatchString(word)
}

// cardinal reads a whole number in digits or words. If none starts at i, end is i.
func (w words) cardinal(i int) (value, end int) {
	word := w.at(i)
	switch {
	case isDigits(word):
		number, _ := strconv.ParseFloat(strings.ReplaceAll(word, ",", ""), 64) // the pattern has checked it
		if scale := scales[w.at(i+1)]; scale > 0 {
			return int(math.Round(min(number*float64(scale), most))), i + 2
		}
		if strings.Contains(word, ".") {
			return 0, i
		}
		return int(number), i + 1
	case word == "half" && (w.at(i+1) == "a" || w.at(i+1) == "-") && scales[w.at(i+2)] > 0:
		return scales[w.at(i+2)] / 2, i + 3
	case scales[word] > 0 && (w.at(i-1) == "several" || w.at(i-1) == "few"):
		return 0, i
	}
	return w.spelled(i)
}

// spelled reads "two thousand three hundred and forty-five". Each part must be smaller than the one before.
func (w words) spelled(i int) (value, end int) {
	total, part, room, lastScale := 0, 0, 100, most
	for end = i; ; end++ {
		word, skip := w.at(end), 0
		if end > i && (word == "-" || word == "and" && scales[w.at(end-1)] >= 100) {
			word, skip = w.at(end+1), 1
		}
		small, isSmall := smallNumbers[word]
		scale := scales[word]
		switch {
		case isSmall && small < room:
			if part, room = part+small, 0; small >= 20 {
				room = 10
			}
		case scale >= 1000 && scale < lastScale && (part > 0 || end == i):
			total, part, room, lastScale = total+max(part, 1)*scale, 0, 100, scale
		case scale > 0 && scale < 1000 && part < 12+scale && part < 100 && (part > 0 || end == i):
			if part, room = max(part, 1)*scale, 0; scale == 100 {
				room = 100
			}
		default:
			return min(total+part, most), end
		}
		end += skip
	}
}
