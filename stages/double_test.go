package stages

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
)

// double is a model that tags each token with its own text, and misbehaves on certain words.
type double struct {
	// memory is the most sentences that a call survives; 0 means any number.
	memory int
	// duration is how long a call takes.
	duration func() time.Duration
	// fails, if set, says whether the call with this number does, as every one would after the loss of a GPU.
	fails func(call int) bool

	mu                   sync.Mutex
	batches              []int
	running, mostRunning int
}

func (*double) Version() string { return "double-1" }

func (*double) Cost(s *document.Sentence) int {
	if slices.Contains(s.Words(), "uncountable") {
		panic("cannot count")
	}
	return len(s.Tokens)
}

func (m *double) Annotate(sentences []*document.Sentence) error {
	m.mu.Lock()
	m.batches = append(m.batches, len(sentences))
	call := len(m.batches)
	m.running++
	m.mostRunning = max(m.mostRunning, m.running)
	var duration time.Duration
	if m.duration != nil {
		duration = m.duration()
	}
	m.mu.Unlock()
	time.Sleep(duration)
	m.mu.Lock()
	m.running--
	m.mu.Unlock()

	if m.fails != nil && m.fails(call) {
		return errors.New("CUDA error")
	}
	if m.memory > 0 && len(sentences) > m.memory {
		return errors.New("out of memory")
	}
	for _, s := range sentences {
		for i, token := range s.Tokens {
			switch token.Text {
			case "poison":
				return errors.New("poisoned")
			case "explosive":
				panic("exploded")
			case "lengthy":
				s.Notes = []string{"capped at 100%"}
			}
			s.Tokens[i].Tag = token.Text
		}
	}
	return nil
}

// faults are the words that fail a document, with the error that each gives.
var faults = map[string]string{
	"poison":       "the model stage failed: poisoned",
	"explosive":    "the model stage failed: panic: exploded",
	"uncountable":  "the batch stage failed: panic: cannot count",
	"unsplittable": "the split stage failed: panic: unsplittable",
	"unstampable":  "the stamp stage failed: unstampable",
}

func panicOn(word string, doc *document.Document) {
	if strings.Contains(doc.Text, word) {
		panic(word)
	}
}

// split makes a sentence of each line.
func split(doc *document.Document) {
	panicOn("unsplittable", doc)
	doc.Foreign = strings.Contains(doc.Text, "étranger")
	for line := range strings.Lines(doc.Text) {
		s := &document.Sentence{}
		for word := range strings.FieldsSeq(line) {
			s.Tokens = append(s.Tokens, document.Token{Text: word})
		}
		doc.Sentences = append(doc.Sentences, s)
	}
}

// stamp shows that the last stage ran, and that it ran after the model.
func stamp(doc *document.Document) error {
	if strings.Contains(doc.Text, "unstampable") {
		return errors.New("unstampable")
	}
	doc.Story = fmt.Sprint("tagged: ", tagged(doc))
	return nil
}

func tagged(doc *document.Document) bool {
	return !slices.ContainsFunc(doc.Sentences, func(s *document.Sentence) bool {
		return slices.ContainsFunc(s.Tokens, func(token document.Token) bool { return token.Tag != token.Text })
	})
}

func newTestRunner(t *testing.T, options Options, workers int, settings config.Batch) *Runner {
	t.Helper()
	cfg := config.Default()
	cfg.Model.Workers, cfg.Batch = workers, settings
	r, err := New(cfg, options)
	if err != nil {
		t.Fatal(err)
	}
	r.prepare, r.finish = []textStage{{"split", infallible(split)}}, []textStage{{"stamp", stamp}}
	return r
}

// queued returns a closed input with a document for each text, acknowledged by its index.
func queued(texts ...string) chan Item[int] {
	in := make(chan Item[int], len(texts))
	for i, text := range texts {
		in <- Item[int]{Document: &document.Document{Text: text}, Ack: i}
	}
	close(in)
	return in
}

func collect[A any](out <-chan Item[A]) []Item[A] {
	var items []Item[A]
	for item := range out {
		items = append(items, item)
	}
	return items
}
