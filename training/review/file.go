package review

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"factmill/models/labelled"
	"factmill/training/corpus"
)

// File is a label file in OneIE JSON Lines, which grows by a line with each sentence.
// A skipped sentence is a line with nothing marked: it teaches nothing, and is not offered again.
type File struct {
	file *os.File
	size int64
	// Labelled counts the sentences that were not skipped.
	Labelled int
	earlier  map[string]bool
}

// Open creates a label file, or goes on with one.
func Open(path string) (*File, error) {
	if !slices.Contains([]string{".jsonl", ".json", ".jsonlines", ".ndjson"}, strings.ToLower(filepath.Ext(path))) {
		return nil, fmt.Errorf("%s: the labels are written as JSON Lines, so the name must end in .jsonl", path)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	f := &File{file: file, earlier: map[string]bool{}}
	if err := f.load(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return f, nil
}

func (f *File) load() error {
	// Undo shortens the file, which would take another review's work with it.
	if err := syscall.Flock(int(f.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return fmt.Errorf("another review is writing %s: give each person a file", f.file.Name())
	}
	text, err := io.ReadAll(f.file)
	if err != nil {
		return err
	}
	examples, err := corpus.ReadOneIE(bytes.NewReader(text), f.file.Name())
	if err != nil {
		return fmt.Errorf("%s exists and is no label file; mend it, or name another:\n%w", f.file.Name(), err)
	}
	for _, example := range examples {
		if f.earlier[corpus.TextKey(example.Words)] = true; example.HasFacts() {
			f.Labelled++
		}
	}
	if f.size = int64(len(text)); f.size > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		return f.write([]byte("\n"))
	}
	return nil
}

// Close leaves no empty file behind, since readers of labels refuse one.
func (f *File) Close() (err error) {
	if f.size == 0 {
		err = os.Remove(f.file.Name())
	}
	return errors.Join(err, f.file.Close())
}

func (f *File) add(example labelled.Example) error {
	line, err := corpus.FormatOneIE(example)
	if err != nil {
		return err
	}
	if err := f.write(line); err != nil {
		return err
	}
	if example.HasFacts() {
		f.Labelled++
	}
	return nil
}

// write leaves no half line on a full disk.
func (f *File) write(line []byte) error {
	if _, err := f.file.Write(line); err != nil {
		return errors.Join(err, f.file.Truncate(f.size))
	}
	f.size += int64(len(line))
	return f.file.Sync()
}

// rewind takes back what was added since the file was as given.
func (f *File) rewind(earlier File) error {
	if earlier.size == f.size {
		return nil
	}
	*f = earlier
	return errors.Join(f.file.Truncate(f.size), f.file.Sync())
}
