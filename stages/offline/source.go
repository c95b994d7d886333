// Package offline runs files through the stages, for extract and bench.
package offline

import (
	"fmt"
	"io"
	"os"
	"time"

	"factmill/config"
	"factmill/ingest/files"
	"factmill/ingest/record"
	"factmill/stages"
)

// Source is the records of some files.
type Source struct {
	// Paths are read in turn; "-" reads Stdin.
	Paths []string
	Stdin io.Reader
	// Topic gives the field mapping. The zero Topic uses the usual field names.
	Topic config.Topic
}

// Check finds a mistyped path before the time to load a model is spent.
func (s Source) Check() error {
	for _, path := range s.Paths {
		if path == files.Stdin {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return fmt.Errorf("cannot read the input: %w", err)
		}
		if info.IsDir() {
			return fmt.Errorf("%s is a folder: name the files in it, such as %s/*", path, path)
		}
	}
	return nil
}

func (s Source) entries(yield func(files.Entry, error) bool) {
	for _, path := range s.Paths {
		entries := files.Open(path)
		if path == files.Stdin {
			entries = files.Read("stdin", s.Stdin)
		}
		for entry, err := range entries {
			if !yield(entry, err) {
				return
			}
		}
	}
}

// origin travels beside each document.
type origin struct {
	position string
	// unread marks an error of the file's reader, which has the position in it.
	unread   bool
	decoding time.Duration
}

type item = stages.Item[origin]

// item decodes an entry. A faulty one gives an item too, so that its error keeps its place in the output.
func (s Source) item(entry files.Entry, err error) item {
	started := time.Now()
	next := item{Ack: origin{position: entry.Position(), unread: err != nil}, Err: err}
	if err == nil {
		next.Document, next.Err = record.NewDecoder(s.Topic).Decode(entry.Record)
	}
	next.Ack.decoding = time.Since(started)
	return next
}
