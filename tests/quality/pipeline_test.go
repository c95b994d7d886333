// Package quality checks the shipped weights, with the default config, on text
// that they were never trained on. Run it with -v to see the counts.
package quality

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"factmill/config"
	"factmill/document"
	"factmill/ingest/files"
	"factmill/pipeline"
)

// published is the publication time of every test document.
const published = "2024-06-12T09:00:00Z"

var (
	shipped *pipeline.Pipeline
	schema  document.Schema
)

func TestMain(m *testing.M) {
	if err := runWithModel(m); err != nil {
		fmt.Fprintln(os.Stderr, "loading the shipped model:", err)
		os.Exit(1)
	}
}

func runWithModel(m *testing.M) error {
	cfg := config.Default()
	cfg.Model.Device = "cpu"
	var err error
	if shipped, err = pipeline.Open(cfg); err != nil {
		return err
	}
	defer shipped.Close()
	schema = shipped.Base().Manifest.Schema
	m.Run() // the test binary exits with this result
	return nil
}

// analyse runs each text through all the stages, as a document of its own.
func analyse(t *testing.T, texts []string) []*document.Document {
	t.Helper()
	var input strings.Builder
	for _, text := range texts {
		if err := json.NewEncoder(&input).Encode(map[string]string{"text": text, "published": published}); err != nil {
			t.Fatal(err)
		}
	}
	var docs []*document.Document
	source := files.Source{Paths: []string{files.Stdin}, Stdin: strings.NewReader(input.String())}
	err := shipped.Analyse(t.Context(), source.Documents, func(doc *document.Document) error {
		docs = append(docs, doc)
		return nil
	})
	if err != nil || len(docs) != len(texts) {
		t.Fatalf("%d texts gave %d documents: %v", len(texts), len(docs), err)
	}
	return docs
}

// linesOf returns the lines of a file in testdata, without its comments.
func linesOf(t *testing.T, name string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

// event is an event with the sentence that its indices point into.
type event struct {
	document.Event
	sentence *document.Sentence
}

func eventsOf(doc *document.Document) []event {
	var events []event
	for _, sentence := range doc.Sentences {
		for _, e := range sentence.Events {
			events = append(events, event{e, sentence})
		}
	}
	return events
}

// describe lists a document's events and relations for a failure message.
func describe(doc *document.Document) string {
	var facts []string
	for _, s := range doc.Sentences {
		text := func(mention int) string { return doc.Slice(s.SpanOf(s.Mentions[mention].Words)) }
		for _, e := range s.Events {
			parts := []string{doc.Slice(s.SpanOf(e.Trigger)), string(e.Factuality)}
			for _, argument := range e.Arguments {
				parts = append(parts, argument.Role+"="+text(argument.Mention))
			}
			facts = append(facts, fmt.Sprintf("%s(%s)", e.Type, strings.Join(parts, ", ")))
		}
		for _, r := range s.Relations {
			facts = append(facts, fmt.Sprintf("%s(%s, %s)", r.Type, text(r.Head), text(r.Tail)))
		}
	}
	return fmt.Sprint(facts)
}
