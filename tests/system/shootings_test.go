//go:build servers && streams

package system

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"

	"factmill/deploy/local/servertest"
	"factmill/incidents"
	"factmill/training/shootings"
)

var corpora = flag.String("corpora", "", "the folder of the corpora, with shootings/dev.jsonl.gz")

func TestTwoReplicasMergeTheShootingsAsTheBriefDoes(t *testing.T) {
	articles, err := shootings.Read(*corpora, shootings.Dev)
	servertest.Must(t, err)
	gold, records := map[string]string{}, []string{}
	for _, a := range articles {
		record, err := json.Marshal(map[string]string{"id": a.ID, "url": a.URL, "published": a.Date, "title": a.Title, "text": a.Text})
		servertest.Must(t, err)
		gold[a.ID], records = a.Gold.Incident, append(records, string(record))
	}
	file := save(t, records...)

	broker, indices := servertest.NewKafka(t, servertest.Broker), servertest.NewIndices(t, servertest.Search)
	topic := broker.Topic(4)
	factmill := newProgram(t, fmt.Sprintf(`
kafka: {brokers: [%q], group: %s, dead_letter_topic: %s}
topics: [%s]
search: {addresses: [%q], prefix: %s}
causalgf: {starter: false}
model: {workers: 1}
`, servertest.Broker, servertest.Name(), broker.Reserve(), topic, servertest.Search, indices.Prefix))
	replicas := []*replica{factmill.startReplica(), factmill.startReplica()}
	sum := func(metric string) float64 { return replicas[0].metric(metric) + replicas[1].metric(metric) }
	for _, r := range replicas {
		servertest.Eventually(t, func() error {
			if held := strings.Count(r.await("/metrics"), "\nfactmill_kafka_lag_records{"); held != 2 {
				return fmt.Errorf("a replica holds %d partitions", held)
			}
			return nil
		})
	}
	factmill.run("feed", topic, file)
	for done := 0.0; done < float64(len(articles)); {
		servertest.Eventually(t, func() error {
			if now := sum(`factmill_records_total{outcome="indexed"`); now >= min(done+50, float64(len(articles))) {
				done = now
				return nil
			}
			return fmt.Errorf("the replicas are stuck after %v articles", done)
		})
	}
	awaitMerged(t, indices)
	for i, r := range replicas {
		t.Logf("replica %d indexed %v articles and merged %v reports", i, r.metric(`factmill_records_total{outcome="indexed"`), r.metric("factmill_incidents_reports_total"))
		r.terminate()
	}

	// An article counts by its main incident.
	brief := map[string]string{}
	lines := factmill.run("incidents", "--format", "jsonl", file)
	for line := range strings.Lines(lines) {
		var incident incidents.Incident
		servertest.Must(t, json.Unmarshal([]byte(line), &incident))
		for _, source := range incident.Documents {
			if source.Main {
				brief[source.ID] = incident.ID
			}
		}
	}
	briefF1 := pairwiseF1(brief, gold)
	t.Logf("the brief of %d articles: %d incidents, pairwise F1 %.1f", len(gold), strings.Count(lines, "\n"), briefF1)
	compare := func(how, generation string) {
		stored := map[string]string{}
		for _, row := range indices.Rows("reports."+generation, `{"term": {"by.main": true}}`) {
			stored[fmt.Sprint(row["report"].(map[string]any)["document_id"])] = fmt.Sprint(row["incident"])
		}
		f1 := pairwiseF1(stored, gold)
		t.Logf("%s: %d incidents, pairwise F1 %.1f, and %.1f against the brief", how, len(indices.Rows("incidents", "")), f1, pairwiseF1(stored, brief))
		if !(math.Abs(f1-briefF1) <= 2 && briefF1 > 50) {
			t.Error("that must be within 2 points of the brief's, and both far above chance")
		}
	}
	compare("two replicas", "1")

	// A promotion copies all into the empty generation first, so they are merged in the largest batches, as after an outage.
	factmill.run("run", "--generation", "2", "--since", "1ms", "--until-end", "--listen", "127.0.0.1:0")
	factmill.run("generations", "promote", "2")
	compare("as one backlog", "2")
}

// pairwiseF1 compares two groupings by the pairs that they put together.
func pairwiseF1(a, b map[string]string) float64 {
	pairs := func(groups map[string]string) (count int) {
		sizes := map[string]int{}
		for _, group := range groups {
			count += sizes[group]
			sizes[group]++
		}
		return count
	}
	both := map[string]string{}
	for id, group := range a {
		if other, there := b[id]; there {
			both[id] = group + " " + other
		}
	}
	return 200 * float64(pairs(both)) / float64(pairs(a)+pairs(b))
}
