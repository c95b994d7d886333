package recipe

import (
	"slices"
	"strings"

	"factmill/document"
)

var (
	prepositions = wordSet(`of in on at to for from by with into onto near against between among across through throughout over
		under about around within inside outside toward towards including like such as via during after before since than`)
	// phraseEnds start what follows a noun phrase's head.
	phraseEnds = wordSet("who whom whose which that where and or but , ( ; : -- — – is are was were has have had")
	// nameLinks may stand between a name's capitalised words.
	nameLinks = wordSet("of for the - al bin de")
)

// headOf narrows a noun phrase in cased text to its head word, or to the whole
// name that heads it. A list gives its first member. The result may be empty.
func headOf(words []string, phrase document.Words) document.Words {
	for !isEmpty(phrase) && (prepositions.has(words[phrase.First]) || !isWord(words[phrase.First]) && words[phrase.First] != "$") {
		phrase.First++
	}
	if isEmpty(phrase) {
		return phrase
	}
	end := phrase.First + 1
	for end < phrase.End && !endsPhrase(words[phrase.First:phrase.End], end-phrase.First) {
		end++
	}
	for end > phrase.First+1 && (!isWord(words[end-1]) || words[end-1] == "'s") {
		end--
	}
	head := document.Words{First: end - 1, End: end}
	if !hasCapital(words[head.First]) && !isNumber(words[head.First]) {
		return head
	}
	for i := head.First - 1; i >= phrase.First && (isCapital(words[i]) || nameLinks.has(words[i])); i-- {
		if isCapital(words[i]) && !articles.has(words[i]) || words[i] == "al" {
			head.First = i
		}
	}
	return withoutTitle(words, head)
}

func endsPhrase(phrase []string, i int) bool {
	word, before, after := phrase[i], phrase[i-1], wordAt(phrase, i+1)
	switch {
	case before == "-" || after == "-":
		return false
	case nameLinks.has(word) && isCapital(before) && (isCapital(after) || after == "the" && isCapital(wordAt(phrase, i+2))):
		return false // "Bank of England"
	case word == "of" && (quantities.has(before) || isNumber(before)):
		return false // "hundreds of soldiers"
	case prepositions.has(word) || phraseEnds.has(word):
		return true
	}
	participle := strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") && strings.HasSuffix(before, "s")
	return participle && !isCapital(word) && !articles.has(before) && (after == "" || prepositions.has(after) || articles.has(after))
}

var quantities = wordSet("dozens hundreds thousands millions tons number some many most all")

// withoutTitle leaves the name that follows a title, or else the title's own head.
func withoutTitle(words []string, w document.Words) document.Words {
	for i, word := range slices.Backward(words[w.First:w.End]) {
		if !titles.has(word) {
			continue
		}
		if next := w.First + i + 1; next < w.End && isCapital(words[next]) {
			return document.Words{First: next, End: w.End}
		}
		return document.Words{First: w.First + i, End: w.First + i + 1}
	}
	return w
}
