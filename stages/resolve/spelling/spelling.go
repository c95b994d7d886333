// Package spelling decides when two spellings are the same name.
package spelling

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Key drops what varies between spellings of one name: case, accents,
// punctuation and a leading "the". "The U.S." and "us" have the same key.
func Key(name string) string {
	key := strings.Join(strings.Fields(strings.Map(plain, norm.NFKD.String(name))), " ")
	key = strings.TrimPrefix(key, "the ")
	if rest, ok := strings.CutPrefix(key, "st "); ok {
		return "saint " + rest
	}
	return key
}

func plain(r rune) rune {
	switch {
	case unicode.Is(unicode.Mn, r), strings.ContainsRune(".'’‘ʻʼ`", r):
		return -1
	case unicode.IsLetter(r), unicode.IsDigit(r), r == '+', r == '#':
		r = unicode.ToLower(r)
		if bare, ok := stroked[r]; ok {
			return bare
		}
		return r
	}
	return ' '
}

// stroked letters have no decomposition in Unicode.
var stroked = map[rune]rune{'ł': 'l', 'ø': 'o', 'đ': 'd', 'ı': 'i', 'ħ': 'h'}

// Synonyms holds, by Key, the name that a spelling stands for.
type Synonyms map[string]string

// Title gives each word of a key a capital, which restores most plain names.
func Title(key string) string {
	letters := []rune(key)
	for i, letter := range letters {
		if i == 0 || letters[i-1] == ' ' {
			letters[i] = unicode.ToTitle(letter)
		}
	}
	return string(letters)
}
