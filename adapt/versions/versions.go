// Package versions keeps a domain's adapted models on disk, where one replica
// publishes them and all follow. It needs no libtorch.
//
//	DOMAIN/versions/NAME/            a model folder, which appears whole or not at all
//	DOMAIN/versions/NAME/withdrawn   marks a version that was rolled back
//	DOMAIN/pin                       names the version that must serve
//	DOMAIN/round.json                the outcome of the last round
package versions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"factmill/models/weights"
)

const (
	timeLayout    = "20060102T150405Z"
	withdrawnFile = "withdrawn"
	// Base stands for the model that is not adapted.
	Base = "base"
)

// Store is the versions of one domain.
type Store struct {
	Domain string
	dir    string
	// base is the hash of the model that versions must be adapted from.
	base string
}

// Open names a domain's store in the folder of the adaptation state. It touches no file.
func Open(dir, domain string, base weights.Manifest) Store {
	return Store{domain, filepath.Join(dir, domain), base.SHA256}
}

// Version is a published model.
type Version struct {
	Name, Dir string
	Created   time.Time
	Withdrawn bool
	// Fault says why the version cannot serve, as far as its manifest shows.
	Fault error
}

// ErrOtherBase is the Fault of a version that an earlier base model led to.
var ErrOtherBase = errors.New("adapted from another base model")

func (s Store) folder() string { return filepath.Join(s.dir, "versions") }

// List returns the versions, newest first.
func (s Store) List() ([]Version, error) {
	entries, err := os.ReadDir(s.folder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var list []Version
	for _, entry := range slices.Backward(entries) {
		v := Version{Name: entry.Name(), Dir: filepath.Join(s.folder(), entry.Name())}
		if v.Created, err = time.Parse(timeLayout, strings.TrimPrefix(v.Name, s.Domain+"-")); err != nil {
			continue
		}
		_, absent := os.Stat(filepath.Join(v.Dir, withdrawnFile))
		manifest, fault := weights.ReadManifest(v.Dir)
		if fault == nil && manifest.AdaptedFrom != s.base {
			fault = ErrOtherBase
		}
		v.Withdrawn, v.Fault = absent == nil, fault
		list = append(list, v)
	}
	return list, nil
}

// Choices returns the versions that may serve, the first choice first. The base model comes after them all.
func (s Store) Choices() ([]Version, error) {
	list, err := s.List()
	pin, unread := s.Pinned()
	if err = errors.Join(err, unread); err != nil {
		return nil, err
	}
	// If a pinned version fails, an older one stands in: the operator has ruled out the newer ones.
	return slices.DeleteFunc(list, func(v Version) bool {
		return errors.Is(v.Fault, ErrOtherBase) || v.Name != pin && (v.Withdrawn || pin == Base || pin != "" && v.Name > pin)
	}), nil
}

// Publish has write fill a folder for a new name, and then makes it the newest version.
func (s Store) Publish(write func(dir, name string) error) (name string, err error) {
	list, err := s.List()
	if err != nil {
		return "", err
	}
	created := time.Now().UTC()
	if len(list) > 0 && created.Sub(list[0].Created) < time.Second {
		created = list[0].Created.Add(time.Second) // another replica's clock may run ahead
	}
	if err := os.MkdirAll(s.folder(), 0o700); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(s.folder(), draftPrefix)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	name = s.Domain + "-" + created.Format(timeLayout)
	if err := write(draft, name); err != nil {
		return "", err
	}
	if err := os.Rename(draft, filepath.Join(s.folder(), name)); err != nil {
		return "", err
	}
	return name, nil
}

const draftPrefix = ".draft-"

// Prune deletes all but the newest keep versions and the first two choices, and what a crash left of drafts.
func (s Store) Prune(keep int) error {
	list, err := s.List()
	choices, unread := s.Choices()
	if err = errors.Join(err, unread); err != nil {
		return err
	}
	for _, v := range list[min(keep, len(list)):] {
		if !slices.ContainsFunc(choices[:min(2, len(choices))], func(c Version) bool { return c.Name == v.Name }) {
			err = errors.Join(err, os.Rename(v.Dir, filepath.Join(s.folder(), draftPrefix+v.Name)))
		}
	}
	entries, _ := os.ReadDir(s.folder())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.folder(), entry.Name())))
		}
	}
	return err
}

// Pinned returns the pinned version, Base, or nothing.
func (s Store) Pinned() (string, error) {
	name, err := os.ReadFile(filepath.Join(s.dir, "pin"))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(name)), err
}

// Pin makes a sound version, or Base, serve until Unpin.
func (s Store) Pin(name string) error {
	list, err := s.List()
	if err != nil {
		return err
	}
	if name != Base {
		at := slices.IndexFunc(list, func(v Version) bool { return v.Name == name })
		if at < 0 {
			return fmt.Errorf("domain %s has no version %q: `factmill models` lists them", s.Domain, name)
		}
		if err := list[at].Verify(); err != nil {
			return fmt.Errorf("version %s cannot serve: %w", name, err)
		}
	}
	return s.write("pin", []byte(name+"\n"))
}

// Unpin lets the newest version serve again.
func (s Store) Unpin() error {
	if err := os.Remove(filepath.Join(s.dir, "pin")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Verify reads the weights, and returns why the version cannot serve.
func (v Version) Verify() error {
	if v.Fault != nil {
		return v.Fault
	}
	_, _, err := weights.Read(v.Dir)
	return err
}

// Serving returns the first choice that is sound. That is a Version named Base if none is.
func (s Store) Serving() (Version, error) {
	choices, err := s.Choices()
	if at := slices.IndexFunc(choices, func(v Version) bool { return v.Verify() == nil }); at >= 0 {
		return choices[at], err
	}
	return Version{Name: Base}, err
}

// RollBack withdraws the serving version, so that the one before it serves. A pin moves along.
func (s Store) RollBack() (from, to string, err error) {
	serving, err := s.Serving()
	if err != nil {
		return "", "", err
	} else if serving.Name == Base {
		return "", "", fmt.Errorf("the base model serves domain %s, so there is nothing to roll back", s.Domain)
	}
	if err := os.WriteFile(filepath.Join(serving.Dir, withdrawnFile), nil, 0o600); err != nil {
		return "", "", err
	}
	pin, err := s.Pinned()
	choices, unread := s.Choices()
	to = Base
	if at := slices.IndexFunc(choices, func(v Version) bool { return v.Name < serving.Name && v.Verify() == nil }); at >= 0 {
		to = choices[at].Name
	}
	if err = errors.Join(err, unread); err == nil && pin != "" {
		err = s.Pin(to)
	}
	return serving.Name, to, err
}

func (s Store) write(name string, data []byte) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(s.dir, name), data, 0o644, renameio.WithTempDir(s.dir))
}
