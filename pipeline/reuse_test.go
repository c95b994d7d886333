package pipeline_test

import (
	"reflect"
	"testing"

	"factmill/config"
	"factmill/document"
	"factmill/ingest/files"
	"factmill/models/tensor"
	"factmill/pipeline"
	"factmill/stages"
)

func TestADocumentIsTheSameAloneInABatchAndFromReuse(t *testing.T) {
	if _, err := tensor.ChooseDevice("cpu", "int8"); err != nil {
		t.Skip(err)
	}
	cfg, err := config.Load("", config.Override{Key: "events_file", Value: "../samples/events.yaml"}, config.Override{Key: "model.device", Value: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	p, err := pipeline.Open(cfg)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	analyse := func(runner *stages.Runner) (docs []*document.Document) {
		source := files.Source{Paths: []string{"../samples/news.jsonl", "../samples/week.jsonl"}}
		err := pipeline.Run(t.Context(), runner, source.Documents, func(done pipeline.Result) error {
			docs = append(docs, done.Document)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return docs
	}
	runner, err := p.NewRunner(cfg)
	if err != nil {
		t.Fatal(err)
	}
	batched, given := analyse(runner), runner.Stats().Sentences
	reused := analyse(runner)
	if more := runner.Stats().Sentences - given; more != 0 {
		t.Errorf("%d sentences went to the model again", more)
	}
	runner.SetBatch(config.Batch{Sentences: 1})
	for i, alone := range analyse(runner) {
		for name, got := range map[string]*document.Document{"in a batch": batched[i], "from reuse": reused[i]} {
			if !reflect.DeepEqual(got.Sentences, alone.Sentences) || !reflect.DeepEqual(got.Incidents, alone.Incidents) {
				t.Errorf("%s differs %s", alone.ID, name)
			}
		}
	}
}
