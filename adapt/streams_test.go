//go:build streams

package adapt

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"factmill/adapt/adapttest"
	"factmill/adapt/buffer"
	"factmill/config"
	"factmill/document"
	"factmill/ingest/files"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/training/doubt"
	"factmill/training/recipe"
	"factmill/training/score"
)

// These experiments give the figures on adaptation in docs/evaluation.md.

var (
	corpora    = flag.String("corpora", "", "the folder of the recipe's corpora, with crossre, gum and streams")
	baseDir    = flag.String("model", "", "the base model (default: the shipped one)")
	teacherDir = flag.String("teacher", "", "the teacher (default: the large model)")
	domainList = flag.String("domains", "arts,politics,travel", "the domains to measure on; constants were chosen on science and interview")
	armList    = flag.String("arms", "teacher,doubt,random,no-irda", "what to compare")
	seeds      = flag.Int("seeds", 3, "the seeds of each arm")
	steps      = flag.Int("steps", config.Default().Adapt.Method.Steps, "the steps of a round")
	rounds     = flag.Int("rounds", 3, "the rounds of forum text")
)

const corrections = 200

type experiment struct {
	*testing.T
	Attempt
}

func newExperiment(t *testing.T) experiment {
	cfg := config.Default()
	cfg.Adapt.Method.Steps = *steps
	cfg.Adapt.Teacher = *teacherDir
	base := must(joint.Load(*baseDir, "", must(tensor.ChooseDevice("cpu", "auto"))))
	t.Cleanup(base.Close)
	e := experiment{t, Attempt{Method: cfg.Adapt.Method, Base: base, Teacher: must(ChooseTeacher(cfg, base))}}
	e.Source = buffered(stream("news")).Entries()
	return e
}

func stream(name string) (docs []document.Document) {
	check(files.Source{Paths: []string{filepath.Join(*corpora, "streams", name+".jsonl")}}.Each(func(doc *document.Document) {
		doc.Author, doc.Site = "", "" // these samples come from one site each
		docs = append(docs, *doc)
	}))
	return docs
}

func buffered(docs []document.Document) *buffer.Buffer {
	b := buffer.New(buffer.StreamLimits(config.Default().Adapt.Buffer))
	for _, doc := range docs {
		b.Offer(&doc)
	}
	return b
}

func (e experiment) tally(model *joint.Model, gold []labelled.Example) score.Tally {
	return score.Count(gold, must(score.Predict(e.Context(), model, gold)), model.Manifest.Confidence)
}

func (e experiment) names(model *joint.Model, gold []labelled.Example) float64 {
	return e.tally(model, gold).Total(score.Names).F1()
}

// splitDomain keeps every third document for scoring. A round sees the text of the others.
func splitDomain(name string) (text, scored []labelled.Example) {
	documents, last := 0, ""
	for _, example := range must(recipe.Domain(*corpora, name)) {
		if example.Document != last {
			documents, last = documents+1, example.Document
		}
		if documents%3 == 0 {
			scored = append(scored, example)
		} else {
			text = append(text, example)
		}
	}
	return text, scored
}

// corrected simulates a review: the chosen sentences get their gold labels.
func (e experiment) corrected(arm string, text []labelled.Example, seed uint64) (labels []labelled.Example) {
	pool := slices.DeleteFunc(slices.Clone(text), func(e labelled.Example) bool { return len(e.Words) < doubt.MinWords || len(e.Words) > doubt.MaxWords })
	switch arm {
	case "random":
		rand.New(rand.NewPCG(seed, 2)).Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
		return pool[:corrections]
	case "doubt":
		sentences := func(yield func(labelled.Example, []string) bool) {
			for i := 0; i < len(pool) && yield(pool[i], pool[i].Words); i++ {
			}
		}
		for _, choice := range must(doubt.Choose(e.Context(), e.Base, sentences, corrections)) {
			labels = append(labels, choice.Item)
		}
	}
	return labels
}

// domain is what the rounds on one domain have in common.
type domain struct {
	name         string
	text, scored []labelled.Example
	baseF1       float64
	// The lessons cover all the text, so they follow from the labels alone. kept has them by the labels' hash.
	kept map[string]prepared
	// doubted are the same for every seed.
	doubted []labelled.Example
}

type prepared struct {
	round round
	gates Gates
}

