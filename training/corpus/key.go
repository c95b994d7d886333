package corpus

import (
	"hash/fnv"
	"strings"
	"unicode"
)

// TextKey is the same for sentences that differ only in case, spacing or punctuation.
func TextKey(words []string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.Join(words, ""))
}

// EveryTenth picks dev sentences by their text, so that adding some moves no others.
func EveryTenth(words []string) bool {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(TextKey(words)))
	return hash.Sum32()%10 == 0
}
