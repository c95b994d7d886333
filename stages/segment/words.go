package segment

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"factmill/document"
)

// Words splits text into tokens, with byte offsets into it. It is safe for
// concurrent use.
func Words(sentence string) []document.Token {
	tokens, _ := firstWords(sentence, len(sentence))
	return tokens
}

// firstWords stops after about limit tokens, and reports whether it reached the end of the text.
func firstWords(text string, limit int) (tokens []document.Token, whole bool) {
	t := tokenizer{text: text, limit: limit}
	for t.at < len(t.text) && len(t.spans) < limit {
		t.at += prefixLen(t.text[t.at:], unicode.IsSpace)
		t.chunk(t.at + prefixLen(t.text[t.at:], isNotSpace))
	}
	// A token is five times the size of its span, so tokens are allocated once.
	tokens = make([]document.Token, len(t.spans))
	for i, span := range t.spans {
		tokens[i] = document.Token{Span: span, Text: text[span.Start:span.End]}
	}
	return tokens, t.at == len(text)
}

type tokenizer struct {
	text  string
	at    int
	spans []document.Span
	limit int
}

// emit makes a token of the next n bytes.
func (t *tokenizer) emit(n int) {
	t.spans = append(t.spans, document.Span{Start: t.at, End: t.at + n})
	t.at += n
}

// chunk splits the text up to end, which holds no white space. A matcher either
// consumes what it reads or looks a bounded way ahead, which keeps time linear.
func (t *tokenizer) chunk(end int) {
	start := t.at
	mayHoldAddress := strings.Contains(t.text[start:end], "@")
	for t.at < end && len(t.spans) < t.limit {
		rest := t.text[t.at:end]
		n := max(urlLen(rest), blobLen(rest))
		if n == 0 && mayHoldAddress {
			n = len(email.FindString(rest[:min(len(rest), maxEmail)]))
		}
		if n == 0 {
			n = emoticonLen(rest, t.at == start)
		}
		switch {
		case n > 0:
			t.emit(n)
		case isWordStart(firstRune(rest)):
			t.word(rest)
		default:
			t.emit(symbolLen(rest, lastRune(t.text[:t.at])))
		}
	}
}

// word emits the word or number that starts rest, and its clitics.
func (t *tokenizer) word(rest string) {
	if n := numberLen(rest); n > 0 {
		t.emit(n)
		return
	}
	n := wordLen(rest)
	word, after := rest[:n], t.text[t.at+n:]
	if strings.HasPrefix(after, ".") && keepsPeriod(word, after[1:]) ||
		strings.HasPrefix(after, "$") && dollars.has(word) {
		t.emit(n + 1)
		return
	}
	for _, part := range splitClitics(word) {
		t.emit(len(part))
	}
}

const (
	maxEmail = 128
	// No word is this long, so a longer run of base64 or hex is one opaque token.
	minBlob = 100
)

var email = regexp.MustCompile(`^[A-Za-z0-9][\w.+%-]*@[A-Za-z0-9][\w-]*(?:\.[A-Za-z0-9][\w-]*)*`)

func blobLen(s string) int {
	n := prefixLen(s, func(r rune) bool {
		return r < utf8.RuneSelf && (isWordStart(r) || r == '+' || r == '/' || r == '=')
	})
	if n < minBlob {
		return 0
	}
	return n
}

// urlLen measures the URL that starts s, less the punctuation that follows it.
func urlLen(s string) int {
	for _, scheme := range [...]string{"http://", "https://", "ftp://", "mailto:", "www."} {
		if len(s) <= len(scheme) || !strings.EqualFold(s[:len(scheme)], scheme) {
			continue
		}
		url := s[:prefixLen(s, func(r rune) bool {
			return !strings.ContainsRune(`<>"[]`, r) && (r < utf8.RuneSelf || isWordPart(r))
		})]
		n := len(strings.TrimRight(url, ".,;:!?'*)"))
		if strings.HasPrefix(url[n:], ")") && strings.Count(url[:n], "(") > strings.Count(url[:n], ")") {
			n++
		}
		return n
	}
	return 0
}

// wordLen measures the word that starts s, with the marks that join its parts.
func wordLen(s string) int {
	n := 0
	for {
		part := s[n : n+prefixLen(s[n:], isWordPart)]
		n += len(part)
		mark, size := utf8.DecodeRuneInString(s[n:])
		if !isWordStart(firstRune(s[n+size:])) {
			return n
		}
		next := s[n+size:]
		if !joins(part, mark, next[:prefixLen(next, isWordPart)]) {
			return n
		}
		n += size
	}
}

