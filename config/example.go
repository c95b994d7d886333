package config

import (
	"errors"
	"fmt"
	"strings"

	"factmill/document"
)

// Example is a sentence in which a pair is marked as [words](head) and [words](tail).
type Example string

// Examples may be written as a list, or as one sentence.
type Examples []Example

const sampleExample = `"[Norvik Bank](head) sponsors [Riga United](tail)."`

// UnmarshalText refuses a faulty example while its line is still known.
func (e *Example) UnmarshalText(text []byte) error {
	*e = Example(oneLine(string(text)))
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
	spans := map[string]*document.Span{"head": &head, "tail": &tail}
	hint := "write it like " + sampleExample
	text, marks, err := readMarks(string(e), func(label string) bool {
		known := spans[strings.ToLower(label)] != nil
		if !known {
			hint = fmt.Sprintf("(%s) is neither (head) nor (tail)", strings.ToLower(label))
		}
		return known
	})
	if err != nil {
		return "", head, tail, err
	}
	for _, mark := range marks {
		end := strings.ToLower(mark.Label)
		if spans[end].End > 0 {
			return "", head, tail, fmt.Errorf("the example has more than one (%s): write an example for each pair", end)
		}
		*spans[end] = mark.Span
	}
	switch {
	case head.End == 0:
		err = errors.New("the example has no [words](head): " + hint)
	case tail.End == 0:
		err = errors.New("the example has no [words](tail): " + hint)
	}
	return text, head, tail, err
}

// MarkExample is the reverse of Parse, for spans that do not overlap.
func MarkExample(text string, head, tail document.Span) Example {
	return Example(Marked(text, Mark{head, "head"}, Mark{tail, "tail"}))
}
