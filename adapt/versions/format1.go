package versions

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"factmill/document"
	"factmill/sinks/elastic"
)

// In format 1 the folder was the state itself:
//
//	DOMAIN/versions/NAME/            a model folder
//	DOMAIN/versions/NAME/withdrawn   marks a version that was rolled back
//	DOMAIN/pin                       names the version that must serve
//	DOMAIN/round.json                the outcome of the last round
//
// DOMAIN/format marks a folder whose versions are only copies.

func (s Store) isMarked() bool {
	_, err := os.Stat(filepath.Join(s.dir, "format"))
	return err == nil
}

func (s Store) markFormat() error {
	if err := os.MkdirAll(s.cache(), 0o700); err != nil || s.isMarked() {
		return err
	}
	return renameio.WriteFile(filepath.Join(s.dir, "format"), fmt.Appendln(nil, stateFormat), 0o644, renameio.WithTempDir(s.dir))
}

// Format1 returns the state in a folder of format 1, without the versions that are damaged. Its Format is 0 if there is none.
func (s Store) Format1() (state State, err error) {
	if s.isMarked() {
		return state, nil
	}
	if info, err := os.Stat(s.dir); err != nil || !info.IsDir() {
		return state, nil //nolint:nilerr // A folder that this user cannot reach held nothing that served.
	}
	entries, unlisted := os.ReadDir(s.cache())
	pin, unread := os.ReadFile(filepath.Join(s.dir, "pin"))
	for _, err := range []error{unlisted, unread} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return state, err
		}
	}
	state.Pin = strings.TrimSpace(string(pin))
	if round, err := os.ReadFile(filepath.Join(s.dir, "round.json")); err == nil && json.Unmarshal(round, &state.Round) != nil {
		state.Round = Round{} // That only brings the next round forward.
	}
	for _, entry := range entries {
		if _, isVersion := created(s.Domain, entry.Name()); !isVersion {
			continue
		}
		v, err := s.format1Version(entry.Name())
		if errors.Is(err, elastic.ErrDamagedFile) || errors.Is(err, fs.ErrNotExist) {
			slog.Warn("leaving a damaged model version behind", "version", entry.Name(), "cause", err)
		} else if err != nil {
			return State{}, err
		} else {
			state.add(v)
		}
	}
	if len(state.Versions) > 0 || state.Pin != "" || state.Round != (Round{}) {
		state.Format = 1
	}
	return state, nil
}

func (s Store) format1Version(name string) (Version, error) {
	files, err := readFolder(filepath.Join(s.cache(), name))
	if err != nil {
		return Version{}, err
	}
	manifest, _, err := files.open()
	_, absent := os.Stat(filepath.Join(s.cache(), name, "withdrawn"))
	return Version{Name: name, Base: manifest.AdaptedFrom, Withdrawn: absent == nil, Manifest: elastic.FileOf(files.manifest), Weights: elastic.FileOf(files.weights)}, err
}

// Carry adds what Format1 returned to the shared state, once, however many replicas have the same folder.
func (s Store) Carry(ctx context.Context, old State) error {
	if old.Format == 0 {
		return nil
	}
	id := document.Hash(fmt.Sprint(old.Versions), old.Pin, old.Round.Started.UTC().String())[:16]
	if state, err := s.Read(ctx); err != nil || slices.Contains(state.Carried, id) {
		return err
	}
	if err := s.shared.Ensure(ctx); err != nil {
		return err
	}
	for _, v := range old.Versions {
		files, err := readFolder(filepath.Join(s.cache(), v.Name))
		if err == nil {
			err = s.upload(ctx, &v, files)
		}
		if err != nil {
			return fmt.Errorf("carrying version %s over from %s: %w", v.Name, s.dir, err)
		}
	}
	return s.update(ctx, func(state *State) error {
		if slices.Contains(state.Carried, id) {
			return nil
		}
		for _, v := range old.Versions {
			state.add(v)
		}
		if state.Carried = append(state.Carried, id); state.Pin == "" {
			state.Pin = old.Pin
		}
		if old.Round.Started.After(state.Round.Started) {
			state.Round = old.Round
		}
		return nil
	})
}

// Retire makes a folder that was carried over a mere cache. If it cannot be written, Carry finds at each start that it is done.
func (s Store) Retire() {
	if s.markFormat() == nil {
		_, _ = os.Remove(filepath.Join(s.dir, "pin")), os.Remove(filepath.Join(s.dir, "round.json"))
	}
}
