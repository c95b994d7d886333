package train

import (
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"
)

// casings are the shares of sentences that are shown as a forum post, a
// headline or a shout would write them, so that names survive there.
var casings = []struct {
	share  float64
	change func(string) string
}{
	{0.14, strings.ToLower},
	{0.02, capitalise},
	{0.02, capitaliseLong},
	{0.01, strings.ToUpper},
}

// Recase returns the words as they are, or now and then in another case.
func Recase(words []string, random *rand.Rand) []string {
	draw := random.Float64()
	for _, casing := range casings {
		if draw -= casing.share; draw < 0 {
			changed := make([]string, len(words))
			for i, word := range words {
				changed[i] = casing.change(word)
			}
			return changed
		}
	}
	return words
}

func capitalise(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

func capitaliseLong(word string) string {
	if len(word) <= 3 {
		return word
	}
	return capitalise(word)
}
