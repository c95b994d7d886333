package adapt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"factmill/adapt/buffer"
	"factmill/adapt/versions"
	"factmill/config"
	"factmill/document"
	"factmill/models/joint"
	"factmill/models/weights"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func newBuffers(cfg config.Config) map[string]*buffer.Buffer {
	limits := buffer.StreamLimits(cfg.Adapt.Buffer)
	return map[string]*buffer.Buffer{"news": buffer.New(limits), "forum": buffer.New(limits)}
}

// offerBundled puts some of the bundled sentences in a buffer, each as a post.
func offerBundled(b *buffer.Buffer, first, end int) {
	all := bundled()
	for i := first; i < end; i++ {
		b.Offer(&document.Document{ID: fmt.Sprint(i), Body: strings.Join(all[i].Words, " ")})
	}
}

func TestARoundNeedsTimeNoPinAndNewTextOrLabels(t *testing.T) {
	cfg := config.Default()
	cfg.Adapt.Buffer.Least, cfg.Adapt.Interval = 100, time.Hour
	base := &joint.Model{Manifest: must(weights.ReadManifest(""))}
	f, path := &follower{Online: &Online{settings: cfg.Adapt, base: base, teacher: Teacher{Name: "any"}}}, filepath.Join(t.TempDir(), "labels.jsonl")
	state, edits := &versions.State{}, 0
	review := func(count int) {
		writeReview(path, base.Manifest.Schema, bundled()[:count])
		edits++
		check(os.Chtimes(path, time.Time{}, time.Unix(int64(edits), 0)))
		f.labels.path = path
	}
	trained := func() { state.Round = versions.Round{Started: time.Now(), Labels: f.labels.hash} }
	synctest.Test(t, func(t *testing.T) {
		b := newBuffers(cfg)["forum"]
		for _, step := range []struct {
			name string
			act  func()
			due  bool
		}{
			{"too little text", func() { f.state.Store(state); offerBundled(b, 0, 50) }, false},
			{"enough", func() { offerBundled(b, 50, 200) }, true},
			{"just trained", trained, false},
			{"little that is new", func() { time.Sleep(2 * time.Hour); offerBundled(b, 200, 205) }, false},
			{"more that is new", func() { offerBundled(b, 205, 260) }, true},
			{"pinned", func() { state.Pin = versions.Base }, false},
			{"unpinned", func() { state.Pin = "" }, true},
			{"nothing new", func() { trained(); time.Sleep(2 * time.Hour) }, false},
			{"a review", func() { review(20) }, true},
			{"the same review", func() { trained(); time.Sleep(2 * time.Hour); review(20) }, false},
			{"too few labels to do without a teacher", func() { f.teacher.Name = ""; review(25) }, false},
			{"enough labels", func() { review(200) }, true},
			{"a file that has broken", func() { check(os.WriteFile(path, []byte("{"), 0o600)) }, true},
		} {
			if step.act(); f.isDue(b) != step.due {
				t.Errorf("%s: due should be %v", step.name, step.due)
			}
		}
	})
}

func TestThePacerKeepsItsShareAndYieldsToLag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started, worked, lagsUntil := time.Now(), 0.0, time.Time{}
		p := pacer{duty: 0.2, lagging: func() bool { return time.Now().Before(lagsUntil) }, worked: func(s float64) { worked += s }, resumed: started}
		for range 10 {
			time.Sleep(time.Second)
			check(p.pause(t.Context()))
		}
		if worked != 10 || time.Since(started) != 50*time.Second {
			t.Errorf("%g s of work took %v", worked, time.Since(started))
		}
		lagsUntil = time.Now().Add(time.Hour)
		if check(p.pause(t.Context())); time.Now().Before(lagsUntil) {
			t.Error("work went on during lag")
		}
		lagsUntil = time.Now().Add(time.Hour)
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		if p.pause(ctx) == nil || !time.Now().Before(lagsUntil) {
			t.Error("lag held up a shutdown")
		}
	})
}
