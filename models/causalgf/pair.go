package causalgf

import (
	"fmt"
	"strings"

	"factmill/document"
)

// Marked is a sentence with an ordered pair of its spans. It is all that the
// encoder is given, and has no place for a label.
type Marked struct {
	Words      []string
	Head, Tail document.Words
}

// Gap counts the words between the spans. It is negative if they overlap.
func (m Marked) Gap() int { return max(m.Head.First-m.Tail.End, m.Tail.First-m.Head.End) }

// Check reports a span that lies outside the sentence.
func (m Marked) Check() error {
	for _, span := range []document.Words{m.Head, m.Tail} {
		if span.First < 0 || span.First >= span.End || span.End > len(m.Words) {
			return fmt.Errorf("words %d to %d lie outside a sentence of %d", span.First, span.End-1, len(m.Words))
		}
	}
	return nil
}

// Pair is a labelled pair.
type Pair struct {
	Marked
	// Sentence is the same for pairs that must not serve as each other's example.
	Sentence string
	// Types lists the relations from head to tail. Without any, the pair has none in either direction.
	Types []string
	// Lacks, if set on a pair without Types, is the only type that it is known not to have.
	Lacks string
}

// LabelText joins a type's name, as words, and its description, which may be empty.
func LabelText(name, description string) string {
	var words strings.Builder
	for i, r := range name {
		if r == '_' || r == '-' {
			r = ' '
		} else if i > 0 && 'A' <= r && r <= 'Z' && 'a' <= name[i-1] && name[i-1] <= 'z' {
			words.WriteByte(' ')
		}
		words.WriteRune(r)
	}
	return strings.TrimSuffix(words.String()+": "+description, ": ")
}
