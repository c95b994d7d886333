package train

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/models/weights"
	"factmill/training/corpus"
	"factmill/training/score"
)

// The labels are not the shipped model's, as an owner of another corpus would bring them.
const kitchen = `[Mira/COOK 1] {boiled/Heat cook=1 food=2} the [rice/food 2] | Likes 1 2
[Otto/COOK 1] {fried/Heat cook=1 food=2} an [egg/food 2] | Likes 1 2
Nothing else happened .`

func kitchenRun(t *testing.T, passes float64) Joint {
	t.Helper()
	tensor.SetThreads(1)
	examples, err := corpus.ReadMarkup(strings.NewReader(kitchen), "kitchen")
	if err != nil {
		t.Fatal(err)
	}
	run := Joint{Settings: DefaultSettings(), Data: map[string][]labelled.Example{}, Labels: ReplaceLabels, Out: t.TempDir(), Seed: 1, Progress: io.Discard}
	run.BatchPieces, run.HeadRate = 24, 1e-2
	if err := run.Add("kitchen", examples, passes); err != nil {
		t.Fatal(err)
	}
	return run
}

func finish(t *testing.T, run Joint) weights.Manifest {
	t.Helper()
	if err := run.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	manifest, err := weights.ReadManifest(run.Out)
	if err != nil {
		t.Fatal(err)
	}
	return manifest
}

func load(t *testing.T, dir string) *joint.Model {
	t.Helper()
	model, err := joint.Load(dir, "", tensor.CPU)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(model.Close)
	return model
}

func TestLearnsANewSchemaAndKeepsTheParser(t *testing.T) {
	run := kitchenRun(t, 90)
	finish(t, run)
	model := load(t, run.Out)
	raw, err := score.Predict(t.Context(), model, run.Data["kitchen"])
	if err != nil {
		t.Fatal(err)
	}
	tally := score.Count(run.Data["kitchen"], raw, model.Manifest.Confidence)
	for _, measure := range []string{score.Entities, score.Triggers, score.Relations, score.Roles} {
		if count := tally.Total(measure); count.F1() != 100 {
			t.Errorf("%s on the training sentences: %+v", measure, count)
		}
	}
	sentence := [][]string{strings.Fields("The man who sold us the boat last spring never called back , oddly enough .")}
	before, _ := load(t, "").Analyse(sentence)
	after, _ := model.Analyse(sentence)
	if !reflect.DeepEqual(before[0].Tree, after[0].Tree) {
		t.Errorf("the parse changed from %v to %v", before[0].Tree, after[0].Tree)
	}
}

// interrupter ends a run at its first progress line.
type interrupter context.CancelFunc

func (stop interrupter) Write(line []byte) (int, error) {
	if strings.HasPrefix(string(line), "phase") {
		stop()
	}
	return len(line), nil
}

func TestAResumedRunEndsAsAnUnbrokenOne(t *testing.T) {
	run := kitchenRun(t, 4)
	interrupted := run
	ctx, stop := context.WithCancel(t.Context())
	interrupted.Progress = interrupter(stop)
	if err := interrupted.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted run returned %v", err)
	}
	changed := kitchenRun(t, 5)
	changed.Out = run.Out
	if err := changed.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "other data") {
		t.Fatalf("resuming with other passes returned %v", err)
	}
	reseeded := kitchenRun(t, 4)
	reseeded.Seed++
	resumed, unbroken := finish(t, run).SHA256, finish(t, kitchenRun(t, 4)).SHA256
	if resumed != unbroken || finish(t, reseeded).SHA256 == unbroken {
		t.Errorf("weights do not follow the seed alone: resumed %s, unbroken %s", resumed, unbroken)
	}
}

func TestANewEncoderNeedsTrees(t *testing.T) {
	run := kitchenRun(t, 1)
	run.Encoder = "sentence-transformers/all-MiniLM-L6-v2"
	if err := run.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "CoNLL-U") {
		t.Errorf("got %v", err)
	}
}
