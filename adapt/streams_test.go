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
	domainList = flag.String("domains", "arts,politics,travel,spoken", "the domains to measure on; constants were chosen on science and interview")
	armList    = flag.String("arms", "teacher,no-irda,doubt,random", "what to compare")
	seeds      = flag.Int("seeds", 3, "the seeds of each arm")
	rounds     = flag.Int("rounds", 3, "the rounds of forum text")
)

const corrections = 200

type experiment struct {
	*testing.T
	Attempt
}

func newExperiment(t *testing.T) experiment {
	cfg := config.Default()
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

func TestGains(t *testing.T) {
	e, arms, source := newExperiment(t), strings.Split(*armList, ","), must(recipe.Dev(*corpora, "wikievents"))
	sourceF1, teacher := e.tally(e.Base, source).MeanF1(), must(e.Teacher.load())
	defer teacher.Close()
	t.Logf("source: base %.1f", sourceF1)
	// totals has, for each arm and measure, each seed's mean over the domains.
	totals, domains := map[string][]float64{}, strings.Split(*domainList, ",")
	add := func(key string, seed int, value float64) {
		if totals[key] == nil {
			totals[key] = make([]float64, *seeds)
		}
		totals[key][seed] += value / float64(len(domains))
	}
	for _, domain := range domains {
		text, scored := splitDomain(domain)
		base := e.tally(e.Base, scored).Total(score.Names)
		t.Logf("%s: %d sentences of text, %d scored with %d names: base %.1f, teacher %.1f", domain, len(text), len(scored), base.Gold, base.F1(), e.names(teacher, scored))
		e.Target = entriesOf(text)
		var r round
		var gates Gates
		for i, arm := range arms {
			for seed := range *seeds {
				// The lessons cover all the text, so they follow the labels alone and can be kept.
				if arm == "random" || seed == 0 && (i == 0 || arm == "doubt" || len(e.TargetLabels) > 0) {
					var err error
					e.TargetLabels = e.corrected(arm, text, uint64(seed))
					r, gates, _, err = e.prepare(t.Context())
					check(err)
				}
				if r.seed, r.Graph = uint64(seed+1), e.Method.Graph; arm == "no-irda" {
					r.Graph = da4jie.NoGraph
				}
				candidate := must(r.run(t.Context()))
				verdict := must(gates.Judge(t.Context(), candidate, e.Base))
				gain, onSource := e.names(candidate, scored)-base.F1(), e.tally(candidate, source).MeanF1()-sourceF1
				candidate.Close()
				t.Logf("%s, %s, seed %d: names %+.1f, source %+.1f; %s; by the teacher %v, by the labels %v", domain, arm, seed+1, gain, onSource, verdict.Gate, verdict.Teacher, verdict.Labels)
				add(arm+": candidate", seed, gain)
				add(arm+": source", seed, onSource)
				if verdict.Gate != Passed {
					gain = 0
				}
				add(arm+": served", seed, gain)
			}
		}
	}
	for _, arm := range arms {
		for _, measure := range []string{": candidate", ": served", ": source"} {
			mean, deviation := stat.MeanStdDev(totals[arm+measure], nil)
			t.Logf("%s %+.2f ± %.2f", arm+measure, mean, deviation)
		}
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
		t.Logf("round %d: %s: %s; %s", e.Seed, verdict.Gate, verdict.Reason, scores(cmp.Or(e.Serving, e.Base)))
	}
}
