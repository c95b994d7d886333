package adapt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"factmill/adapt/buffer"
	"factmill/adapt/versions"
	"factmill/config"
	"factmill/document"
	"factmill/models/joint"
	"factmill/models/tensor"
	"factmill/stages"
	"factmill/stages/extract"
	"factmill/training/sentences"
	"factmill/training/train"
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

func testOnline(t *testing.T, cfg config.Config) (*Online, *follower) {
	base := must(joint.Load(cfg.Model.Dir, "", must(tensor.ChooseDevice("cpu", "auto"))))
	t.Cleanup(base.Close)
	o := must(newOnline(cfg, t.TempDir(), base, func(model *joint.Model) stages.Model { return extract.Of(model) }))
	return o, o.followers["forum"]
}

func newBuffers(cfg config.Config) map[string]*buffer.Buffer {
	limits := buffer.StreamLimits(cfg.Adapt.Buffer)
	return map[string]*buffer.Buffer{"news": buffer.New(limits), "forum": buffer.New(limits)}
}

// offerBundled puts some of the bundled sentences in a buffer, each as a post.
func offerBundled(b *buffer.Buffer, first, end int) {
	bundled, _, err := sentences.Read()
	check(err)
	for i := first; i < end; i++ {
		b.Offer(&document.Document{ID: fmt.Sprint(i), Body: strings.Join(bundled[i].Words, " ")})
	}
}

func unpaced() *pacer {
	return &pacer{duty: 1, lagging: func() bool { return false }, worked: func(float64) {}}
}

func TestACorruptVersionIsRefusedAndTheLastGoodOneServes(t *testing.T) {
	o, f := testOnline(t, config.Default())
	publish := func() string {
		model := must(o.base.Copy(false))
		defer model.Close()
		model.Manifest.AdaptedFrom = o.base.Manifest.SHA256
		return must(f.store.Publish(func(dir, _ string) error { return model.Save(dir) }))
	}
	good := publish()
	f.catchUp()
	inFlight := o.For("forum")
	publish()
	check(os.Truncate(filepath.Join(must(f.store.List())[0].Dir, "model.safetensors"), 1<<20))
	f.catchUp()
	f.catchUp()
	if o.For("forum").Version() != good || o.For("news") != nil || testutil.ToFloat64(o.metrics.unusable) != 1 {
		t.Errorf("%s serves, after %g refusals", f.name(), testutil.ToFloat64(o.metrics.unusable))
	}

	check(f.store.Pin(versions.Base))
	f.catchUp()
	runtime.GC()
	sentence := &document.Sentence{Tokens: []document.Token{{Text: "Ana"}, {Text: "Silva"}, {Text: "died"}}}
	if check(inFlight.Annotate([]*document.Sentence{sentence})); o.For("forum") != nil || len(sentence.Events) != 1 {
		t.Errorf("%s serves, and a document in flight got %v from the version before", f.name(), sentence.Events)
	}
}

// silent is the usual collapse of an extractor: it answers "outside" to every word.
func silent(round Round, _ context.Context) (*joint.Model, error) {
	model := must(round.Base.Copy(false))
	return model, tensor.Infer(model.Device, func() {
		for _, param := range model.Params.All {
			if strings.HasSuffix(param.Name, "_crf.emit.bias") {
				bias := param.Value.Floats()
				bias[0] += 50
				param.Value.MoveToward(tensor.FromFloats(bias, len(bias)), 1)
			}
		}
	})
}

func TestACollapseOrACrashIsCountedAndNothingIsPublished(t *testing.T) {
	cfg := config.Default()
	cfg.Adapt.SourceLabels = "../training/sentences/news-01.txt"
	o, f := testOnline(t, cfg)
	buffers := newBuffers(cfg)
	offerBundled(buffers["forum"], 0, 60)
	for reason, learn := range map[string]candidateMaker{
		SourceScore: silent,
		Finite:      func(Round, context.Context) (*joint.Model, error) { return nil, train.ErrDiverged },
		failed:      func(Round, context.Context) (*joint.Model, error) { panic("a bug") },
	} {
		o.learn = learn
		o.round(t.Context(), f, buffers, unpaced())
		f.catchUp()
		round := f.store.LastRound()
		if testutil.ToFloat64(o.metrics.round("forum", reason)) != 1 || len(must(f.store.List())) != 0 || o.For("forum") != nil || round.Promoted != "" || round.Reason == "" {
			t.Errorf("%s: the round ended as %+v, and %s serves", reason, round, f.name())
		}
	}
}

func TestARoundNeedsEnoughNewTextTimeAndNoPin(t *testing.T) {
	cfg := config.Default()
	cfg.Adapt.Buffer.Least, cfg.Adapt.Interval = 100, time.Hour
	o, store := &Online{settings: cfg.Adapt}, versions.Open(t.TempDir(), "forum", joint.Model{}.Manifest)
	synctest.Test(t, func(t *testing.T) {
		b := newBuffers(cfg)["forum"]
		for _, step := range []struct {
			name string
			act  func()
			due  bool
		}{
			{"too little text", func() { offerBundled(b, 0, 50) }, false},
			{"enough", func() { offerBundled(b, 50, 200) }, true},
			{"just trained", func() { check(store.Record(versions.Round{Started: time.Now()})) }, false},
			{"little that is new", func() { time.Sleep(2 * time.Hour); offerBundled(b, 200, 205) }, false},
			{"more that is new", func() { offerBundled(b, 205, 260) }, true},
			{"pinned", func() { check(store.Pin(versions.Base)) }, false},
			{"unpinned", func() { check(store.Unpin()) }, true},
			{"too soon", func() { check(store.Record(versions.Round{Started: time.Now().Add(-time.Minute)})) }, false},
		} {
			if step.act(); o.isDue(store, b, time.Time{}) != step.due {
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
