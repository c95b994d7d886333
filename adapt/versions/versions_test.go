//go:build servers

package versions

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"factmill/deploy/local/servertest"
	"factmill/models/weights"
	"factmill/sinks/elastic"
	"factmill/sinks/elastic/elastictest"
)

var check = servertest.Must

// rig is a replica's store, on a real server.
type rig struct {
	Store
	t       *testing.T
	cluster *elastictest.Cluster
}

func newRig(t *testing.T) rig {
	t.Parallel()
	return rig{t: t, cluster: elastictest.New(t)}.otherReplica()
}

// otherReplica has a disk of its own.
func (r rig) otherReplica() rig {
	indices, err := elastic.Open(elastic.Options{Search: r.cluster.Search})
	check(r.t, err)
	r.Store = Open(indices.Models(), r.t.TempDir(), "forum", weights.Manifest{SHA256: "b"})
	return r
}

// writeModel makes weights that take two parts, and differ for each name.
func writeModel(dir, name string) error {
	const floats = 150_000
	data := bytes.Repeat([]byte(name), floats)[:4*floats]
	return weights.Write(dir, weights.Manifest{Version: name, AdaptedFrom: "b"}, map[string]weights.Array{"w": {DType: "F32", Shape: []int{floats}, Data: data}})
}

func (r rig) state() State {
	state, err := r.Read(r.t.Context())
	check(r.t, err)
	return state
}

func (r rig) version(name string) Version { return r.state().Versions[r.state().find(name)] }

func (r rig) publish(count int) (names []string) {
	for range count {
		name, err := r.Publish(r.t.Context(), r.state(), Evidence{}, writeModel)
		check(r.t, err)
		names = append(names, name)
	}
	return names
}

func (r rig) expectServing(want string) {
	r.t.Helper()
	if got, err := r.otherReplica().Serving(r.t.Context()); err != nil || got != want {
		r.t.Fatalf("%s serves (%v), want %s", got, err, want)
	}
}

func (r rig) rollBack() error {
	_, _, err := r.RollBack(r.t.Context())
	return err
}

