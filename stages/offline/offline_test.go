package offline

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/stages"
)

// slowModel takes a second for each batch, gives a flat parse, and fails on the word "poison".
type slowModel struct{}

func (slowModel) Version() string               { return "slow-1" }
func (slowModel) Cost(s *document.Sentence) int { return len(s.Tokens) }

func (slowModel) Annotate(sentences []*document.Sentence) error {
	time.Sleep(time.Second)
	for _, s := range sentences {
		if slices.Contains(s.Words(), "poison") {
			return errors.New("poisoned")
		}
		s.Tokens[0].Head = document.Root
	}
	return nil
}

func newRunner(t *testing.T) *stages.Runner {
	t.Helper()
	cfg := config.Default()
	cfg.Model.Workers = 1
	runner, err := stages.New(cfg, stages.Options{Model: slowModel{}})
	if err != nil {
		t.Fatal(err)
	}
	return runner
}

func line(id, text string) string { return fmt.Sprintf(`{"id": %q, "text": %q}`+"\n", id, text) }

func stdin(r io.Reader) Source { return Source{Paths: []string{"-"}, Stdin: r} }

func TestBadRecordsAreLoggedWithTheirPlaceAndTheRestGoOn(t *testing.T) {
	var logs bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&logs, nil)))
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.jsonl", []byte(line("a", "It rained.")+`{"id": "b", "text": `+"\n"+line("c", "It is poison.")+line("d", "Fine.")), 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		var ids []string
		source := Source{Paths: []string{"a.jsonl", "gone.jsonl", "-"}, Stdin: strings.NewReader(line("e", "It snowed."))}
		err := Extract(t.Context(), newRunner(t), source, func(doc *document.Document) error {
			ids = append(ids, doc.ID)
			return nil
		})
		if !slices.Equal(ids, []string{"a", "d", "e"}) || !errors.Is(err, ErrIncomplete) || !strings.HasPrefix(err.Error(), "3 of 6 records") {
			t.Errorf("got %q and %v", ids, err)
		}
	})
	for _, want := range []string{`"a.jsonl:2: `, `"a.jsonl:3: sentence 1: the model stage failed: poisoned"`, `"open gone.jsonl: no such file`} {
		if !strings.Contains(logs.String(), want) {
			t.Errorf("want %s in:\n%s", want, &logs)
		}
	}
}

func TestADocumentIsWrittenBeforeTheNextArrivesAndAWriteErrorEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input, feed := io.Pipe()
		defer feed.Close()
		send := func(id string) { go func() { _, _ = io.WriteString(feed, line(id, "It rained.")) }() }
		full := errors.New("the disk is full")
		send("first")
		err := Extract(t.Context(), newRunner(t), stdin(input), func(doc *document.Document) error {
			if doc.ID == "second" {
				return full
			}
			send("second")
			return nil
		})
		if !errors.Is(err, full) {
			t.Errorf("got %v", err)
		}
	})
}

func TestBenchCountsAnalysedWordsAndTimesBothLoads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input := line("a", "It rained all day.") + line("b", "It snowed.") +
			line("c", "La police a arrêté deux hommes mardi après un incendie qui a détruit un entrepôt près du port de la ville.")
		r, err := Bench(t.Context(), newRunner(t), stdin(strings.NewReader(input)), 2)
		if err != nil {
			t.Fatal(err)
		}
		// Alone, a document also waits the default 10 ms for its batch to fill.
		if r.Documents != 3 || r.Words != 6 || r.Batches != 1 || r.Padding != 0.2 || r.WordsPerSecond != 6 ||
			r.Loaded != (Latency{3, 1, 1}) || r.Alone != (Latency{2, 1.01, 1.01}) || r.PeakMemoryBytes < 1<<20 {
			t.Errorf("got %+v", r)
		}
		var text strings.Builder
		if err := r.WriteText(&text); err != nil || !strings.Contains(text.String(), "6 words/s, 3.0 documents/s") ||
			!strings.Contains(text.String(), "model            1.00 s  100.0%") {
			t.Errorf("got %v and\n%s", err, &text)
		}
	})
}

func TestPercentilesAreByNearestRank(t *testing.T) {
	var samples []time.Duration
	for i := range time.Duration(200) {
		samples = append(samples, (200-i)*time.Second)
	}
	if got := latencyOf(samples); got != (Latency{200, 100, 198}) {
		t.Errorf("got %+v", got)
	}
}
