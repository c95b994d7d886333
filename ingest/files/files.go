// Package files reads files and standard input as streams of records: JSON
// Lines, JSON arrays, API pages, CSV, RSS and Atom, text and HTML, compressed or not.
package files

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"factmill/config"
	"factmill/ingest/record"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Entry is a record and its place in a file. The record has only a Value.
type Entry struct {
	record.Record
	File string
	// Line is where the record starts, from 1; zero when it is the whole file.
	Line int
}

// Position is "file:line", for messages.
func (e Entry) Position() string {
	if e.Line == 0 {
		return e.File
	}
	return fmt.Sprintf("%s:%d", e.File, e.Line)
}

// Open is Read on the file at path, or on standard input for Stdin.
func Open(path string) iter.Seq2[Entry, error] {
	if path == Stdin {
		return Read("stdin", os.Stdin)
	}
	return func(yield func(Entry, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(Entry{File: path}, err)
			return
		}
		defer file.Close()
		Read(path, file)(yield)
	}
}

// Read yields the records in r, in order and as they arrive. The content tells
// the format, with the extension of name as a hint.
//
// An error starts with its position. The sequence goes on after an error in one
// row or line, and ends after one that makes the rest unreadable. Broken JSON
// is yielded as it is, for the decoder to refuse.
func Read(name string, r io.Reader) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		empty := true
		emit := func(line int, value []byte, err error) bool {
			empty = false
			entry := Entry{Record: record.Record{Value: value}, File: name, Line: line}
			if err == nil && len(value) > config.MaxRecordBytes {
				err = record.ErrTooLarge
			}
			if err != nil {
				entry.Value, err = nil, fmt.Errorf("%s: %w", entry.Position(), err)
			}
			return yield(entry, err)
		}
		if err := read(name, r, emit); err != nil {
			emit(0, nil, err)
		} else if empty {
			slog.Warn("the input holds no documents", "file", name)
		}
	}
}

// An emitter hands on a record or an error, and reports whether more are wanted.
// A reader returns nil once they are not.
type emitter func(line int, value []byte, err error) bool

// headBytes is how much of a file tells its format.
const headBytes = 64 << 10

func read(name string, r io.Reader, emit emitter) error {
	unpacked, err := decompress(r)
	if err != nil {
		return err
	}
	defer unpacked.Close()
	in := bufio.NewReaderSize(transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop)), headBytes)
	head, err := peekHead(in)
	if err != nil {
		return err
	}
	extension := filepath.Ext(compressedName.ReplaceAllString(strings.ToLower(name), ""))
	text := strings.TrimSpace(string(head))
	// A feed is known by its start, however many stray bytes follow.
	if record.StartsFeed(text) {
		return readFeed(in, head, emit)
	}
	if err := cmp.Or(record.RefuseUnread(text), record.RefuseBinary(head)); err != nil {
		return err
	}
	switch {
	case text == "" && len(head) < headBytes:
		return nil
	case record.StartsJSON(text) || strings.HasPrefix(extension, ".json") || extension == ".ndjson":
		return readJSON(in, emit)
	}
	if layout, found := findTable(head, extension == ".csv" || extension == ".tsv"); found {
		return readTable(in, layout, emit)
	}
	return readWhole(in, emit)
}

// peekHead waits for no more than it takes to recognise JSON, which may be a live stream.
func peekHead(in *bufio.Reader) ([]byte, error) {
	for size := 1; ; size = in.Buffered() + 1 {
		_, err := in.Peek(size)
		head, _ := in.Peek(in.Buffered())
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			return nil, err
		}
		if ended || len(head) == headBytes || record.StartsJSON(string(bytes.TrimSpace(head))) {
			return head, nil
		}
	}
}

// readWhole makes one record of a text or HTML file.
func readWhole(in io.Reader, emit emitter) error {
	text, err := io.ReadAll(io.LimitReader(in, config.MaxRecordBytes+1))
	if err != nil {
		return err
	}
	if len(text) > config.MaxRecordBytes {
		return fmt.Errorf("a text or HTML file is one document, and this one is over the limit of %d MiB: split it, or use JSON Lines",
			config.MaxRecordBytes>>20)
	}
	if text, err = toUTF8(text); err != nil {
		return err
	}
	emit(0, text, nil)
	return nil
}
