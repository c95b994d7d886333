//go:build servers && soak

package system

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"factmill/deploy/local/servertest"
	"factmill/training/sentences"
)

var volume = flag.Int("records", 100_000, "how many records TestManyRecordsUnderFaults sends")

// TestManyRecordsUnderFaults has the default settings but for names, addresses and outputs. Its records, of one sentence,
// are of the domain that is adapted to. The first replica is never stopped, so that its memory can be watched.
func TestManyRecordsUnderFaults(t *testing.T) {
	r := newFaultRun(t, 1)
	r.domains, r.spared, r.traffic.brief = [2]string{"forum", "news"}, 1, true
	r.start()
	r.adapt()

	var resident []float64
	watched := r.replicas[0]
	r.goThrough(*volume, 1+*volume/50_000, func() {
		r.awaitCaughtUp()
		resident = append(resident, watched.metric("process_resident_memory_bytes")/1e6)
		t.Logf("%6d records: resident %.0f MB, %v goroutines, %v open files, %.0f s of CPU, incidents %.0f s behind",
			r.traffic.made, resident[len(resident)-1], watched.metric("go_goroutines"), watched.metric("process_open_fds"), watched.metric("process_cpu_seconds_total"),
			watched.metric("factmill_incidents_lag_seconds"))
	})
	r.finish()

	// Adapted weights may find other facts, so there is no undisturbed run to compare those with.
	compareTexts(t, "disturbed", r.indices, r.traffic.texts)
	t.Logf("%d documents with %d fact rows", len(r.traffic.texts), len(facts(t, r.indices)))
	third := len(resident) / 3
	if middle, last := slices.Max(resident[third:2*third]), slices.Max(resident[2*third:]); last > 1.1*middle {
		t.Errorf("resident memory peaked at %.0f MB in the middle third and at %.0f MB in the last", middle, last)
	}
}

// adapt sends varied sentences, since the traffic's templates would teach nothing, and waits for a round on them.
// That comes first because a replica that is behind does not train, and a rebalance ends its round.
func (r *faultRun) adapt() {
	all, _, err := sentences.Read()
	servertest.Must(r.t, err)
	r.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	var posts []story
	for i, sentence := range all[:3000] {
		id := fmt.Sprint("varied-", i)
		posts = append(posts, r.traffic.under(id, postOf(r.t, id, strings.Join(sentence.Words, " "))))
	}
	r.send(posts...)
	r.awaitCaughtUp()
	if r.traffic.texts = r.indices.Texts("documents"); len(r.traffic.texts) != len(posts) { // Cleaning may have changed some.
		r.t.Fatalf("%d of %d posts are indexed", len(r.traffic.texts), len(posts))
	}
	sum := func(metric string) float64 { return r.replicas[0].metric(metric) + r.replicas[1].metric(metric) }
	peak := 0.0
	for worked := 0.0; sum("factmill_adapt_rounds_total") == 0; time.Sleep(time.Second) {
		servertest.Eventually(r.t, func() error {
			if now := sum("factmill_adapt_work_seconds_total"); now > worked || sum("factmill_adapt_rounds_total") > 0 {
				worked = now
				return nil
			}
			return fmt.Errorf("the round stands still after %.0f s of work", worked)
		})
		for _, replica := range r.replicas {
			peak = max(peak, replica.metric("process_resident_memory_bytes")/1e6)
		}
	}
	r.t.Logf("a round took %.0f s of work, and at most %.0f MB:\n%s", sum("factmill_adapt_work_seconds_total"), peak, r.replicas[0].run("models"))
}
