package files

import (
	"fmt"
	"io"
	"os"

	"factmill/config"
	"factmill/document"
	"factmill/ingest/record"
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
		if path == Stdin {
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

// Entries yields the records of all the files.
func (s Source) Entries(yield func(Entry, error) bool) {
	for _, path := range s.Paths {
		entries := Open(path)
		if path == Stdin {
			entries = Read("stdin", s.Stdin)
		}
		for entry, err := range entries {
			if !yield(entry, err) {
				return
			}
		}
	}
}

// Documents yields each record's document, or an error that names its place.
func (s Source) Documents(yield func(*document.Document, error) bool) {
	for entry, err := range s.Entries {
		var doc *document.Document
		if err == nil {
			doc, err = s.Decode(entry)
		}
		if !yield(doc, err) {
			return
		}
	}
}

// Decode makes a document of one of the Entries.
func (s Source) Decode(entry Entry) (*document.Document, error) {
	doc, err := record.NewDecoder(s.Topic).Decode(entry.Record)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Position(), err)
	}
	doc.Origin = entry.Position()
	return doc, nil
}

// Each decodes the records in turn. It fails on the first faulty one.
func (s Source) Each(use func(*document.Document)) error {
	for doc, err := range s.Documents {
		if err != nil {
			return err
		}
		use(doc)
	}
	return nil
}
