package versions

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"factmill/models/weights"
	"factmill/sinks/elastic"
)

// A replica keeps a whole model folder for each version that it has served, in DOMAIN/versions/NAME.

const draftPrefix = ".draft-"

func (s Store) cache() string { return filepath.Join(s.dir, "versions") }

// folder is the content of a model folder.
type folder struct{ manifest, weights []byte }

func readFolder(dir string) (f folder, err error) {
	if f.manifest, err = os.ReadFile(filepath.Join(dir, weights.ManifestFile)); err == nil {
		f.weights, err = os.ReadFile(filepath.Join(dir, weights.TensorFile))
	}
	return f, err
}

func (f folder) open() (manifest weights.Manifest, file *weights.File, err error) {
	if err := json.Unmarshal(f.manifest, &manifest); err != nil || manifest.SHA256 != elastic.FileOf(f.weights).SHA256 {
		return manifest, nil, fmt.Errorf("its folder %w", elastic.ErrDamagedFile)
	}
	if manifest.Format != weights.Format {
		return manifest, nil, fmt.Errorf("it has format %d, and this factmill reads format %d: upgrade factmill", manifest.Format, weights.Format)
	}
	file, err = weights.OpenFile(bytes.NewReader(f.weights), int64(len(f.weights)))
	return manifest, file, err
}

// ErrUnreachable is behind an error of Load that is no fault of the version.
var ErrUnreachable = errors.New("cannot fetch the version")

// Load opens a version from this replica's disk if that has a true copy, and else from the search cluster.
func (s Store) Load(ctx context.Context, v Version) (weights.Manifest, *weights.File, error) {
	files, err := readFolder(filepath.Join(s.cache(), v.Name))
	if err == nil && elastic.FileOf(files.manifest) == v.Manifest && elastic.FileOf(files.weights) == v.Weights {
		return files.open()
	}
	if files, err = s.download(ctx, v); errors.Is(err, elastic.ErrDamagedFile) {
		return weights.Manifest{}, nil, err
	} else if err != nil {
		return weights.Manifest{}, nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	if err := s.keep(v.Name, files); err != nil {
		slog.Warn("cannot keep a copy of a model version, so it will be fetched at each start", "version", v.Name, "cause", err)
	}
	return files.open()
}

// keep makes a folder appear whole or not at all.
func (s Store) keep(name string, files folder) error {
	draft, err := s.draft()
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	path := filepath.Join(s.cache(), name)
	err = errors.Join(
		os.WriteFile(filepath.Join(draft, weights.ManifestFile), files.manifest, 0o644),
		os.WriteFile(filepath.Join(draft, weights.TensorFile), files.weights, 0o644),
		os.RemoveAll(path))
	if err == nil {
		err = os.Rename(draft, path)
	}
	if errors.Is(err, os.ErrExist) { // A replica that shares the folder was quicker.
		return nil
	}
	return err
}

func (s Store) draft() (string, error) {
	if old, err := s.Format1(); err != nil || old.Format != 0 {
		return "", cmp.Or(err, fmt.Errorf("%s still has state of format 1", s.dir))
	}
	if err := s.markFormat(); err != nil {
		return "", err
	}
	return os.MkdirTemp(s.cache(), draftPrefix)
}

// PruneCache deletes the copies of versions that a state no longer lists, and what a crash left of drafts.
func (s Store) PruneCache(state State) (err error) {
	if state.Format == 0 || !s.isMarked() { // The folder may hold the only copies.
		return nil
	}
	entries, _ := os.ReadDir(s.cache())
	for _, entry := range entries {
		_, isVersion := created(s.Domain, entry.Name())
		info, unknown := entry.Info()
		abandoned := strings.HasPrefix(entry.Name(), draftPrefix) && unknown == nil && time.Since(info.ModTime()) > abandonedAfter
		if abandoned || isVersion && state.find(entry.Name()) < 0 {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.cache(), entry.Name())))
		}
	}
	return err
}
