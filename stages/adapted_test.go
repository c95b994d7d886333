package stages

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"factmill/config"
	"factmill/document"
)

// signing is a model version that leaves its name on each sentence.
type signing struct {
	*double
	name string
}

func (m signing) Version() string { return m.name }

func (m signing) Annotate(sentences []*document.Sentence) error {
	for _, s := range sentences {
		s.Tokens[0].Dep = m.name
	}
	return m.double.Annotate(sentences)
}

func TestADocumentMeetsOneVersionAndNamesIt(t *testing.T) {
	var asked atomic.Int64
	adapted := func(domain string) Model {
		if domain != "forum" {
			return nil
		}
		return signing{&double{}, fmt.Sprint("forum-", asked.Add(1)/5)}
	}
	r := newTestRunner(t, Options{Model: signing{&double{}, "base"}, Adapted: adapted}, 3, config.Batch{Tokens: 32})
	in := make(chan Item[int], 200)
	for i := range cap(in) {
		in <- Item[int]{Document: &document.Document{Domain: []string{"news", "forum"}[i%2], Text: strings.Repeat("a b c\n", 1+i%20)}}
	}
	close(in)
	seen := map[string]bool{}
	for _, item := range collect(Run(t.Context(), r, in)) {
		doc := item.Document
		seen[doc.Model] = true
		for _, s := range doc.Sentences {
			if s.Tokens[0].Dep != doc.Model || (doc.Model == "base") != (doc.Domain == "news") {
				t.Fatalf("a %s document names %s, and has a sentence from %s", doc.Domain, doc.Model, s.Tokens[0].Dep)
			}
		}
	}
	if len(seen) != 22 {
		t.Errorf("saw the versions %v", seen)
	}
}
