package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"factmill/document"
)

// Mark is the part of an example that is written as [words](label). Its span counts the bytes of the plain sentence.
type Mark struct {
	document.Span
	Label string
}

var markup = regexp.MustCompile(`\[([^\[\]]*)\] ?\( *(\pL[\pL\pN_ -]*?) *\)`)

// readMarks returns the plain sentence, and the marks whose label is wanted. Other brackets stay text.
func readMarks(marked string, wanted func(label string) bool) (text string, marks []Mark, err error) {
	if utf8.RuneCountInString(marked) > maxExampleRunes {
		return "", nil, fmt.Errorf("the example is longer than %d characters: give one sentence", maxExampleRunes)
	}
	done := 0
	for _, at := range markup.FindAllStringSubmatchIndex(marked, -1) {
		words, label := marked[at[2]:at[3]], marked[at[4]:at[5]]
		if !wanted(label) {
			continue
		}
		if strings.TrimSpace(words) == "" {
			return "", nil, fmt.Errorf("the example's (%s) marks no words", strings.ToLower(label))
		}
		text += marked[done:at[0]]
		marks = append(marks, Mark{document.Span{Start: len(text), End: len(text) + len(words)}, label})
		text, done = text+words, at[1]
	}
	return text + marked[done:], marks, nil
}

// Marked writes a sentence as an example. A mark that overlaps an earlier one is left out.
func Marked(text string, marks ...Mark) string {
	unbracket := strings.NewReplacer("[", "(", "]", ")").Replace
	var marked strings.Builder
	done := 0
	for _, m := range slices.SortedStableFunc(slices.Values(marks), func(a, b Mark) int { return a.Start - b.Start }) {
		if m.Start >= done {
			fmt.Fprintf(&marked, "%s[%s](%s)", text[done:m.Start], unbracket(text[m.Start:m.End]), m.Label)
			done = m.End
		}
	}
	return oneLine(marked.String() + text[done:])
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
