package recipe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/stages/segment"
)

var escapes = map[string]string{
	"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
	"``": `"`, "''": `"`, "&amp;": "&", "&lt;": "<", "&gt;": ">",
}

var clitics = wordSet("s t re ve ll m d")

// retokenize gives an example the words that serving would see, since each corpus
// splits text its own way. A label grows to the whole of any word that it touches.
func retokenize(e *labelled.Example) {
	var text strings.Builder
	spans := make([]document.Span, len(e.Words))
	for i, word := range e.Words {
		if i > 0 && !joined(e.Words, i) {
			text.WriteByte(' ')
		}
		spans[i].Start = text.Len()
		text.WriteString(cmp.Or(escapes[word], word))
		spans[i].End = text.Len()
	}
	tokens := segment.Words(text.String())
	move := func(w document.Words) document.Words {
		if w.First < 0 || isEmpty(w) || w.End > len(spans) {
			return document.Words{}
		}
		return touching(tokens, document.Span{Start: spans[w.First].Start, End: spans[w.End-1].End})
	}
	e.Words = (&document.Sentence{Tokens: tokens}).Words()
	for i := range e.Entities {
		e.Entities[i].Words = move(e.Entities[i].Words)
	}
	for i := range e.Events {
		e.Events[i].Trigger = move(e.Events[i].Trigger)
	}
	e.Events = slices.DeleteFunc(e.Events, func(event labelled.Event) bool { return isEmpty(event.Trigger) })
	keepEntities(e, func(i int) bool { return !isEmpty(e.Entities[i].Words) })
}

// touching returns the tokens that share a byte with a span.
func touching(tokens []document.Token, span document.Span) document.Words {
	first, _ := slices.BinarySearchFunc(tokens, span.Start+1, func(t document.Token, at int) int { return t.End - at })
	end, _ := slices.BinarySearchFunc(tokens, span.End, func(t document.Token, at int) int { return t.Start - at })
	return document.Words{First: first, End: max(first, end)}
}

func isEmpty(w document.Words) bool { return w.First >= w.End }

// joined guesses whether word i followed the one before with no space. It need
// only be right where our tokenizer would keep the two together.
func joined(words []string, i int) bool {
	word := words[i]
	if word == "." || strings.HasPrefix(word, "n'") || strings.HasPrefix(word, "n’") {
		return isWord(words[i-1])
	}
	if bare := strings.TrimLeft(word, "'’"); bare != word && clitics.has(bare) {
		return true
	}
	if before := words[i-1]; before == "@" || before == "#" || before == "-" && word == "-" {
		return true
	}
	return links(words, i) || links(words, i-1)
}

// links reports whether word i is a mark that joins its two neighbours.
func links(words []string, i int) bool {
	left, right := wordAt(words, i-1), wordAt(words, i+1)
	if !isWord(left) || !isWord(right) {
		return false
	}
	numbers := isNumber(left) && isNumber(right)
	switch words[i] {
	case "'", "’":
		return clitics.has(right) || left == "O" || left == "D"
	case "-":
		return true
	case "&":
		return len(left) <= 2 && len(right) <= 2
	case ".":
		return numbers && len(left) <= 3 || len(left) == 1 && len(right) == 1 && wordAt(words, i+2) == "."
	case ",":
		return numbers && len(left) <= 3 && len(right) == 3
	case ":":
		return numbers && len(right) == 2
	}
	return false
}

var (
	sentenceEnds = wordSet(". ? !")
	closers      = wordSet("” ’ ) ]")
)

// sentenceStarts finds sentences in retokenized words, where an abbreviation holds its own period.
func sentenceStarts(words []string) []int {
	var starts []int
	ended, quoted := false, false
	for i, word := range words {
		closes := closers.has(word) || word == `"` && quoted
		if ended && !closes && !sentenceEnds.has(word) {
			ended = false
			if !unicode.IsLower(firstRune(word)) && word != "," {
				starts = append(starts, i)
			}
		}
		ended = ended || sentenceEnds.has(word)
		quoted = quoted != (word == `"`)
	}
	return starts
}

// set holds words in lower case.
type set map[string]bool

func wordSet(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

func (s set) has(word string) bool { return s[strings.ToLower(word)] }

// wordAt is empty outside the sentence.
func wordAt(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

func firstRune(word string) rune {
	r, _ := utf8.DecodeRuneInString(word)
	return r
}

func isWord(word string) bool    { return unicode.IsLetter(firstRune(word)) || isNumber(word) }
func isNumber(word string) bool  { return unicode.IsDigit(firstRune(word)) }
func isCapital(word string) bool { return unicode.IsUpper(firstRune(word)) }
func hasCapital(word string) bool {
	return strings.ContainsFunc(word, unicode.IsUpper)
}
