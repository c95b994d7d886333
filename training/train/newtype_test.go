package train

import (
	"cmp"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/training/corpus"
	"factmill/training/recipe"
	"factmill/training/score"
)

var (
	corpora   = flag.String("corpora", "", "measure a new event type on the corpora in this folder")
	parentDir = flag.String("parent", "", "the model to add it to (default: the shipped one)")
	newType   = flag.String("type", "Surrendering", "the event type of MAVEN to add")
	seed      = flag.Uint64("seed", 1, "the seed for the choice of sentences, and for training")
)

// TestFortySentencesOfANewType gives the figures in docs/evaluation.md.
func TestFortySentencesOfANewType(t *testing.T) {
	if *corpora == "" {
		t.Skip("needs -corpora")
	}
	with, without := readMAVENType(t)
	device, err := tensor.ChooseDevice("cpu", "auto")
	if err != nil {
		t.Fatal(err)
	}
	run := Joint{
		Settings: DefaultSettings(), Data: map[string][]labelled.Example{}, From: *parentDir, LeastSteps: DefaultLeastSteps,
		Out: t.TempDir(), Seed: *seed, Device: device, Progress: os.Stderr,
	}
	if err := run.Add(*newType, with[:40], 8); err != nil {
		t.Fatal(err)
	}
	finish(t, run)
	dev, err := recipe.Dev(*corpora, "real")
	if err != nil {
		t.Fatal(err)
	}
	predict := func(dir string, examples []labelled.Example) (score.Tally, map[string]int) {
		model, err := joint.Load(dir, "", device)
		if err != nil {
			t.Fatal(err)
		}
		defer model.Close()
		raw, err := score.Predict(t.Context(), model, examples)
		if err != nil {
			t.Fatal(err)
		}
		triggers := map[string]int{}
		for i, analysis := range raw {
			for _, event := range analysis.Confident(model.Manifest.Confidence).Events {
				if event.Type == *newType {
					triggers[strings.ToLower(examples[i].Words[event.Trigger.First])]++
				}
			}
		}
		return score.Count(examples, raw, model.Manifest.Confidence), triggers
	}
	heldOut, triggers := predict(run.Out, slices.Concat(with[40:min(len(with), 140)], without[:1000]))
	found := heldOut.Of(score.Triggers, *newType)
	t.Logf("%s: precision %.1f, recall %.1f, F1 %.1f, of %d; found %v", *newType, found.Precision(), found.Recall(), found.F1(), found.Gold, triggers)
	if found.Recall() < 50 {
		t.Error("the new type is not found")
	}

	// The dev set says nothing of the new type.
	for i := range dev {
		if marked := &dev[i].Marked.Events; isAll(*marked) {
			*marked = labelled.SchemaOf(dev).EventNames()
		}
	}
	before, _ := predict(*parentDir, dev)
	after, triggers := predict(run.Out, dev)
	t.Logf("in the %d sentences of the real dev set, it is found at %v", len(dev), triggers)
	for _, measure := range slices.Sorted(maps.Keys(before.F1s())) {
		was, is := before.Total(measure).F1(), after.Total(measure).F1()
		t.Logf("%-32s %.1f to %.1f (%+.1f)", measure, was, is, is-was)
		if was-is >= 1 && slices.Contains([]string{score.Entities, score.Relations, score.Triggers, score.Roles}, measure) {
			t.Errorf("%s lose a point or more", measure)
		}
	}
}

// readMAVENType returns shuffled sentences with and without the type. As in a user's
// inline markup, nothing else is marked, and they claim to be fully marked.
func readMAVENType(t *testing.T) (with, without []labelled.Example) {
	type sentence struct {
		Tokens []string
		Events []struct {
			Start, End int
			Type       string `json:"event_type"`
		}
	}
	all, err := corpus.ReadJSON[sentence](filepath.Join(*corpora, "maven"), "v*.json.gz", corpus.JSONArray)
	seen := map[string]bool{}
	for _, i := range rand.New(rand.NewPCG(*seed, 0)).Perm(len(all)) {
		example, key := labelled.Example{Words: all[i].Tokens, Marked: labelled.Complete}, corpus.TextKey(all[i].Tokens)
		for _, event := range all[i].Events {
			if event.Type == *newType {
				example.Events = append(example.Events, labelled.Event{Trigger: document.Words{First: event.Start, End: event.End}, Type: event.Type})
			}
		}
		switch {
		case seen[key] || key == "":
		case len(example.Events) > 0:
			with = append(with, example)
		default:
			without = append(without, example)
		}
		seen[key] = true
	}
	if err != nil || len(with) <= 40 {
		t.Fatalf("MAVEN has %d sentences of %s: %v", len(with), *newType, cmp.Or[any](err, "too few"))
	}
	return with, without
}
