package segment

import (
	"iter"
	"strings"
	"unicode"

	"factmill/document"
)

// Hard-wrapped text has lines between these lengths, in bytes.
const (
	narrowestWrap = 24
	widestWrap    = 135
)

// paragraphs groups tokens between blank lines, and between line breaks that
// the writer meant rather than those that only wrap the text.
func paragraphs(text string, tokens []document.Token) iter.Seq[[]document.Token] {
	return func(yield func([]document.Token) bool) {
		for len(tokens) > 0 {
			lines := blockLines(text, tokens)
			widest := 0
			for _, line := range lines {
				widest = max(widest, width(line))
			}
			count := 0
			for i, line := range lines {
				count += len(line)
				if i+1 < len(lines) && wraps(line, lines[i+1], widest) {
					continue
				}
				if !yield(tokens[:count]) {
					return
				}
				tokens, count = tokens[count:], 0
			}
		}
	}
}

// blockLines returns the lines up to the first blank one.
func blockLines(text string, tokens []document.Token) [][]document.Token {
	var lines [][]document.Token
	start := 0
	for i := 1; i < len(tokens); i++ {
		gap := text[tokens[i-1].End:tokens[i].Start]
		breaks := strings.Count(gap, "\n") + 2*strings.Count(gap, "\u2029")
		if breaks == 0 {
			continue
		}
		lines, start = append(lines, tokens[start:i]), i
		if breaks > 1 {
			return lines
		}
	}
	return append(lines, tokens[start:])
}

func width(line []document.Token) int { return line[len(line)-1].End - line[0].Start }

// wraps reports whether the text may run on from line to next, in a block whose longest line is widest.
func wraps(line, next []document.Token, widest int) bool {
	switch {
	case startsItem(next):
		return false
	case danglers.has(line[len(line)-1].Text), unicode.IsLower(firstRune(next[0].Text)) && !standsAlone(line, widest):
		return true
	case widest < narrowestWrap || widest > widestWrap:
		return false
	}
	// A wrapped line is nearly full: the next word would not have fitted.
	return (width(line)+len(next[0].Text))*10 >= widest*7
}

// standsAlone recognises the short lines of forum posts that use no capitals or periods.
func standsAlone(line []document.Token, widest int) bool {
	return unicode.IsLower(firstRune(line[0].Text)) && widest >= narrowestWrap && width(line)*2 < min(widest, widestWrap/2)
}

func startsItem(line []document.Token) bool {
	if len(line) < 2 {
		return false
	}
	first, second := line[0], line[1]
	return bullets.has(first.Text) && first.End < second.Start ||
		len(line) > 2 && isListNumber(first.Text) && (second.Text == "." || second.Text == ")")
}

var bullets = setOf("- * + • · ‣ ▪")
