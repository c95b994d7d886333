package segment

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jdkato/prose/v2"
	"github.com/rivo/uniseg"
)

const apostrophes = "'’`´"

// symbolLen measures the token that starts s, whose first character is no
// letter or digit and follows the character before.
func symbolLen(s string, before rune) int {
	r, size := utf8.DecodeRuneInString(s)
	rest := s[size:]
	attached := isWordPart(before)
	switch {
	case (r == '#' || r == '@') && !attached && unicode.IsLetter(firstRune(rest)):
		return size + prefixLen(rest, func(r rune) bool { return isWordPart(r) || r == '_' })
	case r == '.' && !attached && before != '.' && unicode.IsDigit(firstRune(rest)):
		return size + prefixLen(rest, unicode.IsDigit)
	case r == '.' && unicode.IsDigit(before) && suffixes.hasFolded(rest[:prefixLen(rest, isWordPart)]) && !isTitleCase(rest):
		return size + prefixLen(rest, isWordPart)
	case r == '.' || r == '!' || r == '?':
		return prefixLen(s, func(r rune) bool { return r == '.' || r == '!' || r == '?' })
	case strings.ContainsRune(apostrophes, r):
		// "U.S.'s" and "the '90s"
		word := rest[:prefixLen(rest, isWordPart)]
		if strings.EqualFold(word, "s") || !attached && isShortYear(word) {
			return size + len(word)
		}
		fallthrough
	case strings.ContainsRune("-=*_+~<>#$/\\|^‘…—", r):
		return prefixLen(s, func(next rune) bool { return next == r })
	case r < utf8.RuneSelf:
		return size
	}
	// An emoji with its joiners and modifiers, or a flag, is one token.
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(s, -1)
	return len(cluster)
}

func isShortYear(word string) bool {
	digits := strings.TrimSuffix(word, "s")
	return len(digits) == 2 && prefixLen(digits, unicode.IsDigit) == 2
}

// emoticonLen measures the emoticon that ends a chunk, if s is one. Only those
// with eyes first may follow a word directly.
func emoticonLen(s string, alone bool) int {
	const longest = 5
	if len(s) < 2 || len(s) > longest || !strings.ContainsAny(s, ":;=_^") {
		return 0
	}
	if eyes := strings.IndexByte(":;=", s[0]) >= 0; eyes && strings.Trim(s[1:], "-()") == "" && !strings.HasSuffix(s, "-") {
		return len(s)
	}
	if alone && (s == ":D" || s == "^_^" || proseEmoticon(s)) {
		return len(s)
	}
	return 0
}

// proseEmoticon reports whether prose knows s, which would otherwise be split,
// as one token. Short ASCII text is safe to give it.
func proseEmoticon(s string) bool {
	if utf8.RuneCountInString(s) != len(s) || strings.IndexByte(":=([", s[0]) < 0 || strings.ContainsRune(s, '\'') {
		return false
	}
	// prose takes brackets off the ends of anything but an emoticon.
	if !strings.ContainsAny(s[:1], "([") && !strings.ContainsAny(s[len(s)-1:], ")]") && len(strings.Trim(s, ":=-")) != 1 {
		return false
	}
	parsed, err := prose.NewDocument(s, prose.WithSegmentation(false), prose.WithTagging(false), prose.WithExtraction(false))
	return err == nil && len(parsed.Tokens()) == 1 && parsed.Tokens()[0].Text == s
}

// prefixLen counts the bytes at the start of s whose characters satisfy match.
func prefixLen(s string, match func(rune) bool) int {
	for i, r := range s {
		if !match(r) {
			return i
		}
	}
	return len(s)
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func isNotSpace(r rune) bool { return !unicode.IsSpace(r) }

func isWordStart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isWordPart takes in combining accents, and invisible characters such as the soft hyphen.
func isWordPart(r rune) bool {
	return isWordStart(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.M, unicode.Cf)
}

func isTitleCase(s string) bool {
	r, size := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r) && unicode.IsLower(firstRune(s[size:]))
}

func isInitial(s string) bool {
	r, size := utf8.DecodeRuneInString(s)
	return size == len(s) && unicode.IsLetter(r)
}
