// Package byexample holds what the two stages share whose types users define by
// examples: relate for relations, and spot for events.
package byexample

import (
	"errors"
	"slices"

	"factmill/document"
	"factmill/stages"
	"factmill/stages/segment"
)

// NounType is the entity type of a common noun in a hit.
const NounType = "OTHER"

// Sentence splits an example's text into words as serving does.
func Sentence(text string) *document.Sentence {
	return &document.Sentence{Span: document.Span{End: len(text)}, Tokens: segment.Words(text)}
}

// Annotate runs the extractor on any number of examples, in batches of like length.
func Annotate(extractor stages.Model, sentences []*document.Sentence) error {
	sentences = slices.SortedStableFunc(slices.Values(sentences), func(a, b *document.Sentence) int { return len(a.Tokens) - len(b.Tokens) })
	for chunk := range slices.Chunk(sentences, 32) {
		if err := extractor.Annotate(chunk); err != nil {
			return err
		}
	}
	return nil
}

// Renew returns a type for each definition: the old one if that is unchanged, or else a new one. It reports every fault.
func Renew[D, T any](old []T, definitions []D, unchanged func(T, D) bool, build func(index int, definition D) (T, error)) ([]T, error) {
	types, faults := make([]T, len(definitions)), make([]error, len(definitions))
	for i, definition := range definitions {
		if at := slices.IndexFunc(old, func(t T) bool { return unchanged(t, definition) }); at >= 0 {
			types[i] = old[at]
		} else {
			types[i], faults[i] = build(i, definition)
		}
	}
	return types, errors.Join(faults...)
}

// Top returns the last word of a span that hangs from a word outside it.
func Top(tokens []document.Token, words document.Words) int {
	for i := words.End - 1; i > words.First; i-- {
		if head := tokens[i].Head; tokens[i].POS != "PUNCT" && (head < words.First || head >= words.End) {
			return i
		}
	}
	return words.First
}

// MentionAt returns the index of a mention. It adds one for a common noun, which the extractor does not mark.
func MentionAt(sentence *document.Sentence, words document.Words, confidence float64) int {
	if i := slices.IndexFunc(sentence.Mentions, func(m document.Mention) bool { return m.Overlaps(words) }); i >= 0 {
		return i
	}
	sentence.Mentions = append(sentence.Mentions, document.Mention{Words: words, Type: NounType, Kind: document.Nominal, Confidence: confidence})
	return len(sentence.Mentions) - 1
}
