package versions

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"factmill/models/weights"
	"factmill/sinks/elastic"
)

// abandonedAfter is the age at which a draft, or an upload that no state names, is taken for the remains of a crash.
const abandonedAfter = time.Hour

// Store is the versions of one domain.
type Store struct {
	Domain string
	// Base is the hash of the model that versions must be adapted from.
	Base   string
	shared *elastic.Models
	dir    string
}

// Open names a domain's store. dir is the folder of the adaptation state. It touches no file and no server.
func Open(shared *elastic.Models, dir, domain string, base weights.Manifest) Store {
	return Store{domain, base.SHA256, shared, filepath.Join(dir, domain)}
}

// Read returns the present state.
func (s Store) Read(ctx context.Context) (State, error) {
	stored, err := s.shared.State(ctx, s.Domain)
	if err != nil {
		return State{}, err
	}
	return s.decode(stored)
}

func (s Store) decode(stored json.RawMessage) (state State, err error) {
	if stored == nil {
		return state, nil
	}
	if err = json.Unmarshal(stored, &state); state.Format > stateFormat {
		return State{}, fmt.Errorf("the versions of domain %s have format %d, and this factmill reads format %d: upgrade factmill", s.Domain, state.Format, stateFormat)
	}
	misnamed := func(v Version) bool { _, fit := created(s.Domain, v.Name); return !fit }
	if err != nil || state.Format != stateFormat || slices.ContainsFunc(state.Versions, misnamed) {
		return State{}, fmt.Errorf("the versions of domain %s are listed in a row that factmill did not write: delete it from the index of models", s.Domain)
	}
	return state, nil
}

// update changes the state in one step. change may be called more than once.
func (s Store) update(ctx context.Context, change func(*State) error) error {
	return s.shared.UpdateState(ctx, s.Domain, func(stored json.RawMessage) (any, error) {
		state, err := s.decode(stored)
		if state.Format = stateFormat; err == nil {
			err = change(&state)
		}
		return state, err
	})
}

// remove is update for a change that drops versions. It then deletes their files.
func (s Store) remove(ctx context.Context, change func(*State)) error {
	var before, after State
	err := s.update(ctx, func(state *State) error {
		before = State{Versions: slices.Clone(state.Versions)}
		change(state)
		after = *state
		return nil
	})
	if err != nil {
		return err
	}
	return s.dropFiles(ctx, before, after)
}

// dropFiles deletes the files that only before has, and those of broken uploads.
func (s Store) dropFiles(ctx context.Context, before, after State) error {
	return s.shared.DropFiles(ctx, s.Domain, func(hash string, written time.Time) bool {
		return !after.hasFile(hash) && (before.hasFile(hash) || time.Since(written) > abandonedAfter)
	})
}

// ErrOvertaken refuses a version whose round began with another choice than the present one.
var ErrOvertaken = errors.New("a pin, a rollback, a reset or another version came between")

// Publish has write fill a folder for a new name, and makes that the newest version. from is the state when its round began.
func (s Store) Publish(ctx context.Context, from State, evidence Evidence, write func(dir, name string) error) (name string, err error) {
	at := time.Now().UTC()
	if len(from.Versions) > 0 {
		if newest, _ := created(s.Domain, from.Versions[0].Name); at.Sub(newest) < time.Second {
			at = newest.Add(time.Second) // another replica's clock may run ahead
		}
	}
	v := Version{Name: s.Domain + "-" + at.Format(timeLayout), Base: s.Base, Evidence: evidence}
	draft, err := s.draft()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := write(draft, v.Name); err != nil {
		return "", err
	}
	files, err := readFolder(draft)
	if err != nil {
		return "", err
	}
	if err := s.upload(ctx, &v, files); err != nil {
		return "", err
	}
	var now State
	err = s.update(ctx, func(state *State) error {
		// The new version builds on the one that served, so it would bring back what a rollback withdrew.
		if now = *state; now.Pin != "" || now.Resets != from.Resets || now.firstChoice(s.Base) != from.firstChoice(s.Base) || now.find(v.Name) >= 0 {
			return ErrOvertaken
		}
		state.add(v)
		return nil
	})
	if errors.Is(err, ErrOvertaken) {
		err = errors.Join(err, s.dropFiles(ctx, State{Versions: []Version{v}}, now))
	}
	if err != nil {
		return "", err
	}
	return v.Name, nil
}

