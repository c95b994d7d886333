package documents

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"factmill/document"
	"factmill/stages/clean"
	"factmill/stages/segment"
	"factmill/training/labels"
)

func TestAWrongLinkCountsAsTheWrongPerson(t *testing.T) {
	const text = "Ana Roos met Eva Lind and she was arrested Monday."
	at := func(words string) labels.Bytes {
		start := strings.Index(text, words)
		return labels.Bytes{start, start + len(words)}
	}
	labelled := labels.Document{
		End: len(text), Text: labels.Text{Body: text, Published: time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC)},
		Mentions: []labels.Mention{{At: at("Ana Roos"), Type: "PER", Entity: 1}, {At: at("Eva Lind"), Type: "PER", Entity: 2}, {At: at("she"), Type: "per", Entity: 2}, {At: at("Monday"), Type: "TIME"}},
		Events:   []labels.Event{{At: at("arrested"), Type: "Arrest", Roles: map[string][]int{"person": {2}, "time": {3}}}},
	}
	annotate := func(docs []*document.Document) error {
		clean.Document(docs[0])
		segment.Document(docs[0])
		return nil
	}
	for _, c := range []struct {
		name, date string
		want       []string
	}{
		{"Eva Lind", "2026-03-02", []string{"pronouns: precision 100.0% 1 of 1", "pronouns: recall 100.0% 1 of 1", "wrong person 0.0% 0 of 1", "own sentence: right 100.0% 1 of 1"}},
		{"Ana Roos", "2026-03-09", []string{"pronouns: precision 0.0% 0 of 1", "wrong person 100.0% 1 of 1", "wrong link 100.0% 1 of 1", "own sentence: right 0.0% 0 of 1"}},
	} {
		finish := func(doc *document.Document) {
			s := doc.Sentences[0]
			s.Mentions = []document.Mention{
				{Words: document.Words{First: 0, End: 2}, Type: "PER", Kind: document.Name, Canonical: "Ana Roos"},
				{Words: document.Words{First: 3, End: 5}, Type: "PER", Kind: document.Name, Canonical: "Eva Lind"},
				{Words: document.Words{First: 6, End: 7}, Type: "PER", Kind: document.Pronoun, Canonical: c.name},
			}
			s.Events = []document.Event{{Trigger: document.Words{First: 8, End: 9}, Type: "Arrest", Date: c.date, Arguments: []document.Argument{{Role: "person", Mention: 2}}}}
		}
		var out strings.Builder
		if err := Evaluate(&out, io.Discard, []labels.Document{labelled}, annotate, finish, func(*document.Document) {}); err != nil {
			t.Fatal(err)
		}
		for _, want := range c.want {
			if !strings.Contains(regexp.MustCompile(" +").ReplaceAllString(out.String(), " "), want) {
				t.Errorf("want %q in\n%s", want, &out)
			}
		}
	}
}
