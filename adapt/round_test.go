package adapt

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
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
	return base, dev[:80]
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
		"unchanged":                 {Gates{SourceLabels: gold, Source: plain, Target: plain}, same, base, Passed},
		"not a number":              {Gates{}, broken, base, Finite},
		"silent, by source labels":  {Gates{SourceLabels: gold}, silent, base, SourceScore},
		"silent, by source text":    {Gates{Source: plain}, silent, base, Agreement},
		"silent, by target text":    {Gates{Target: plain}, silent, base, Rates},
		"one type of event":         {Gates{Target: plain}, obsessed, base, Takeover},
		"no better, by labels":      {Gates{Target: plain, TargetLabels: gold}, same, base, TargetLabels},
		"better than what serves":   {Gates{Target: plain, TargetLabels: gold}, same, silent, Passed},
		"labels outrank the counts": {Gates{Target: plain, TargetLabels: gold}, obsessed, silent, Passed},
	} {
		c.gates.Base = base
		if verdict := must(c.gates.Judge(t.Context(), c.candidate, c.serving)); verdict.Gate != c.want || verdict.Reason == "" {
			t.Errorf("%s: got %+v, want the gate %s", name, verdict, c.want)
		}
	}
}

func TestARoundChangesTheExtractorAndNeitherTheParserNorTheBase(t *testing.T) {
	base, gold := fixture(t)
	sentences := labelled.WordsOf(gold[:20])
	before := must(base.Propose(sentences))
	round := Round{
		Method: Method{Graph: da4jie.Chain, Lambda: 1, SelfTraining: true, MaskedWords: true},
		Base:   base, Source: gold[20:50], Target: labelled.Unlabelled(labelled.WordsOf(gold[50:])), Steps: 4, Seed: 1,
	}
	adapted, dir := must(round.Run(t.Context())), t.TempDir()
	defer adapted.Close()
	if err := adapted.Save(dir); err != nil {
		t.Fatal(err)
	}
	shared, whole := must(base.LoadAdapted(dir)), must(joint.Load(dir, "", base.Device))
	defer shared.Close()
	defer whole.Close()
	after := must(shared.Propose(sentences))
	if !reflect.DeepEqual(after, must(whole.Propose(sentences))) {
		t.Error("the folder gives other results on its own than beside its base")
	}
	if reflect.DeepEqual(before, after) || !reflect.DeepEqual(before, must(base.Propose(sentences))) {
		t.Error("the copy should have changed, and the base not")
	}
	if !slices.EqualFunc(before, after, func(a, b joint.Analysis) bool { return slices.Equal(a.Tree, b.Tree) }) {
		t.Error("the trees changed")
	}
	if _, err := whole.LoadAdapted(dir); err == nil {
		t.Error("a model was accepted beside another base than its own")
	}
	if round.Target[0].HasFacts() {
		t.Error("the round wrote its own labels into the caller's sentences")
	}
}
