package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"factmill/document"
)

// Example is a sentence in which a pair is marked as [words](head) and [words](tail).
type Example string

// Examples may be written as a list, or as one sentence.
type Examples []Example

const sampleExample = `"[Norvik Bank](head) sponsors [Riga United](tail)."`

var exampleMark = regexp.MustCompile(`\[([^\[\]]*)\] ?\( *(\pL+) *\)`)

// UnmarshalText refuses a faulty example while its line is still known.
func (e *Example) UnmarshalText(text []byte) error {
	*e = Example(strings.Join(strings.Fields(string(text)), " "))
	_, _, _, err := e.Parse()
	return err
}

// UnmarshalText keeps a single sentence from being split at its commas.
func (e *Examples) UnmarshalText(text []byte) error {
	*e = make(Examples, 1)
	return (*e)[0].UnmarshalText(text)
}

// Parse returns the plain sentence, and the bytes of it that are marked. Other brackets stay text.
func (e Example) Parse() (text string, head, tail document.Span, err error) {
	marked := string(e)
	if utf8.RuneCountInString(marked) > maxExampleRunes {
		return "", head, tail, fmt.Errorf("the example is longer than %d characters: give one sentence", maxExampleRunes)
	}
	spans := map[string]*document.Span{"head": &head, "tail": &tail}
	done, hint := 0, "write it like "+sampleExample
	for _, at := range exampleMark.FindAllStringSubmatchIndex(marked, -1) {
		words, role := marked[at[2]:at[3]], strings.ToLower(marked[at[4]:at[5]])
		span, known := spans[role]
		switch {
		case !known:
			hint = fmt.Sprintf("(%s) is neither (head) nor (tail)", role)
			continue
		case span.End > 0:
			return "", head, tail, fmt.Errorf("the example has more than one (%s): write an example for each pair", role)
		case strings.TrimSpace(words) == "":
			return "", head, tail, fmt.Errorf("the example's (%s) marks no words", role)
		}
		text += marked[done:at[0]]
		*span = document.Span{Start: len(text), End: len(text) + len(words)}
		text, done = text+words, at[1]
	}
	switch {
	case head.End == 0:
		err = errors.New("the example has no [words](head): " + hint)
	case tail.End == 0:
		err = errors.New("the example has no [words](tail): " + hint)
	}
	return text + marked[done:], head, tail, err
}

// MarkExample is the reverse of Parse, for spans that do not overlap.
func MarkExample(text string, head, tail document.Span) Example {
	first, second, roles := head, tail, []string{"head", "tail"}
	if tail.Start < head.Start {
		first, second, roles = tail, head, []string{"tail", "head"}
	}
	unbracket := strings.NewReplacer("[", "(", "]", ")").Replace
	marked := fmt.Sprintf("%s[%s](%s)%s[%s](%s)%s", text[:first.Start], unbracket(text[first.Start:first.End]), roles[0],
		text[first.End:second.Start], unbracket(text[second.Start:second.End]), roles[1], text[second.End:])
	return Example(strings.Join(strings.Fields(marked), " "))
}
