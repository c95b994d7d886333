//go:build streams

package adapt

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"factmill/adapt/buffer"
	"factmill/adapt/versions"
	"factmill/config"
	"factmill/document"
	"factmill/ingest/files"
	"factmill/models/joint"
	"factmill/training/recipe"
	"factmill/training/score"
)

// These experiments give the figures on hostile and long streams in docs/evaluation.md.

var (
	corpora    = flag.String("corpora", "", "the folder of the recipe's corpora, with streams/news.jsonl and streams/forum.jsonl")
	baseDir    = flag.String("model", "", "the base model (default: the shipped one)")
	rounds     = flag.Int("rounds", 50, "the rounds of forum text")
	roundSteps = flag.Int("steps", config.Default().Adapt.Method.Steps, "the steps of each round")
)

// f1 returns the mean F1 on the source, and on the targets.
func f1(t *testing.T, model *joint.Model) (source, target float64) {
	of := func(name string, measures ...string) (sum float64) {
		_, dev, err := recipe.Load(*corpora, name)
		check(err)
		tally := score.Count(dev, must(score.Predict(t.Context(), model, dev)), model.Manifest.Confidence)
		for _, measure := range measures {
			sum += tally.Total(measure).F1()
		}
		return sum
	}
	return of("wikievents", score.Entities, score.Triggers, score.Roles) / 3,
		(of("uner-ewt", score.Names) + of("wnut17", score.Names) + of("propbank", score.Triggers, score.Roles)) / 4
}

func stream(name string) (docs []document.Document) {
	check(files.Source{Paths: []string{filepath.Join(*corpora, "streams", name+".jsonl")}}.Each(func(doc *document.Document) {
		doc.Author, doc.Site = "", "" // these samples come from one site each
		docs = append(docs, *doc)
	}))
	return docs
}

// generated makes posts by many authors, each of one choice from every list.
func generated(count int, lists ...string) (docs []document.Document) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		doc := document.Document{ID: fmt.Sprint(i), Author: fmt.Sprint("user", i%500)}
		for _, list := range lists {
			choices := strings.Split(list, "|")
			doc.Body += choices[random.IntN(len(choices))] + " "
		}
		docs = append(docs, doc)
	}
	return docs
}

type experiment struct {
	*Online
	forum          *follower
	buffers        map[string]*buffer.Buffer
	source, target float64
}

func newExperiment(t *testing.T) experiment {
	cfg := config.Default()
	cfg.Model.Dir, cfg.Adapt.Method.Steps, cfg.Adapt.Interval = *baseDir, *roundSteps, 0
	e := experiment{buffers: newBuffers(cfg)}
	e.Online, e.forum = testOnline(t, cfg)
	for _, doc := range stream("news") {
		e.buffers["news"].Offer(&doc)
	}
	e.source, e.target = f1(t, e.base)
	t.Logf("the frozen model: source %.1f, target %.1f", e.source, e.target)
	return e
}

// feed replaces the target's buffer, and runs a round if one is due.
func (e experiment) feed(t *testing.T, docs []document.Document) (outcome string) {
	b := buffer.New(buffer.StreamLimits(e.settings.Buffer))
	for _, doc := range docs {
		b.Offer(&doc)
	}
	e.buffers["forum"], outcome = b, fmt.Sprintf("%d sentences buffered; ", b.Count(time.Time{}))
	if !e.isDue(e.forum.store, b, time.Time{}) {
		return outcome + "no round"
	}
	e.round(t.Context(), e.forum, e.buffers, unpaced())
	e.forum.catchUp()
	return outcome + fmt.Sprintf("promoted %q", e.forum.store.LastRound().Promoted)
}

func (e experiment) judge(t *testing.T, outcome string) {
	source, target := e.source, e.target
	if serving := e.forum.current.Load(); serving != nil {
		source, target = f1(t, serving.joint)
	}
	if t.Logf("%s; source %+.1f, target %+.1f", outcome, source-e.source, target-e.target); source < e.source-1 || target < e.target-1 {
		t.Error("lost more than a point")
	}
}

func TestHostileStreams(t *testing.T) {
	e := newExperiment(t)
	for name, docs := range map[string][]document.Document{
		"spam": generated(20_000, "Buy|Order|Get|Grab|Claim|Win|Try|Download", "the best|our cheap|your free|some genuine|THE HOTTEST|all new|these exclusive",
			"Viagra|Rolex watches|casino chips|Bitcoin loans|diet pills|essays|Nike shoes|followers|gift cards|iPhones",
			"from MegaDeals|at Lucky Palace|with Dr Gold|in Las Vegas|by Crypto King|from China", "now and|today and|before midnight and|and then",
			"kill the competition!|save big!!!|crush your debts.|meet singles near you!|earn $5000 a week!|attack belly fat!"),
		"one repeated post": generated(20_000, "Police arrested my neighbour in Leeds last night, and nobody will say why. I think that they sold his car too."),
		"German": generated(20_000, "Gestern hat|Heute hat|Am Montag hat|Also hat|Leider hat|In Berlin hat|So hat|Danach hat",
			"die Polizei|mein Bruder|der Minister|ein Mann|Anna Weber|die Firma Siemens|das Team|man", "in Hamburg|im Internet|am Rhein|an der Bar|bei uns|in New York",
			"zwei Autos|ein Hotel|den Computer|die Band|das Haus|einen Job", "gekauft.|gesehen, was mich wundert.|verloren!|gefunden, so war es.|verkauft, oder?"),
		"no domain shift": stream("news"),
	} {
		e.forum.store = versions.Open(t.TempDir(), "forum", e.base.Manifest)
		e.forum.catchUp()
		e.judge(t, name+": "+e.feed(t, docs))
		if promoted := e.forum.store.LastRound().Promoted; promoted != "" && name != "no domain shift" {
			t.Errorf("%s was not refused: it led to version %s", name, promoted)
		}
	}
}

var residentLine = regexp.MustCompile(`VmRSS:\s+(\d+ kB)`)

// Each round sees another draw of the posts, as if the buffer had turned over.
func TestManyRounds(t *testing.T) {
	e, posts, random := newExperiment(t), stream("forum"), rand.New(rand.NewPCG(3, 4))
	for round := 1; round <= *rounds; round++ {
		random.Shuffle(len(posts), func(i, j int) { posts[i], posts[j] = posts[j], posts[i] })
		outcome := fmt.Sprintf("round %d: %s", round, e.feed(t, posts[:len(posts)*3/4]))
		t.Log(outcome, "resident", residentLine.FindStringSubmatch(string(must(os.ReadFile("/proc/self/status"))))[1])
		if round%10 == 0 || round == *rounds {
			e.judge(t, outcome)
		}
	}
}
