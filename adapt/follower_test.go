//go:build servers

package adapt

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"factmill/adapt/buffer"
	"factmill/adapt/versions"
	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/document"
	"factmill/models/joint"
	"factmill/models/tensor"
	"factmill/sinks"
	"factmill/sinks/elastic"
	"factmill/sinks/elastic/elastictest"
	"factmill/stages"
	"factmill/stages/extract"
	"factmill/training/train"
)

func testFollower(t *testing.T, cfg config.Config, base *joint.Model) *follower {
	o := must(newOnline(cfg, t.TempDir(), base, func(model *joint.Model) stages.Model { return extract.Of(model) }))
	o.CatchUp(t.Context())
	return o.followers["forum"]
}

func TestTheLastGoodVersionServesThroughDamageAndOutages(t *testing.T) {
	cluster, cfg := elastictest.New(t), config.Default()
	proxy := servertest.NewProxy(t, elastictest.Address(), 1)
	cfg.Search = cluster.Search
	base, _ := fixture(t)
	trainer := testFollower(t, cfg, base)
	cfg.Search.Addresses = []string{proxy.URL}
	f := testFollower(t, cfg, base)
	publish := func() versions.Version {
		model := must(base.Copy(false))
		defer model.Close()
		model.Manifest.AdaptedFrom = base.Manifest.SHA256
		must(trainer.store.Publish(t.Context(), must(trainer.store.Read(t.Context())), versions.Evidence{}, func(dir, name string) error {
			model.Manifest.Version = name
			return model.Save(dir)
		}))
		return must(trainer.store.Read(t.Context())).Versions[0]
	}
	good := publish().Name
	f.catchUp(t.Context())
	inFlight := f.For("forum")
	cluster.Do(http.MethodDelete, fmt.Sprintf("~-models/_doc/forum:%s:0", publish().Manifest.SHA256), nil)
	f.catchUp(t.Context())
	f.catchUp(t.Context())
	proxy.Set(servertest.Unauthorized)
	f.catchUp(t.Context())
	if f.name() != good || f.For("news") != nil || testutil.ToFloat64(f.metrics.unusable) != 1 || proxy.Hits(servertest.Unauthorized) == 0 {
		t.Errorf("%s serves, after %g refusals", f.name(), testutil.ToFloat64(f.metrics.unusable))
	}

	proxy.Set(servertest.NoFault)
	check(trainer.store.Pin(t.Context(), versions.Base))
	f.lastFault = time.Time{}
	f.catchUp(t.Context())
	runtime.GC()
	sentence := &document.Sentence{Tokens: []document.Token{{Text: "Ana"}, {Text: "Silva"}, {Text: "died"}}}
	if check(inFlight.Annotate([]*document.Sentence{sentence})); f.For("forum") != nil || len(sentence.Events) != 1 {
		t.Errorf("%s serves, and a document in flight got %v from the version before", f.name(), sentence.Events)
	}
}

// silent is the usual collapse of an extractor: it answers "outside" to every word.
func silent(r round, _ context.Context) (*joint.Model, error) {
	model := must(r.base.Copy(false))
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
	cfg, base := pupilConfig(t)
	cfg.Search, cfg.Adapt.SourceLabels, cfg.Adapt.Method.Steps = elastictest.New(t).Search, "../training/sentences/news-01.txt", 1
	f, buffers := testFollower(t, cfg, base), newBuffers(cfg)
	offerBundled(buffers["forum"], 0, 60)
	for reason, learn := range map[string]candidateMaker{
		SourceScore: silent,
		Finite:      func(round, context.Context) (*joint.Model, error) { return nil, train.ErrDiverged },
		failed:      func(round, context.Context) (*joint.Model, error) { panic("a bug") },
	} {
		f.learn = learn
		f.round(t.Context(), buffers, &pacer{duty: 1, lagging: func() bool { return false }, worked: func(float64) {}})
		state := must(f.store.Read(t.Context()))
		if testutil.ToFloat64(f.metrics.round("forum", reason)) != 1 || len(state.Versions) != 0 || f.For("forum") != nil || state.Round.Promoted != "" || state.Round.Reason == "" {
			t.Errorf("%s: the round ended as %+v, and %s serves", reason, state.Round, f.name())
		}
	}
}

// The buffer here never hears of the changes from Kafka, as when the trainer skips records, or another replica has become the trainer.
func TestDeletionsAndEditsReachAnIdleBufferThroughTheIndex(t *testing.T) {
	sink := must(elastic.New(elastic.Options{Search: elastictest.New(t).Search}))
	check(sink.Prepare(t.Context()))
	items, offset, sent := make(chan sinks.Item), int64(0), time.Now().Add(-time.Minute).Truncate(time.Millisecond)
	go func() { _ = sink.Run(t.Context(), items) }()
	post := func(id, text string, late time.Duration) *document.Document {
		offset++
		return &document.Document{
			Topic: "forum", ID: id, Body: text, Checksum: document.Hash(text), Deleted: text == "", Received: sent.Add(late), Position: &document.Position{Offset: offset},
		}
	}
	index := func(doc *document.Document) {
		acked := make(chan error)
		items <- sinks.Item{Document: doc, Ack: func(err error) { acked <- err }}
		check(<-acked)
	}
	b, dir := buffer.New(buffer.Unlimited), t.TempDir()
	for _, id := range []string{"kept", "deleted", "edited", "hasty", "waiting", "ahead"} {
		doc := post(id, fmt.Sprintf("This is the post that they call %s.", id), 0)
		if b.Offer(doc); id != "waiting" {
			index(doc)
		}
	}
	index(post("deleted", "", time.Second))
	index(post("edited", "I take back what I said.", time.Second))
	index(post("hasty", "I took that back in the same instant.", 0))
	b.Offer(post("ahead", "The trainer has this edit before the index does.", time.Second))
	check(b.Save(buffer.Path(dir, "forum")))

	o := &Online{dir: dir, tidyEvery: 20 * time.Millisecond}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	defer func() { stop(); <-stopped }()
	go func() {
		defer close(stopped)
		o.sweepIdle(ctx, Host{Indices: sink.Indices(), Skips: func(*document.Document) bool { return false }})
	}()
	servertest.Eventually(t, func() error {
		text := string(must(os.ReadFile(buffer.Path(dir, "forum"))))
		for id, want := range map[string]bool{"kept": true, "waiting": true, "ahead": true, "deleted": false, "edited": false, "hasty": false} {
			if strings.Contains(text, fmt.Sprintf(`"id":%q`, id)) != want {
				return fmt.Errorf("whether the buffer has %s should be %v: %s", id, want, text)
			}
		}
		return nil
	})
}
