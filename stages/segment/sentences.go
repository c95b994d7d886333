package segment

import (
	"iter"
	"strings"
	"unicode"

	"factmill/document"
)

// sentences splits a paragraph's tokens at the ends of its sentences.
func sentences(text string, tokens []document.Token) iter.Seq[[]document.Token] {
	return func(yield func([]document.Token) bool) {
		start := 0
		for i := 0; i < len(tokens); i++ {
			if !mayEnd(tokens[i].Text) {
				continue
			}
			end := i + 1
			for end < len(tokens) && trails(tokens[end-1], tokens[end], text) {
				end++
			}
			if end < len(tokens) && endsSentence(tokens[start:end], i-start, tokens[end:]) {
				if !yield(tokens[start:end]) {
					return
				}
				start = end
			}
			i = end - 1
		}
		yield(tokens[start:])
	}
}

func mayEnd(token string) bool {
	return strings.ContainsRune(".!?…。！？।", lastRune(token)) || isEmoticon(token)
}

func isEmoticon(token string) bool {
	return strings.ContainsAny(token[:1], ":;=") && emoticonLen(token, true) > 0
}

// trails reports whether a token after final punctuation still belongs to the sentence.
func trails(previous, token document.Token, text string) bool {
	first := firstRune(token.Text)
	if strings.ContainsRune(")]}”»", first) || isEmoticon(token.Text) || strings.Trim(token.Text, ".!?…") == "" {
		return true
	}
	closes := previous.End == token.Start && !isWordStart(firstRune(text[token.End:]))
	return closes && strings.Trim(token.Text, `"'’*_`) == ""
}

// endsSentence judges the possible end at sentence[mark], which only closing
// punctuation follows in sentence.
func endsSentence(sentence []document.Token, mark int, following []document.Token) bool {
	stop, last := sentence[mark].Text, sentence[len(sentence)-1]
	next := nextWord(following)
	capital := unicode.IsUpper(firstRune(next))
	closed := strings.ContainsAny(last.Text, `"'’”)]»`) && !isEmoticon(last.Text)
	switch {
	case strings.ContainsRune(",;:", firstRune(following[0].Text)):
		return false
	case isWordStart(firstRune(stop)):
		return capital && (last.Text == "." || abbreviationEnds(stop, next, closed, following))
	case mark == 0 || stop == "." && isListNumber(sentence[mark-1].Text) && (mark == 1 || strings.Contains(":*", sentence[mark-2].Text)):
		return false
	case last.End == following[0].Start:
		return (isTitleCase(next) || next == "I") && !strings.HasPrefix(stop, "..")
	case stop == "!" && exclaimedNames.has(sentence[mark-1].Text):
		return capital && startsSentence(next)
	case isEllipsis(sentence[mark:]):
		return capital && startsSentence(next)
	case isEmoticon(stop):
		return capital
	case closed:
		return !unicode.IsLower(firstRune(next)) || stop == "." && openers.has(next) && last.Text != ")"
	case stop == "." && unicode.IsLower(firstRune(next)):
		// In text that uses capitals, this is an abbreviation that we do not know.
		before := sentence[mark-1].Text
		return openers.has(next) || len(before) > 4 || !isTitleCase(before)
	}
	return true
}

var exclaimedNames = setOf("Yahoo Jeopardy Wham Panic")

func abbreviationEnds(abbreviation, next string, closed bool, following []document.Token) bool {
	word := strings.TrimSuffix(abbreviation, ".")
	switch {
	case word == "v" || titles.hasFolded(word) || capitalTitles.hasFolded(word) || following[0].Text == "(":
		return false
	case closed && following[0].Text != next:
		return true
	case isInitial(word):
		return openers.hasFolded(next)
	case word == strings.ToUpper(word):
		// "in the U.S. Farmers say", but "the U.S. Fish and Wildlife Service"
		subject := strings.HasSuffix(next, "s") && len(following) > 1 && unicode.IsLower(firstRune(following[1].Text))
		return openers.hasFolded(next) || subject && startsSentence(next)
	}
	return startsSentence(next)
}

func isEllipsis(stops []document.Token) bool {
	first := stops[0].Text
	return first == "…" || strings.HasPrefix(first, "..") && strings.HasSuffix(first, ".") ||
		len(stops) > 2 && first == "." && stops[1].Text == "."
}

func isListNumber(token string) bool {
	return len(token) <= 2 && (prefixLen(token, unicode.IsDigit) == len(token) || isInitial(token))
}

// nextWord looks past opening quotes and brackets.
func nextWord(tokens []document.Token) string {
	for _, token := range tokens[:min(len(tokens), 3)] {
		if isWordStart(firstRune(token.Text)) {
			return token.Text
		}
	}
	return ""
}
