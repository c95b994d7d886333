package versions

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"factmill/models/weights"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func storeWith(t *testing.T, count int) (s Store, names []string) {
	s = Open(t.TempDir(), "forum", weights.Manifest{SHA256: "b"})
	for range count {
		name, err := s.Publish(func(dir, name string) error {
			return weights.Write(dir, weights.Manifest{Version: name, AdaptedFrom: "b"}, nil)
		})
		check(t, err)
		names = append(names, name)
	}
	return s, names
}

func expectServing(t *testing.T, s Store, want string) {
	t.Helper()
	if got, err := s.Serving(); err != nil || got.Name != want {
		t.Fatalf("%s serves (%v), want %s", got.Name, err, want)
	}
}

func TestPinsAndRollbacks(t *testing.T) {
	s, v := storeWith(t, 4)
	rollBack := func() error { _, _, err := s.RollBack(); return err }
	expectServing(t, s, v[3])
	for _, step := range []struct {
		act  func() error
		want string
	}{
		{rollBack, v[2]},
		{func() error { return s.Pin(v[3]) }, v[3]},
		{func() error { return s.Pin(v[1]) }, v[1]},
		{rollBack, v[0]},
		{rollBack, Base},
		{s.Unpin, v[2]},
		{func() error { return s.Pin(Base) }, Base},
	} {
		check(t, step.act())
		expectServing(t, s, step.want)
	}
	if rollBack() == nil || s.Pin("../other") == nil {
		t.Error("rolling back the base, or pinning what is not there, was accepted")
	}
}

func TestOnlySoundVersionsOfThisBaseServe(t *testing.T) {
	s, v := storeWith(t, 3)
	check(t, os.WriteFile(filepath.Join(s.folder(), v[2], "model.safetensors"), []byte("cut"), 0o600))
	check(t, os.WriteFile(filepath.Join(s.folder(), v[1], "manifest.json"), []byte("{"), 0o600))
	if _, err := s.Publish(func(string, string) error { return errors.New("the disk is full") }); err == nil || s.Pin(v[2]) == nil {
		t.Error("a failed write, or the pin of a damaged version, was accepted")
	}
	expectServing(t, s, v[0])
	s.base = "upgraded"
	expectServing(t, s, Base)
}

func TestPruningSparesWhatServesAndItsStandIn(t *testing.T) {
	s, v := storeWith(t, 7)
	check(t, s.Pin(v[2]))
	check(t, os.Mkdir(filepath.Join(s.folder(), draftPrefix+"crashed"), 0o700))
	check(t, s.Prune(2))
	entries, err := os.ReadDir(s.folder())
	check(t, err)
	if !slices.EqualFunc(entries, []string{v[1], v[2], v[5], v[6]}, func(e os.DirEntry, name string) bool { return e.Name() == name }) {
		t.Errorf("left %v of %v", entries, v)
	}
}

func TestAVersionThatCannotBePutInPlaceHasNoName(t *testing.T) {
	s, _ := storeWith(t, 0)
	if name, err := s.Publish(func(dir, _ string) error { return os.Remove(dir) }); name != "" || err == nil {
		t.Errorf("got %q and %v", name, err)
	}
}
