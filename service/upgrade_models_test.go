package service

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"factmill/adapt"
	"factmill/adapt/buffer"
	"factmill/adapt/versions"
	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/document"
	"factmill/models/causalgf"
	"factmill/models/joint"
	"factmill/pipeline"
)

// In testdata/format1, commit 05d50a5 wrote model and causalgf with `factmill train`, on a few
// invented sentences and the random encoder beside them, and state with `factmill run`, on 64 posts.
// results.json is what its own code then got from them.
const format1Version = "forum-20261231T231335Z"

// openFormat1 works on a copy, since a later release may migrate in place.
func openFormat1(t *testing.T) (config.Config, *pipeline.Pipeline) {
	dir, cfg := t.TempDir(), config.Default()
	servertest.Must(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	cfg.Model.Dir, cfg.Model.Encoder = filepath.Join(dir, "model"), filepath.Join(dir, "encoder")
	cfg.CausalGF.Dir, cfg.Adapt.Dir = filepath.Join(dir, "causalgf"), filepath.Join(dir, "state")
	cfg.Model.Device, cfg.Model.Precision = "cpu", "float32"
	cfg.Topics = config.Topics{{Name: "format1-forum", Domain: "forum"}}
	p, err := pipeline.Open(cfg)
	servertest.Must(t, err)
	t.Cleanup(p.Close)
	return cfg, p
}

func expectAsReleased(t *testing.T, name string, got map[string]float64) {
	t.Helper()
	var results map[string]map[string]float64
	text, err := os.ReadFile("testdata/format1/results.json")
	servertest.Must(t, err)
	servertest.Must(t, json.Unmarshal(text, &results))
	if !maps.EqualFunc(got, results[name], func(a, b float64) bool { return math.Abs(a-b) < 3e-5 }) {
		t.Errorf("%s:\n got %v\nwant %v", name, got, results[name])
	}
}

// findings returns the confidence of all that a model says of one sentence.
func findings(t *testing.T, model *joint.Model) map[string]float64 {
	analyses, err := model.Analyse([][]string{strings.Fields("Orbis Foods of Riga exported barley .")})
	servertest.Must(t, err)
	a, found := analyses[0], map[string]float64{}
	for i, arc := range a.Tree {
		found[fmt.Sprintf("arc %d %d %s %s", i, arc.Head, arc.Dep, arc.POS)] = 1
	}
	for _, m := range a.Mentions {
		found[fmt.Sprintf("mention %s %d %d", m.Type, m.First, m.End)] = m.Confidence
	}
	for _, r := range a.Relations {
		found[fmt.Sprintf("relation %s %d %d", r.Type, r.Head, r.Tail)] = r.Confidence
	}
	for _, e := range a.Events {
		for _, argument := range e.Arguments {
			found[fmt.Sprintf("role %s %s %d", e.Type, argument.Role, argument.Mention)] = argument.Confidence
		}
	}
	return found
}

func TestModelFoldersOfFormat1GiveWhatTheyGave(t *testing.T) {
	cfg, p := openFormat1(t)
	expectAsReleased(t, "base", findings(t, p.Base()))

	model, err := causalgf.Load(cfg.CausalGF.Dir, cfg.Model.Encoder, p.Base().Device)
	servertest.Must(t, err)
	defer model.Close()
	description, err := model.Describe("coaches")
	servertest.Must(t, err)
	got := map[string]float64{}
	for i, value := range description {
		got[fmt.Sprint(i)] = float64(value)
	}
	expectAsReleased(t, "causalgf", got)

	doc := &document.Document{Body: "Orbis Foods of Riga exported barley."}
	one := func(yield func(*document.Document, error) bool) { yield(doc, nil) }
	servertest.Must(t, p.Analyse(t.Context(), one, func(*document.Document) error { return nil }))
	if events := doc.Sentences[0].Events; doc.Model != "format1" || len(events) != 1 || events[0].Type != "Sale" {
		t.Errorf("through the stages, %s found %+v", doc.Model, events)
	}
}

func expectAdaptedAsReleased(t *testing.T, p *pipeline.Pipeline, store versions.Store, state versions.State) {
	manifest, file, err := store.Load(t.Context(), state.Choices(store.Base)[0])
	servertest.Must(t, err)
	adapted, err := p.Base().Adapted(manifest, file)
	servertest.Must(t, err)
	defer adapted.Close()
	expectAsReleased(t, "adapted", findings(t, adapted))
}

// No server is asked here, as none can be until the index of models exists.
func TestAdaptationStateOfFormat1IsTakenUpWhole(t *testing.T) {
	cfg, p := openFormat1(t)
	online, err := adapt.Open(cfg, p)
	servertest.Must(t, err)
	if serving := online.For("forum"); serving == nil || serving.Version() != format1Version {
		t.Fatalf("%v serves", serving)
	}
	store := versions.Open(nil, cfg.Adapt.Dir, "forum", p.Base().Manifest)
	state, err := store.Format1()
	servertest.Must(t, err)
	if round := state.LastRound(store.Base); round.Promoted != format1Version || round.Started.IsZero() {
		t.Errorf("the last round is %+v", round)
	}
	expectAdaptedAsReleased(t, p, store, state)

	b, err := buffer.Load(buffer.Path(cfg.Adapt.Dir, "forum"), buffer.StreamLimits(cfg.Adapt.Buffer))
	servertest.Must(t, err)
	if sentences, next := b.Count(time.Time{}), b.Offsets("format1-forum")[0]; sentences != 64 || next != 64 {
		t.Errorf("the buffer has %d sentences, up to offset %d", sentences, next)
	}
	if b.Offer(&document.Document{Topic: "format1-forum", ID: "p7", Deleted: true}); b.Count(time.Time{}) != 63 {
		t.Error("a deletion did not find its post in the buffer")
	}
}
