package document

import (
	"unicode/utf8"
)

// Span is a range of bytes in a document's text, end exclusive.
type Span struct{ Start, End int }

// Words is a range of tokens in a sentence, end exclusive.
type Words struct{ First, End int }

// Overlaps reports whether two ranges share a token.
func (w Words) Overlaps(other Words) bool { return w.First < other.End && other.First < w.End }

// CodePoints converts byte offsets to the code point offsets that users see.
type CodePoints struct {
	text string
	// before[i] counts the code points that start before byte i*codePointStride.
	before []int
}

const codePointStride = 64

// NewCodePoints indexes valid UTF-8 text, so that each look-up takes constant time.
func NewCodePoints(text string) CodePoints {
	before := make([]int, len(text)/codePointStride+1)
	for i := 1; i < len(before); i++ {
		before[i] = before[i-1] + runeStarts(text[(i-1)*codePointStride:i*codePointStride])
	}
	return CodePoints{text, before}
}

// Of returns a span's start and end in code points.
func (c CodePoints) Of(s Span) (start, end int) { return c.at(s.Start), c.at(s.End) }

func (c CodePoints) at(offset int) int {
	block := offset / codePointStride
	return c.before[block] + runeStarts(c.text[block*codePointStride:offset])
}

func runeStarts(text string) int {
	count := 0
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}
