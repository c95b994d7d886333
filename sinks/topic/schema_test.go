package topic

import (
	"bytes"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"factmill/config"
	"factmill/document"
	"factmill/incidents"
	"factmill/ingest/files"
	"factmill/pipeline"
	"factmill/sinks/jsonl"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func validator(name string) func(message []byte) error {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema := compiler.MustCompile("../../docs/schemas/" + name + ".schema.json")
	return func(message []byte) error {
		return schema.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(message))))
	}
}

func TestMessagesFitThePublishedSchemas(t *testing.T) {
	asDocument, asIncident := validator("document"), validator("incident")
	p := must(pipeline.Open(config.Default()))
	defer p.Close()
	var reports []incidents.Report
	source := files.Source{Paths: []string{"../../samples/news.jsonl", "../../samples/forum.jsonl"}}
	err := p.Analyse(t.Context(), source.Documents, func(doc *document.Document) error {
		for _, message := range [][]byte{must(jsonl.Marshal(doc)), briefOf(doc)} {
			if err := asDocument(message); err != nil {
				t.Errorf("document %s: %v", doc.ID, err)
			}
		}
		reports = append(reports, incidents.ReportsOf(doc)...)
		return nil
	})
	if err != nil || len(reports) == 0 {
		t.Fatalf("%d reports, %v", len(reports), err)
	}
	for _, incident := range must(incidents.Shipped()).Merge(reports) {
		message := must(marshal(incident))
		if err := asIncident(message); err != nil {
			t.Errorf("%s: %v", message, err)
		}
		if asDocument(message) == nil {
			t.Errorf("an incident passes for a document: %s", message)
		}
	}
}
