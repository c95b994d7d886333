package files

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"factmill/ingest/record"
)

// maxPageBytes bounds a JSON object that lists documents, which is held in memory.
const maxPageBytes = 64 << 20

var errPageTooLarge = fmt.Errorf("the JSON value is over the limit of %d MiB for a page of documents: use JSON Lines or a plain array", maxPageBytes>>20)

// splitter cuts a stream into JSON values. Unlike json.Decoder it counts
// lines, bounds a value's size and carries on after a broken value.
type splitter struct {
	in   *bufio.Reader
	line int
	// inArray is set between the brackets of a top-level array, whose items are values too.
	inArray bool
	// byLine is set once a value has fitted one line, which marks JSON Lines.
	byLine bool
}

func readJSON(in *bufio.Reader, emit emitter) error {
	s := splitter{in: in, line: 1}
	for {
		first, err := s.skipToValue()
		if errors.Is(err, io.EOF) && s.inArray {
			return errors.New("the file ends inside its JSON array: it may have been cut short")
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line := s.line
		value, err := s.value()
		switch {
		case errors.Is(err, errPageTooLarge):
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case first != '{' && first != '"':
			err = fmt.Errorf("%.40q is no JSON object: write one object for each document", value)
		default:
			if !emitItems(line, value, emit) {
				return nil
			}
			continue
		}
		if !emit(line, nil, err) {
			return nil
		}
	}
}

func emitItems(line int, value []byte, emit emitter) bool {
	if text := ""; value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return emit(line, []byte(text), nil)
	}
	if record.HoldsNoDocument(value) {
		return true
	}
	items, isPage := record.Items(value)
	if !isPage {
		return emit(line, value, nil)
	}
	counted := 0
	for _, item := range items {
		line += bytes.Count(value[counted:item.Offset], []byte("\n"))
		counted = item.Offset
		if !emit(line, []byte(item.JSON), nil) {
			return false
		}
	}
	return true
}

// skipToValue passes over space and the punctuation of a top-level array.
func (s *splitter) skipToValue() (byte, error) {
	for {
		b, err := s.in.ReadByte()
		switch {
		case err != nil:
			return 0, err
		case b == '\n':
			s.line++
		case b == '[' && !s.inArray && !s.byLine, b == ']' && s.inArray:
			s.inArray = b == '['
		case b == bom[0] && s.follows(bom[1:]): // files that were joined with cat
			_, _ = s.in.Discard(len(bom) - 1)
		case b != ' ' && b != '\t' && b != '\r' && b != ',' && b != '\x1a' && b != '\x1e':
			return b, s.in.UnreadByte()
		}
	}
}

const bom = "\ufeff"

func (s *splitter) follows(text string) bool {
	next, _ := s.in.Peek(len(text))
	return string(next) == text
}

// value reads up to the end of a JSON value, or to where it is clearly broken.
func (s *splitter) value() ([]byte, error) {
	var value []byte
	var state nesting
	start, oversize := s.line, error(nil)
	for {
		b, err := s.in.ReadByte()
		if err != nil {
			return value, cmp.Or(oversize, err)
		}
		if s.endsBefore(b, state) {
			return value, cmp.Or(oversize, s.in.UnreadByte())
		}
		if len(value) < maxPageBytes {
			value = append(value, b)
		} else {
			oversize = errPageTooLarge
		}
		if b == '\n' {
			s.line++
			if s.follows("{") && (s.byLine || !s.inArray && state.arrays == 0) {
				return value, oversize
			}
		}
		if state.closedBy(b) {
			s.byLine = !s.inArray && s.line == start && value[0] == '{'
			return value, oversize
		}
	}
}

// endsBefore reports whether b ends a string that was left open, or a value without brackets.
func (s *splitter) endsBefore(b byte, state nesting) bool {
	if b == '\n' && state.inString {
		return true
	}
	return state.bare && (b == '\n' || s.inArray && (b == ',' || b == ']'))
}

// nesting follows the brackets and strings of one value.
type nesting struct {
	depth, arrays           int
	inString, escaped, bare bool
}

func (n *nesting) closedBy(b byte) bool {
	switch {
	case n.bare:
		return false
	case n.inString:
		n.inString, n.escaped = b != '"' || n.escaped, b == '\\' && !n.escaped
		return !n.inString && n.depth == 0
	case b == '"':
		n.inString = true
	case b == '{':
		n.depth++
	case n.depth == 0:
		n.bare = true
	case b == '}':
		n.depth--
		return n.depth == 0
	case b == '[':
		n.arrays++
	case b == ']':
		n.arrays--
	}
	return false
}
