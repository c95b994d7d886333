// Package corpus reads labelled sentences for training and scoring.
package corpus

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"factmill/models/labelled"
)

// Read loads a file in the format that its extension names: .conllu for
// CoNLL-U, .json or .jsonl for OneIE's JSON Lines, .txt for inline markup.
// Any of them may be followed by .gz.
func Read(path string) ([]labelled.Example, error) {
	var read func(io.Reader, string) ([]labelled.Example, error)
	switch extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")); extension {
	case ".conllu":
		read = ReadCoNLLU
	case ".json", ".jsonl", ".jsonlines", ".ndjson":
		read = ReadOneIE
	case ".txt":
		read = ReadMarkup
	default:
		return nil, fmt.Errorf("%s: no labelled format has the extension %q (use .conllu, .jsonl or .txt, with or without .gz)", path, extension)
	}
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	examples, err := read(file, path)
	if err == nil && len(examples) == 0 {
		return nil, fmt.Errorf("%s: the file holds no sentences", path)
	}
	return examples, err
}

// Open opens a file for reading, and decompresses it if its name ends in .gz.
func Open(path string) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if !strings.EqualFold(filepath.Ext(path), ".gz") {
		return file, nil
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{unzipped, file}, nil
}

const (
	// maxLine leaves room for a long document on one line of JSON.
	maxLine = 64 << 20
	// maxFaults is how many faults of a file are reported in one go.
	maxFaults = 20
)

// source reads a file by line and gathers its faults, so that one run shows several.
type source struct {
	reader io.Reader
	name   string
	line   int
	faults []error
}

// lines yields each line without its ending, until there are too many faults.
func (s *source) lines() iter.Seq[string] {
	return func(yield func(string) bool) {
		scanner := bufio.NewScanner(s.reader)
		scanner.Buffer(nil, maxLine)
		for len(s.faults) < maxFaults && scanner.Scan() {
			s.line++
			text := strings.TrimPrefix(scanner.Text(), "\ufeff")
			if !utf8.ValidString(text) {
				s.fault(errors.New("the text is not UTF-8; save the file as UTF-8"))
				return
			}
			if !yield(text) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			s.faultAt(s.line+1, err)
		}
	}
}

func (s *source) fault(err error) { s.faultAt(s.line, err) }

func (s *source) faultAt(line int, err error) {
	s.faults = append(s.faults, fmt.Errorf("%s:%d: %w", s.name, line, err))
}

func (s *source) result(examples []labelled.Example) ([]labelled.Example, error) {
	if len(s.faults) > 0 {
		return nil, errors.Join(s.faults...)
	}
	return examples, nil
}
