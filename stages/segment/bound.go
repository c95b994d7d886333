package segment

import (
	"iter"
	"strings"

	"factmill/document"
)

// maxSentenceTokens bounds one call of the model. What runs on for longer is a table, a list or text without stops.
const maxSentenceTokens = 500

// bounded cuts the sentences that are too long into parts, and leaves a note.
func bounded(d *document.Document, sentences iter.Seq[[]document.Token]) iter.Seq[[]document.Token] {
	return func(yield func([]document.Token) bool) {
		for tokens := range sentences {
			for len(tokens) > maxSentenceTokens {
				d.Note("a sentence of more than %d tokens was analysed in parts", maxSentenceTokens)
				end := partEnd(d.Text, tokens)
				if !yield(tokens[:end]) {
					return
				}
				tokens = tokens[end:]
			}
			if !yield(tokens) {
				return
			}
		}
	}
}

// partEnd looks for the last line break or separator in the second half of what fits, so that no name is cut in two.
func partEnd(text string, tokens []document.Token) int {
	for end := maxSentenceTokens; end > maxSentenceTokens/2; end-- {
		if last := tokens[end-1]; strings.ContainsAny(text[last.End:tokens[end].Start], "\n\t") || strings.Contains(",;|", last.Text) {
			return end
		}
	}
	return maxSentenceTokens
}
