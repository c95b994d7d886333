package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"factmill/config"
)

// BulkTrial is a measurement of writes.
type BulkTrial struct {
	config.Bulk
	WordsPerSecond float64
	P99            time.Duration
}

func (t BulkTrial) String() string {
	return fmt.Sprintf("bulk documents %3d, size %7s, wait %5s: %6.0f words/s, p99 %s", t.Documents, t.Size, t.Wait, t.WordsPerSecond, t.P99.Round(time.Millisecond))
}

// BulkSweep measures the settings of search.bulk.
type BulkSweep struct {
	// Latency is the most that a document's write may take, at p99.
	Latency time.Duration
	// Pace is the words a second that the stages give.
	Pace float64
	// Measure writes so many words a second, or as many as it can if pace is zero.
	Measure func(ctx context.Context, bulk config.Bulk, pace float64) (BulkTrial, error)
}

// BulkChoice is the chosen settings' trials, at full load and at the pace of the stages.
type BulkChoice struct{ Loaded, Paced BulkTrial }

// Run takes the documents and the size that write fastest within the latency, which
// matter under a backlog. Then it takes the longest wait within it, which saves requests at the usual pace.
func (s BulkSweep) Run(ctx context.Context) (choice BulkChoice, err error) {
	best := func(bulk config.Bulk, pace float64, count int, vary func(*config.Bulk, int), better func(a, b BulkTrial) int) (chosen BulkTrial) {
		trials := make([]BulkTrial, count)
		for i := 0; i < count && err == nil; i++ {
			vary(&bulk, i)
			trials[i], err = s.Measure(ctx, bulk, pace)
		}
		return slices.MinFunc(trials, func(a, b BulkTrial) int {
			return cmp.Or(cmp.Compare(max(a.P99, s.Latency), max(b.P99, s.Latency)), better(a, b))
		})
	}
	faster := func(a, b BulkTrial) int { return cmp.Compare(b.WordsPerSecond, a.WordsPerSecond) }
	longer := func(a, b BulkTrial) int { return cmp.Compare(b.Wait, a.Wait) }
	documents, sizes := []int{10, 25, 50, 100, 200, 500}, []config.Size{config.MiB, 4 * config.MiB, 16 * config.MiB}
	waits := []time.Duration{0, s.Latency / 20, s.Latency / 5, s.Latency / 2}

	start := config.Bulk{Size: slices.Max(sizes), Wait: config.Default().Search.Bulk.Wait}
	choice.Loaded = best(start, 0, len(documents), func(b *config.Bulk, i int) { b.Documents = documents[i] }, faster)
	choice.Loaded = best(choice.Loaded.Bulk, 0, len(sizes), func(b *config.Bulk, i int) { b.Size = sizes[i] }, faster)
	choice.Paced = best(choice.Loaded.Bulk, s.Pace, len(waits), func(b *config.Bulk, i int) { b.Wait = min(waits[i], time.Second).Truncate(time.Millisecond) }, longer)
	return choice, err
}

// Report is YAML that goes with that of the stages.
func (s BulkSweep) Report(c BulkChoice) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# The search server took %.0f words a second, with a p99 of %s. At the pace of the stages p99 was %s.\n",
		c.Loaded.WordsPerSecond, c.Loaded.P99.Round(time.Millisecond), c.Paced.P99.Round(time.Millisecond))
	if max(c.Loaded.P99, c.Paced.P99) > s.Latency {
		fmt.Fprintf(&text, "# No bulk setting met %s, and these came nearest.\n", s.Latency)
	}
	if c.Loaded.WordsPerSecond < s.Pace {
		text.WriteString("# That is less than the stages give, so the writes will set the pace.\n")
	}
	fmt.Fprintf(&text, "search:\n  bulk:\n    documents: %d\n    size: %s\n    wait: %s\n", c.Paced.Documents, yamlSize(c.Paced.Size), c.Paced.Wait)
	return text.String()
}

func yamlSize(size config.Size) string { return strings.ReplaceAll(size.String(), " ", "") }