func (e experiment) domains() (all []*domain) {
	teacher := must(e.Teacher.load())
	defer teacher.Close()
	for name := range strings.SplitSeq(*domainList, ",") {
		d := &domain{name: name, kept: map[string]prepared{}}
		d.text, d.scored = splitDomain(name)
		base := e.tally(e.Base, d.scored).Total(score.Names)
		e.Logf("%s: %d sentences of text, %d scored with %d names: base %.1f, teacher %.1f", name, len(d.text), len(d.scored), base.Gold, base.F1(), e.names(teacher, d.scored))
		d.baseF1, all = base.F1(), append(all, d)
	}
	return all
}

func (e experiment) adapt(d *domain, arm string, seed uint64) (*joint.Model, Verdict) {
	if e.Target, e.TargetLabels = entriesOf(d.text), d.doubted; arm != "doubt" || d.doubted == nil {
		e.TargetLabels = e.corrected(arm, d.text, seed)
	}
	if arm == "doubt" {
		d.doubted = e.TargetLabels
	}
	p, found := d.kept[hashOf(e.TargetLabels)]
	if !found {
		var err error
		p.round, p.gates, _, err = e.prepare(e.Context())
		check(err)
		d.kept[hashOf(e.TargetLabels)] = p
	}
	if p.round.seed = seed; arm == "no-irda" {
		p.round.Graph = da4jie.NoGraph
	}
	candidate := must(p.round.run(e.Context()))
	return candidate, must(p.gates.Judge(e.Context(), candidate, e.Base))
}

func TestGains(t *testing.T) {
	e, source := newExperiment(t), must(recipe.Dev(*corpora, "wikievents"))
	sourceF1, domains := e.tally(e.Base, source).MeanF1(), e.domains()
	t.Logf("source: base %.1f", sourceF1)
	for arm := range strings.SplitSeq(*armList, ",") {
		// Each has every seed's mean over the domains. A candidate that is refused serves no gain.
		gains, served, onSource, share := make([]float64, *seeds), make([]float64, *seeds), make([]float64, *seeds), 1/float64(len(domains))
		for seed := range *seeds {
			for _, d := range domains {
				candidate, verdict := e.adapt(d, arm, uint64(seed+1))
				gain, change := e.names(candidate, d.scored)-d.baseF1, e.tally(candidate, source).MeanF1()-sourceF1
				candidate.Close()
				t.Logf("%s, %s, seed %d: names %+.2f, source %+.2f; %s: %s", arm, d.name, seed+1, gain, change, verdict.Gate, verdict.Reason)
				if gains[seed], onSource[seed] = gains[seed]+share*gain, onSource[seed]+share*change; verdict.Gate == Passed {
					served[seed] += share * gain
				}
			}
		}
		spread := func(values []float64) string {
			mean, deviation := stat.MeanStdDev(values, nil)
			return fmt.Sprintf("%+.2f ± %.2f", mean, deviation)
		}
		t.Logf("%s: names %s, served %s, source %s", arm, spread(gains), spread(served), spread(onSource))
	}
}

func TestHostileStreams(t *testing.T) {
	e := newExperiment(t)
	for name, docs := range map[string][]document.Document{"spam": adapttest.Spam(20_000), "one post": adapttest.Repeated(20_000), "German": adapttest.German(20_000)} {
		b, outcome := buffered(docs), "no round"
		if e.Target = b.Entries(); b.Count(time.Time{}) >= config.Default().Adapt.Buffer.Least {
			_, verdict, err := e.Attempt.Run(t.Context())
			if check(err); verdict.Gate == Passed {
				t.Errorf("%s was not refused", name)
			}
			outcome = verdict.Gate + ": " + verdict.Reason
		}
		t.Logf("%s: %d sentences buffered; %s", name, b.Count(time.Time{}), outcome)
	}
}

// Each round has other posts, as if the buffer had turned over, and starts from the version that serves.
func TestManyRounds(t *testing.T) {
	e, posts := newExperiment(t), stream("forum")
	source, target := must(recipe.Dev(*corpora, "wikievents")), must(recipe.Dev(*corpora, "uner-ewt"))
	scores := func(model *joint.Model) string {
		return fmt.Sprintf("source %.1f, names %.1f", e.tally(model, source).MeanF1(), e.names(model, target))
	}
	t.Log("base:", scores(e.Base))
	for part := range slices.Chunk(posts, (len(posts)+*rounds-1) / *rounds) {
		e.Target, e.Seed = buffered(part).Entries(), e.Seed+1
		candidate, verdict, err := e.Attempt.Run(t.Context())
		if check(err); verdict.Gate == Passed {
			e.Serving = candidate
		}
		t.Logf("round %d, on %d sentences: %s: %s; %s", e.Seed, len(examplesOf(e.Target)), verdict.Gate, verdict.Reason, scores(cmp.Or(e.Serving, e.Base)))
	}
}