func (r rig) cached() (names []string) {
	entries, _ := os.ReadDir(r.cache())
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (r rig) expectParts(want int) {
	r.t.Helper()
	r.cluster.Do(http.MethodPost, "~-models/_refresh", nil)
	if got := r.cluster.Do(http.MethodGet, "~-models/_count?q=_exists_:part", nil)["count"]; got != float64(want) {
		r.t.Errorf("the index has %v parts, want %d", got, want)
	}
}

func TestPinsAndRollbacksReachOtherDisks(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	r.expectServing(Base)
	v := r.publish(4)
	r.expectServing(v[3])
	for _, step := range []struct {
		act  func() error
		want string
	}{
		{r.rollBack, v[2]},
		{func() error { return r.Pin(ctx, v[3]) }, v[3]},
		{func() error { return r.Pin(ctx, v[1]) }, v[1]},
		{r.rollBack, v[0]},
		{r.rollBack, Base},
		{func() error { return r.Unpin(ctx) }, v[2]},
		{func() error { return r.Pin(ctx, Base) }, Base},
	} {
		check(t, step.act())
		r.expectServing(step.want)
	}
	if r.rollBack() == nil || r.Pin(ctx, "../other") == nil {
		t.Error("rolling back the base, or pinning what is not there, was accepted")
	}
}

func TestRollbacksAtOneTimeAllCount(t *testing.T) {
	r := newRig(t)
	v := r.publish(4)
	var operators sync.WaitGroup
	for range 3 {
		other := r.otherReplica()
		operators.Go(func() {
			if err := other.rollBack(); err != nil {
				t.Error(err)
			}
		})
	}
	operators.Wait()
	r.expectServing(v[0])
}

func TestARoundDoesNotUndoWhatAnOperatorDidMeanwhile(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	v := r.publish(2)
	reset := func() error { return r.Reset(ctx) }
	for _, act := range []func() error{r.rollBack, func() error { return r.Pin(ctx, v[0]) }, reset, reset} {
		from := r.state()
		check(t, act())
		if name, err := r.Publish(ctx, from, Evidence{}, writeModel); name != "" || !errors.Is(err, ErrOvertaken) {
			t.Errorf("got %q and %v", name, err)
		}
	}
	r.expectServing(Base)
	r.expectParts(0)
}

func TestOnlySoundVersionsOfThisBaseServe(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	v := r.publish(3)
	part := func(name string) string {
		return fmt.Sprintf("~-models/_doc/forum:%s:1", r.version(name).Weights.SHA256)
	}
	r.cluster.Do(http.MethodDelete, part(v[2]), nil)
	r.cluster.Do(http.MethodPut, part(v[1]), r.cluster.Do(http.MethodGet, part(v[0]), nil)["_source"])
	_, unwritten := r.Publish(ctx, r.state(), Evidence{}, func(string, string) error { return errors.New("the disk is full") })
	if _, _, err := r.Load(ctx, r.version(v[1])); !errors.Is(err, elastic.ErrDamagedFile) || unwritten == nil || r.Pin(ctx, v[2]) == nil {
		t.Errorf("a wrong part (%v), a failed write or the pin of a damaged version was accepted", err)
	}
	r.expectServing(v[0])
	r.Base = "upgraded"
	if serving, err := r.Serving(ctx); serving != Base || err != nil {
		t.Errorf("another base is served by %s (%v)", serving, err)
	}

	for _, state := range []map[string]any{{"format": 99}, {"format": stateFormat, "versions": []any{map[string]any{"name": "../../elsewhere"}}}} {
		r.cluster.Do(http.MethodPut, "~-models/_doc/state:forum", map[string]any{"state": state})
		if _, err := r.Read(ctx); err == nil || r.Unpin(ctx) == nil {
			t.Errorf("the state %v was read, or overwritten", state)
		}
	}
}

func TestTheDiskIsOnlyACache(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	v := r.version(r.publish(1)[0])
	load := func() {
		t.Helper()
		if manifest, _, err := r.Load(ctx, v); err != nil || manifest.Version != v.Name {
			t.Fatalf("loaded %q with %v", manifest.Version, err)
		}
	}
	load()
	check(t, os.Truncate(filepath.Join(r.cache(), v.Name, weights.TensorFile), 100))
	load()
	_, _, err := weights.Read(filepath.Join(r.cache(), v.Name))
	check(t, err)
	r.dir = filepath.Join(os.DevNull, "unwritable")
	load()
}

func TestPruningSparesWhatServesAndItsStandInAndResetNothing(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	v := r.publish(7)
	for _, version := range r.state().Versions {
		_, _, err := r.Load(ctx, version)
		check(t, err)
	}
	check(t, r.Pin(ctx, v[2]))
	crashed := filepath.Join(r.cache(), draftPrefix+"crashed")
	check(t, errors.Join(os.Mkdir(crashed, 0o700), os.Chtimes(crashed, time.Time{}, time.Now().Add(-2*abandonedAfter))))
	r.cluster.Do(http.MethodPut, "~-models/_doc/broken", map[string]any{"domain": "forum", "file": "x", "part": "broken", "indexed_at": "2020-01-01T00:00:00Z"})
	_, err := r.shared.PutFile(ctx, "forum", []byte("an upload that is under way"))
	check(t, errors.Join(err, r.Record(ctx, Round{}, 2), r.PruneCache(r.state())))
	if left := r.cached(); !slices.Equal(left, []string{v[1], v[2], v[5], v[6]}) {
		t.Errorf("left %v of %v", left, v)
	}
	r.expectParts(4*3 + 1)
	r.expectServing(v[2])

	check(t, errors.Join(r.Reset(ctx), r.PruneCache(r.state())))
	if r.expectParts(1); len(r.cached()) > 0 || r.state().Pin != "" {
		t.Errorf("a reset left %v and %+v", r.cached(), r.state())
	}
}

func TestFormat1IsCarriedOverOnceWithItsPinAndRollbacks(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	var v []string
	for day := range 4 {
		v = append(v, fmt.Sprintf("forum-2026030%dT090000Z", day+1))
		check(t, writeModel(filepath.Join(r.cache(), v[day]), v[day]))
	}
	check(t, errors.Join(
		os.WriteFile(filepath.Join(r.dir, "pin"), []byte(v[0]+"\n"), 0o600),
		os.WriteFile(filepath.Join(r.cache(), v[2], "withdrawn"), nil, 0o600),
		os.Truncate(filepath.Join(r.cache(), v[3], weights.TensorFile), 100)))
	carry := func() {
		old, err := r.Format1()
		check(t, errors.Join(err, r.Carry(ctx, old)))
	}
	carry()
	r.expectServing(v[0])
	check(t, r.Unpin(ctx))
	carry()
	r.expectServing(v[1])

	check(t, errors.Join(r.Reset(ctx), r.PruneCache(r.state())))
	carry()
	if r.expectServing(Base); len(r.cached()) != len(v) {
		t.Errorf("a folder that no service has taken up was cut to %v", r.cached())
	}
	r.Retire()
	if old, err := r.Format1(); old.Format != 0 || err != nil || r.PruneCache(r.state()) != nil || len(r.cached()) > 0 {
		t.Errorf("the folder still holds %+v (%v) and %v", old, err, r.cached())
	}
}

func TestChangedSentencesAreStoredWithoutWordsAndShownAsText(t *testing.T) {
	r, words := newRig(t), []string{"Zanzibar\x1b[2J", "\u202efell"}
	changes := []Change{{Sentence: SentenceHash(words), Words: words, Lost: []Span{{0, 1, "PER"}}, Found: []Span{{0, 1, "GPE"}, {1, 9, "Die"}}}}
	_, err := r.Publish(t.Context(), State{}, Evidence{Changes: changes}, writeModel)
	check(t, err)
	if row := fmt.Sprint(r.cluster.Do(http.MethodGet, "~-models/_doc/state:forum", nil)); strings.Contains(row, "Zanzibar") || !strings.Contains(row, "GPE") {
		t.Errorf("the row is %s", row)
	}
	if got, want := DescribeChanges(changes), "  Zanzibar\ufffd[2J \ufffdfell\n    - PER “Zanzibar\ufffd[2J”   + GPE “Zanzibar\ufffd[2J”\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
