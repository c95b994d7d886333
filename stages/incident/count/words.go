package count

import (
	"strings"

	"factmill/document"
)

// numbered gives the words the values first, first+step and so on.
func numbered(values map[string]int, first, step int, list string) map[string]int {
	for i, word := range strings.Fields(list) {
		values[word] = first + i*step
	}
	return values
}

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var (
	smallNumbers = numbered(numbered(map[string]int{}, 0, 1, `zero one two three four five six seven eight nine ten eleven twelve
		thirteen fourteen fifteen sixteen seventeen eighteen nineteen`), 20, 10, "twenty thirty forty fifty sixty seventy eighty ninety")
	ordinals = numbered(map[string]int{}, 2, 1, "second third fourth fifth sixth seventh eighth ninth tenth")
	scales   = map[string]int{"dozen": 12, "hundred": 100, "thousand": 1000, "lakh": 100_000, "million": 1_000_000}
	// multitudes are at least two of their unit.
	multitudes = map[string]int{"dozens": 24, "scores": 40, "hundreds": 200, "thousands": 2000, "millions": 2_000_000}
	groups     = map[string]int{"both": 2, "couple": 2, "pair": 2, "duo": 2, "twins": 2, "double": 2, "trio": 3, "triple": 3, "quadruple": 4}

	// units follow a number that measures something, and labels come before one that names or prices something.
	units = setOf(`% percent per cent year years yr yrs yo month months week weeks day days hour hours minute minutes second seconds
		decades times a.m. p.m. a.m p.m am pm o'clock gmt utc km kilometres kilometers kilometre kilometer mile miles metres meters metre meter
		feet foot ft inches inch yards kg kilograms pounds pound tons tonnes acres hectares mph degrees magnitude caliber calibre mm block
		billion bn dollars euros storey story`)
	labels = setOf("$ £ € ¥ # aged age ages per every magnitude no. chapter route highway interstate flight category")
	months = setOf(`january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec`)
	periods   = setOf("year month week day")
	sinceThen = setOf("ago earlier later after before")
)

type qualifier struct {
	words []string
	bound document.Bound
}

func qualify(bound document.Bound, phrases string) (all []qualifier) {
	for phrase := range strings.SplitSeq(phrases, ", ") {
		all = append(all, qualifier{strings.Fields(phrase), bound})
	}
	return all
}

// qualifiers has each phrase before any shorter one that it ends in.
var qualifiers = append(append(append(
	qualify(document.AtMost, "no more than, not more than, up to, as many as, as high as, at most"),
	qualify(document.AtLeast, "no fewer than, no less than, not less than, at least, more than, over, upwards of, in excess of, "+
		"above, past, tops, topped, passes, passed, exceeds, exceeded, surpasses, surpassed")...),
	qualify(document.AtMost, "fewer than, less than")...),
	qualify(document.About, "about, around, nearly, almost, roughly, approximately, some, an estimated, estimated, close to, nears")...)
