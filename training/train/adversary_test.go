package train

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"factmill/models/da4jie"
	"factmill/models/labelled"
	"factmill/models/weights"
	"factmill/training/corpus"
)

func TestTargetTextChangesTheModelThroughIrDAAlone(t *testing.T) {
	examples, err := corpus.ReadMarkup(strings.NewReader("[Police/per 1] {arrested/Arrest agent=1 person=2} [Ana Silva/PER 2] in [Porto/GPE]."), "news")
	if err != nil {
		t.Fatal(err)
	}
	hashOf := func(graph, target string) string {
		run := kitchenRun(t, 1)
		run.Data, run.Phases, run.Graph, run.Lambda = map[string][]labelled.Example{}, nil, graph, 1
		run.Labels, run.HeadRate = AddLabels, 1e-3 // IrDA needs heads that find spans
		if target != "" {
			run.Target = labelled.Unlabelled([][]string{strings.Fields(target)})
		}
		if err := run.Add("news", examples, 6); err != nil {
			t.Fatal(err)
		}
		return finish(t, run).SHA256
	}
	const post = "lol some guy attacked my mate in leeds"
	plain, aligned := hashOf(da4jie.Chain, ""), hashOf(da4jie.Chain, post)
	if aligned == plain {
		t.Error("the chain did not change the weights")
	}
	if hashOf(da4jie.Chain, post) != aligned {
		t.Error("the same run gave other weights")
	}
	if hashOf(da4jie.NoGraph, post) != plain {
		t.Error("target text changed the weights without a graph")
	}
}

func TestAPartOfCiSLThatIsOffLearnsNothingAndStaysOff(t *testing.T) {
	read := func(dir string) map[string]string {
		_, file, err := weights.Read(dir)
		if err != nil {
			t.Fatal(err)
		}
		arrays := map[string]string{}
		for _, name := range file.Names() {
			if array, _ := file.Read(name); strings.HasPrefix(name, "cisl.") {
				arrays[name] = string(array.Data)
			}
		}
		return arrays
	}
	run := kitchenRun(t, 8)
	run.Without = []string{"nodes", "pooling"}
	if finish(t, run); !maps.Equal(read(run.Out), read("")) {
		t.Error("CiSL's weights moved while it was off")
	}
	next := kitchenRun(t, 8)
	next.From, next.Without = run.Out, []string{"attention"}
	if got := finish(t, next).Without; !slices.Equal(got, []string{"attention", "nodes", "pooling"}) {
		t.Errorf("a model trained on from it is without %v", got)
	}
	whole := kitchenRun(t, 8)
	if finish(t, whole); maps.Equal(read(whole.Out), read("")) {
		t.Error("CiSL's weights did not move while it was on")
	}
}
