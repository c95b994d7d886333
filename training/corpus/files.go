package corpus

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
)

// Matching lists a folder's files that fit a pattern, in name order. It fails if there are none.
func Matching(folder, pattern string) ([]string, error) {
	paths, err := filepath.Glob(filepath.Join(folder, pattern))
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s: %w", filepath.Join(folder, pattern), fs.ErrNotExist)
	}
	return paths, err
}

// ReadJSON gathers the items of every matching file, a JSON array or JSON Lines.
func ReadJSON[T any](folder, pattern string, array bool) ([]T, error) {
	paths, err := Matching(folder, pattern)
	var items []T
	for _, path := range paths {
		err = errors.Join(err, WithFile(path, func(file io.Reader) error {
			decoder := json.NewDecoder(file)
			if array {
				if _, err := decoder.Token(); err != nil {
					return err
				}
			}
			for decoder.More() {
				var item T
				if err := decoder.Decode(&item); err != nil {
					return err
				}
				items = append(items, item)
			}
			return nil
		}))
	}
	return items, err
}

// The layouts of a JSON file, for ReadJSON.
const (
	JSONArray = true
	JSONLines = false
)

// EachInArchive visits the files of a tar archive in their stored order.
func EachInArchive(path string, visit func(name, text string) error) error {
	return WithFile(path, func(file io.Reader) error {
		archive := tar.NewReader(file)
		for {
			header, err := archive.Next()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			if header.Typeflag != tar.TypeReg {
				continue
			}
			text, err := io.ReadAll(archive)
			if err == nil {
				err = visit(filepath.Base(header.Name), string(text))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", header.Name, err)
			}
		}
	})
}

// WithFile opens a file as Open does, and puts its path in any error of read.
func WithFile(path string, read func(io.Reader) error) error {
	file, err := Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := read(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