// joins reports whether a mark between two runs of letters or digits leaves them one word.
func joins(left string, mark rune, right string) bool {
	short := len(left) <= 2 && len(right) <= 2
	switch mark {
	case '\'', '’', '`', '´', '_':
		return true
	case '-', '‐', '‑':
		return isBoundPrefix(left, right)
	case '&':
		return short
	case '/':
		return slashed.hasFolded(left + "/" + right)
	case '.':
		if isInitial(left) {
			return isInitial(right) || unicode.IsDigit(firstRune(right)) || suffixes.has(right)
		}
		return suffixes.hasFolded(right) && (suffixes.has(right) || len(right) > 2 && right == strings.ToUpper(right)) ||
			left == "www" || left == "Ph" && right == "D" ||
			unicode.IsDigit(lastRune(left)) && unicode.IsDigit(firstRune(right))
	}
	return false
}

// isBoundPrefix is true of "e-mail" and "mid-1980s", but not of "Lashkar-e-Taiba" or "UN-backed".
func isBoundPrefix(prefix, word string) bool {
	first := firstRune(word)
	if len(prefix) <= 2 && !strings.EqualFold(prefix, "ex") && (!unicode.IsLower(first) || len(prefix) == 2 && prefix == strings.ToUpper(prefix)) {
		return false
	}
	return boundPrefixes.hasFolded(prefix) && (unicode.IsLetter(first) || prefix == "mid")
}

var number = regexp.MustCompile(`^(?:\d{3}[-/]\d{3}-\d{4}|\d{3}-\d{4}\b|\d{4}-\d\d-\d\d|\d\d?-\d\d?-\d{2,4}|\d{5}-\d{4}|\d+(?:(?:[.:/]\d|,\d{3})\d*)*)`)

// numberLen measures the number, date, time or telephone number that starts s.
// It is zero where digits only begin a word, as in "3rd", "1990s" and "4chan".
func numberLen(s string) int {
	if s[0] < '0' || s[0] > '9' {
		return 0
	}
	n := len(number.FindString(s))
	letters := s[n : n+prefixLen(s[n:], isWordPart)]
	switch {
	case strings.HasPrefix(s[n:], "'s") || strings.HasPrefix(s[n:], "’s"):
		if s[n-1] == '0' { // a decade
			return n + strings.IndexByte(s[n:], 's') + 1
		}
		return n
	case letters == "" || units.hasFolded(letters):
		return n
	case strings.ContainsAny(s[:n], ".,:/-"):
		return n + len(letters)
	}
	return 0
}

// splitClitics splits "don't" into "do" and "n't", and "cannot" into "can" and "not".
func splitClitics(word string) []string {
	if len(word) <= len("shouldnt") {
		if n, found := fused[strings.ToLower(word)]; found && len(word) == utf8.RuneCountInString(word) {
			return []string{word[:n], word[n:]}
		}
	}
	// Two rounds suffice for "wouldn't've".
	stem, last := cutClitic(word)
	if last == "" {
		return []string{word}
	}
	if inner, first := cutClitic(stem); first != "" {
		return []string{inner, first, last}
	}
	return []string{stem, last}
}

func cutClitic(word string) (stem, clitic string) {
	at := strings.LastIndexAny(word, apostrophes)
	if at <= 0 {
		return word, ""
	}
	_, size := utf8.DecodeRuneInString(word[at:])
	switch ending := word[at+size:]; {
	case clitics.hasFolded(ending):
		return word[:at], word[at:]
	case at > 1 && strings.EqualFold(ending, "t") && strings.EqualFold(word[at-1:at], "n"):
		return word[:at-1], word[at-1:]
	}
	return word, ""
}

// keepsPeriod reports whether the period between a word and the text after it belongs to the word.
func keepsPeriod(word, after string) bool {
	if strings.HasPrefix(after, "..") {
		return false
	}
	next := firstRune(strings.TrimLeft(after, " \t\n\u00a0"))
	last := word[strings.LastIndexByte(word, '.')+1:]
	switch {
	case strings.ContainsRune(word, '.'):
		return isInitial(last)
	case isInitial(word):
		return word == "v" || unicode.IsUpper(firstRune(word)) && word != "I" || word == "c" && unicode.IsDigit(next)
	case word == "etc":
		return after != "" && after[0] != '\n' && !unicode.IsUpper(next)
	case len(word) <= len("Mass") && strings.HasPrefix(after, ","):
		return true
	case titles.hasFolded(word) || abbreviations.hasFolded(word):
		return true
	case unicode.IsUpper(firstRune(word)) && (capitalTitles.hasFolded(word) || capitalAbbreviations.hasFolded(word)):
		return true
	}
	return beforeNumbers.hasFolded(word) && unicode.IsDigit(next)
}