func (s Store) upload(ctx context.Context, v *Version, files folder) (err error) {
	if v.Manifest, err = s.shared.PutFile(ctx, s.Domain, files.manifest); err == nil {
		v.Weights, err = s.shared.PutFile(ctx, s.Domain, files.weights)
	}
	return err
}

func (s Store) download(ctx context.Context, v Version) (files folder, err error) {
	if files.manifest, err = s.shared.File(ctx, s.Domain, v.Manifest); err == nil {
		files.weights, err = s.shared.File(ctx, s.Domain, v.Weights)
	}
	return files, err
}

// Record replaces the last round, and deletes all but the newest keep versions and those that may be needed.
func (s Store) Record(ctx context.Context, round Round, keep int) error {
	round.Base = s.Base
	return s.remove(ctx, func(state *State) {
		state.Round = round
		state.prune(s.Base, keep)
	})
}

// Reset deletes every version and the record of the last round, so that the next one starts from the base model.
func (s Store) Reset(ctx context.Context) error {
	return s.remove(ctx, func(state *State) {
		if state.Versions, state.Round, state.Resets = nil, (Round{}), state.Resets+1; state.Pin != Base {
			state.Pin = ""
		}
	})
}

// verify fetches a version, as a new replica would. It fails with ErrOtherBase or elastic.ErrDamagedFile, or if the server does.
func (s Store) verify(ctx context.Context, v Version) error {
	if v.Base != s.Base {
		return ErrOtherBase
	}
	_, err := s.download(ctx, v)
	return err
}

// firstSound returns Base if none is.
func (s Store) firstSound(ctx context.Context, choices []Version) (string, error) {
	for _, v := range choices {
		if err := s.verify(ctx, v); !errors.Is(err, elastic.ErrDamagedFile) {
			return v.Name, err
		}
	}
	return Base, nil
}

// Serving names the first choice that is sound, or Base.
func (s Store) Serving(ctx context.Context) (string, error) {
	state, err := s.Read(ctx)
	if err != nil {
		return "", err
	}
	return s.firstSound(ctx, state.Choices(s.Base))
}

// Pin makes a sound version, or Base, serve until Unpin.
func (s Store) Pin(ctx context.Context, name string) error {
	return s.update(ctx, func(state *State) error {
		if state.Pin = name; name == Base {
			return nil
		}
		at := state.find(name)
		if at < 0 {
			return fmt.Errorf("domain %s has no version %q: `factmill models` lists them", s.Domain, name)
		}
		if err := s.verify(ctx, state.Versions[at]); err != nil {
			return fmt.Errorf("version %s cannot serve: %w", name, err)
		}
		return nil
	})
}

// Unpin lets the newest version serve again.
func (s Store) Unpin(ctx context.Context) error {
	return s.update(ctx, func(state *State) error {
		state.Pin = ""
		return nil
	})
}

// RollBack withdraws the serving version, so that the one before it serves. A pin moves along.
func (s Store) RollBack(ctx context.Context) (from, to string, err error) {
	err = s.update(ctx, func(state *State) (err error) {
		choices := state.Choices(s.Base)
		if from, err = s.firstSound(ctx, choices); err != nil {
			return err
		} else if from == Base {
			return fmt.Errorf("the base model serves domain %s, so there is nothing to roll back", s.Domain)
		}
		state.Versions[state.find(from)].Withdrawn = true
		to, err = s.firstSound(ctx, slices.DeleteFunc(choices, func(v Version) bool { return v.Name >= from }))
		if state.Pin != "" {
			state.Pin = to
		}
		return err
	})
	return from, to, err
}
