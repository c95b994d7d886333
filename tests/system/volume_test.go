//go:build servers && soak

package system

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"factmill/deploy/local/servertest"
)

var volume = flag.Int("records", 100_000, "how many records TestManyRecordsUnderFaults sends")

// TestManyRecordsUnderFaults has the default settings but for names, addresses and outputs. Its records, of one
// sentence, are of the domain that is adapted to. The first replica is never stopped, so that its memory can be watched.
func TestManyRecordsUnderFaults(t *testing.T) {
	r := newFaultRun(t, 1)
	r.domains, r.spared, r.traffic.brief = [2]string{"forum", "news"}, 1, true
	r.start()
	source, articles := newTraffic(*seed+1, 8), []string{}
	for i := range 600 {
		id, text := fmt.Sprint("article-", i), source.text()
		r.traffic.texts[id], articles = text, append(articles, fmt.Sprintf(`{"id": %q, "text": %q}`, id, text))
	}
	r.broker.Put(r.other, 0, servertest.Values(articles...)...)

	var resident []float64
	watched := r.replicas[0]
	r.goThrough(*volume, 1+*volume/50_000, func() {
		r.awaitCaughtUp()
		resident = append(resident, watched.metric("process_resident_memory_bytes")/1e6)
		t.Logf("%6d records: resident %.0f MB, %v goroutines, %v open files, %.0f s of CPU, %.0f s of adaptation, incidents %.0f s behind",
			r.traffic.made, resident[len(resident)-1], watched.metric("go_goroutines"), watched.metric("process_open_fds"), watched.metric("process_cpu_seconds_total"),
			watched.metric("factmill_adapt_work_seconds_total")+r.replicas[1].metric("factmill_adapt_work_seconds_total"), watched.metric("factmill_incidents_lag_seconds"))
	})
	r.broker.AwaitCommitted(r.group, r.other, 0, int64(len(articles)))
	r.finish()

	// Adapted weights may find other facts, so there is no undisturbed run to compare those with.
	compareTexts(t, "disturbed", r.indices, r.traffic.texts)
	t.Logf("%d documents with %d fact rows", len(r.traffic.texts), len(facts(t, r.indices)))
	third := len(resident) / 3
	if middle, last := slices.Max(resident[third:2*third]), slices.Max(resident[2*third:]); last > 1.1*middle {
		t.Errorf("resident memory peaked at %.0f MB in the middle third and at %.0f MB in the last", middle, last)
	}
}
