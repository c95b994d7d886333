package adapt

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"factmill/adapt/adapttest"
	"factmill/adapt/buffer"
	"factmill/adapt/versions"
	"factmill/config"
	"factmill/document"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/models/weights"
	"factmill/training/corpus"
	"factmill/training/score"
	"factmill/training/sentences"
)

// fixture returns the shipped model and labelled sentences that it did not train on.
func fixture(t *testing.T) (*joint.Model, []labelled.Example) {
	base := must(joint.Load("", "", must(tensor.ChooseDevice("cpu", "auto"))))
	t.Cleanup(base.Close)
	_, dev, err := sentences.Read()
	if err != nil {
		t.Fatal(err)
	}
	return base, dev[:60]
}

// spoilt returns a copy with amount added to the named bias, for the classes that match.
func spoilt(t *testing.T, base *joint.Model, amount float32, classes map[string]func(class int) bool) *joint.Model {
	model := must(base.Copy(false))
	t.Cleanup(model.Close)
	err := tensor.Infer(model.Device, func() {
		for _, param := range model.Params.All {
			if matches := classes[strings.TrimPrefix(param.Name, da4jie.HeadPrefix)]; matches != nil {
				values := param.Value.Floats()
				for class := range values {
					if matches(class) {
						values[class] += amount
					}
				}
				param.Value.MoveToward(tensor.FromFloats(values, len(values)), 1)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestEachGateRefusesItsOwnKindOfCollapse(t *testing.T) {
	base, gold := fixture(t)
	plain := labelled.Unlabelled(labelled.WordsOf(gold))
	first := func(class int) bool { return class == 0 }
	silent := spoilt(t, base, 50, map[string]func(int) bool{"entity_crf.emit.bias": first, "trigger_crf.emit.bias": first})
	// Every trigger becomes the first type: the CRF's tags 1 and 2, and the head's class 0.
	obsessed := spoilt(t, base, -50, map[string]func(int) bool{"trigger.output.bias": func(class int) bool { return class > 0 }})
	broken := spoilt(t, base, float32(math.NaN()), map[string]func(int) bool{"role.classify.output.bias": first})
	same := spoilt(t, base, 0, nil)
	for name, c := range map[string]struct {
		gates              Gates
		candidate, serving *joint.Model
		want               string
	}{
		"not a number":             {Gates{}, broken, base, Finite},
		"silent, by source labels": {Gates{SourceLabels: gold}, silent, base, SourceScore},
		"silent, by source text":   {Gates{Source: plain}, silent, base, Agreement},
		"silent, by target text":   {Gates{Target: plain}, silent, base, Rates},
		"one type of event":        {Gates{Target: plain}, obsessed, base, Takeover},
		"nothing to show a gain":   {Gates{Target: plain}, same, silent, TeacherScore},
		"unchanged":                {Gates{SourceLabels: gold, Source: plain, Target: plain, Answers: gold}, same, base, TeacherScore},
		"closer to the teacher":    {Gates{Target: plain, Answers: gold}, same, silent, Passed},
		"closer, but adrift":       {Gates{Target: plain, Answers: gold}, obsessed, silent, Takeover},
		"no better, by labels":     {Gates{Target: plain, TargetLabels: gold}, same, base, TargetLabels},
		"better than what serves":  {Gates{Target: plain, TargetLabels: gold}, same, silent, Passed},
		"labels outrank the rest":  {Gates{Target: plain, TargetLabels: gold}, obsessed, silent, Passed},
	} {
		c.gates.Base = base
		if verdict := must(c.gates.Judge(t.Context(), c.candidate, c.serving)); verdict.Gate != c.want || verdict.Reason == "" {
			t.Errorf("%s: got %+v, want the gate %s", name, verdict, c.want)
		}
	}
}

func TestAGainInOneCornerOfTheTextIsNoise(t *testing.T) {
	name := document.Words{First: 0, End: 1}
	found := joint.Analysis{Facts: da4jie.Facts{Mentions: []document.Mention{{Words: name, Type: "PER", Kind: document.Name}}}}
	gold := slices.Repeat([]labelled.Example{{
		Words: []string{"Ana"}, Entities: []labelled.Entity{{Words: name, Types: []string{"PER"}, Kind: document.Name}}, Marked: labelled.Complete,
	}}, 400)
	gainOn := func(mended func(i int) bool) versions.Gain {
		before, after := slices.Repeat([]joint.Analysis{found}, len(gold)), slices.Repeat([]joint.Analysis{found}, len(gold))
		for i := range before {
			if mended(i) {
				before[i] = joint.Analysis{}
			}
		}
		return gainOf(gold, before, after, nil)
	}
	corner, spread := gainOn(func(i int) bool { return i < 20 }), gainOn(func(i int) bool { return i%20 == 0 })
	if math.Abs(corner.Points()-100.0/39) > 1e-6 || corner.Points() > chance*corner.Error || spread.Points() <= chance*spread.Error {
		t.Errorf("twenty names mended in a row give %v, and throughout %v", corner, spread)
	}
}

// entriesOf makes each sentence a post.
func entriesOf(examples []labelled.Example) (entries []buffer.Entry) {
	for i, example := range examples {
		entries = append(entries, buffer.Entry{ID: cmp.Or(example.Document, fmt.Sprint(i)), Sentences: []string{strings.Join(example.Words, " ")}})
	}
	return entries
}

var bundled = sync.OnceValue(func() []labelled.Example {
	all, _, err := sentences.Read()
	check(err)
	for i := range all {
		all[i].Document = ""
	}
	return all
})

// pupilConfig has a base that misses entities, and a teacher that does not.
func pupilConfig(t *testing.T) (config.Config, *joint.Model) {
	cfg := config.Default()
	cfg.Model.Dir, cfg.Adapt.Teacher = adapttest.PupilAndTeacher(t)
	cfg.Adapt.Method.Steps = adapttest.Steps
	base := must(joint.Load(cfg.Model.Dir, "", must(tensor.ChooseDevice("cpu", "auto"))))
	t.Cleanup(base.Close)
	return cfg, base
}

func TestRoundsBuildOnEachOtherAndChangeNeitherTheParserNorTheBase(t *testing.T) {
	cfg, base := pupilConfig(t)
	all := bundled()
	probe := labelled.WordsOf(all[:20])
	before := must(base.Propose(probe))
	attempt := Attempt{Method: cfg.Adapt.Method, Base: base, Teacher: must(ChooseTeacher(cfg, base)), Target: entriesOf(all[:adapttest.Sentences]), SourceLabels: all[1000:1200], Seed: 1}
	first, verdict, err := attempt.Run(t.Context())
	check(err)
	defer first.Close()
	if t.Log(verdict.Reason); verdict.Gate != Passed || len(verdict.Changes) == 0 || verdict.Over != base.Manifest.Version {
		t.Fatalf("the first round ended as %+v", verdict)
	}
	attempt.Serving, attempt.Method.Steps = first, 1
	second, next, err := attempt.Run(t.Context())
	check(err)
	defer second.Close()
	if next.Teacher.Before != verdict.Teacher.After || next.Teacher.After < verdict.Teacher.Before+verdict.Teacher.Points()/2 {
		t.Errorf("a round that gained %v was followed by one step that gave %v", verdict.Teacher, next.Teacher)
	}

	dir := t.TempDir()
	check(second.Save(dir))
	manifest, file, err := weights.Read(dir)
	check(err)
	shared, whole := must(base.Adapted(manifest, file)), must(joint.Load(dir, "", base.Device))
	defer shared.Close()
	defer whole.Close()
	after := must(shared.Propose(probe))
	if !reflect.DeepEqual(after, must(whole.Propose(probe))) {
		t.Error("the folder gives other results on its own than beside its base")
	}
	if reflect.DeepEqual(before, after) || !reflect.DeepEqual(before, must(base.Propose(probe))) {
		t.Error("the copy should have changed, and the base not")
	}
	if !slices.EqualFunc(before, after, func(a, b joint.Analysis) bool { return slices.Equal(a.Tree, b.Tree) }) {
		t.Error("the trees changed")
	}
	if _, err := whole.Adapted(manifest, file); err == nil {
		t.Error("a model was accepted beside another base than its own")
	}
}

// writeReview writes a file as `factmill review` does, with every fifth sentence skipped.
func writeReview(path string, schema document.Schema, examples []labelled.Example) {
	var text []byte
	for i, example := range examples {
		if example.Marked = labelled.CoverageOf(schema); i%5 == 0 {
			example = labelled.Example{Words: example.Words}
		}
		text = append(text, must(corpus.FormatOneIE(example))...)
	}
	check(os.WriteFile(path, text, 0o600))
}

func TestAReviewTeachesAndGatesWithoutATeacherAndNeverByTheSameSentence(t *testing.T) {
	cfg, base := pupilConfig(t)
	all, path := bundled(), filepath.Join(t.TempDir(), "labels.jsonl")
	writeReview(path, base.Manifest.Schema, all[:250])
	labels := must(ReadLabels(path, base))
	attempt := Attempt{Method: cfg.Adapt.Method, Base: base, Target: entriesOf(all[200:300]), SourceLabels: all[400:600], TargetLabels: labels, Seed: 1}
	candidate, verdict, err := attempt.Run(t.Context())
	check(err)
	defer candidate.Close()
	if t.Log(verdict.Reason); len(labels) != 200 || verdict.Gate != Passed || verdict.Labels.Points() <= 0 || verdict.Teacher.Sentences != 0 {
		t.Errorf("%d labelled sentences gave %+v", len(labels), verdict)
	}

	attempt.Teacher = must(ChooseTeacher(cfg, base))
	r, gates, _, err := attempt.prepare(t.Context())
	check(err)
	earlier, _ := splitLabels(labels[:70])
	trained := slices.Concat(r.labels, earlier)
	for _, lesson := range r.course.lessons {
		trained = append(trained, lesson.text...)
	}
	gating := slices.Concat(gates.TargetLabels, gates.Target)
	if len(r.course.lessons) == 0 || len(r.labels)+len(gates.TargetLabels) != len(labels) || len(without(slices.Clone(gating), trained)) != len(gating) {
		t.Errorf("%d labelled sentences train and %d gate, and some may do both", len(r.labels), len(gates.TargetLabels))
	}

	attempt.Teacher, attempt.TargetLabels = Teacher{}, labels[:12]
	if _, _, err := attempt.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "nothing to learn from") {
		t.Errorf("a dozen labels and no teacher gave %v", err)
	}
}

func TestTheLargeModelTeachesTheDefaultOne(t *testing.T) {
	base, gold := fixture(t)
	teacher := must(ChooseTeacher(config.Default(), base))
	if teacher.Name != must(weights.ReadManifest(weights.Large)).Version {
		t.Fatalf("got %+v", teacher)
	}
	if c := must(teacher.teach(t.Context(), base, gold[:50], gold[50:], 1, nil)); len(c.lessons) == 0 || score.Agreement(gold[50:], c.answers).Total(score.Entities).F1() < 70 {
		t.Errorf("it gave %d lessons, and the answers %v", len(c.lessons), c.answers)
	}
}

func TestOnlyAnotherModelWithTheSameLabelsTeaches(t *testing.T) {
	cfg, base := pupilConfig(t)
	expect := func(want string) {
		t.Helper()
		if teacher, err := ChooseTeacher(cfg, base); teacher.Name != "" || !strings.Contains(fmt.Sprint(err, teacher.Absence), want) || (err == nil) != (cfg.Adapt.Teacher == "") {
			t.Errorf("got %+v and %v, want no teacher because of %q", teacher, err, want)
		}
	}
	teacher := cfg.Adapt.Teacher
	cfg.Adapt.Teacher = cfg.Model.Dir
	expect("cannot teach itself")
	cfg.Adapt.Teacher, cfg.Model.Encoder = teacher, t.TempDir()
	expect("model.encoder lacks")

	// A folder of this name stands in for the shipped one.
	t.Chdir(t.TempDir())
	check(os.Symlink(teacher, weights.Large))
	cfg.Adapt.Teacher, cfg.Model.Encoder = "", ""
	expect("is your own")
	base.Manifest.SHA256 = must(weights.ReadManifest(weights.Large)).SHA256
	expect("cannot teach itself")
	base.Manifest.SHA256, base.Manifest.Schema.Entities = "added", append(base.Manifest.Schema.Entities, "DRUG")
	expect("other labels")
	cfg.Adapt.Teacher = teacher
	expect("other labels")
}

func TestHeldOutTextStaysHeldOutAsTheBufferFills(t *testing.T) {
	all := examplesOf(entriesOf(bundled()[:6000]))
	trained := map[string]bool{}
	for _, size := range []int{400, 2000, 3000, 6000} {
		training, heldOut := holdOut(all[:size])
		if len(training) < size*2/3 || len(heldOut) < min(size/5, 200) || len(heldOut) > mostHeldOut {
			t.Errorf("%d of %d sentences are held out", len(heldOut), size)
		}
		for _, example := range training {
			trained[example.Document] = true
		}
		if slices.ContainsFunc(heldOut, func(e labelled.Example) bool { return trained[e.Document] }) {
			t.Errorf("with %d sentences, one gates that a round has trained on", size)
		}
	}
}

func TestSpamIsRefusedBeforeAnyTrainingAndProseIsKept(t *testing.T) {
	b := newBuffers(config.Default())["forum"]
	for _, doc := range adapttest.Spam(500) {
		b.Offer(&doc)
	}
	attempt := Attempt{Teacher: Teacher{Name: "never loaded"}, Target: b.Entries()}
	if candidate, verdict, err := attempt.Run(t.Context()); b.Count(time.Time{}) < 400 || candidate != nil || verdict.Gate != Variety || err != nil {
		t.Errorf("%d sentences of spam gave %+v and %v", b.Count(time.Time{}), verdict, err)
	}
	if prose := bundled(); len(varied(prose)) < len(prose)*9/10 {
		t.Errorf("only %d of %d ordinary sentences are kept", len(varied(prose)), len(prose))
	}
}
