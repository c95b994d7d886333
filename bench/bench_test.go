package bench

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"factmill/ingest/files"
	"factmill/stages/stagestest"
)

func stdin(r io.Reader) files.Source { return files.Source{Paths: []string{"-"}, Stdin: r} }

func TestBenchCountsAnalysedWordsAndTimesBothLoads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input := stagestest.Line("a", "It rained all day.") + stagestest.Line("b", "It snowed.") +
			stagestest.Line("c", "La police a arrêté deux hommes mardi après un incendie qui a détruit un entrepôt près du port de la ville.")
		r, err := Run(t.Context(), stagestest.SlowRunner(t), stdin(strings.NewReader(input)), 2)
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
