//go:build servers

package system

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"factmill/deploy/local/servertest"
	"factmill/training/sentences"
)

func postOf(t testing.TB, id, text string) string {
	record, err := json.Marshal(map[string]string{"id": id, "text": text})
	servertest.Must(t, err)
	return string(record)
}

func (r *replica) awaitMetric(prefix string, want float64) {
	r.t.Helper()
	servertest.Eventually(r.t, func() error {
		if got := r.metric(prefix); got != want {
			return fmt.Errorf("%s is %g, want %g", prefix, got, want)
		}
		return nil
	})
}

func TestTwoReplicasFollowAPromotionAndARollback(t *testing.T) {
	broker, indices := servertest.NewKafka(t, servertest.Broker), servertest.NewIndices(t, servertest.Search)
	news, forum, state := broker.Topic(1), broker.Topic(2), t.TempDir()
	factmill := newProgram(t, fmt.Sprintf(`
kafka: {group: %s, dead_letter_topic: %s, session_timeout: 6s}
topics: [{name: %s, domain: news}, {name: %s, domain: forum}]
search: {prefix: %s}
adapt: {dir: %s, share: 1, buffer: {least: 60}, method: {steps: 3}}
`, servertest.Name(), broker.Reserve(), news, forum, indices.Prefix, state))
	replicas := []*replica{factmill.startReplica(), factmill.startReplica()}
	for _, r := range replicas {
		r.await("/readyz")
	}
	// The trainer must be settled, or a rebalance would only start the round again.
	servertest.Eventually(t, func() error {
		if !strings.Contains(replicas[0].logged()+replicas[1].logged(), "partitions=0") {
			return fmt.Errorf("no replica has been told that it does not train")
		}
		return nil
	})
	const secret, retracted = "They say that the baker from Zanzibar was there.", "I think that the plumber from Quito was not there."
	posts := []string{postOf(t, "secret", secret), postOf(t, "retracted", retracted), `{"id": "retracted", "deleted": true}`}
	sentences, _, err := sentences.Read()
	servertest.Must(t, err)
	for i, sentence := range sentences[:90] {
		posts = append(posts, postOf(t, fmt.Sprint(i), strings.Join(sentence.Words, " ")))
	}
	broker.Put(forum, 0, servertest.Values(posts...)...)

	var version string
	servertest.Eventually(t, func() error {
		listing := factmill.run("models")
		if version = strings.Fields(listing)[4]; !strings.HasPrefix(version, "forum-") {
			return fmt.Errorf("nothing is promoted:\n%s", listing)
		}
		return nil
	})
	// expect sends a document to each partition, and so to each replica.
	expect := func(step, want string) {
		t.Helper()
		for _, r := range replicas {
			r.awaitMetric(fmt.Sprintf(`factmill_adapt_serving_info{domain="forum",version=%q}`, want), 1)
		}
		for i, model := range []string{want, want, "base-1"} {
			id := fmt.Sprint(step, i)
			broker.Put([]string{forum, forum, news}[i], i%2, servertest.Values(postOf(t, id, "Angela Merkel was born in Hamburg. Police arrested two men."))...)
			for index, filter := range map[string]string{"documents": "", "events": "", "relations": `, {"term": {"type": "born_in"}}`} {
				servertest.Eventually(t, func() error {
					rows := indices.Rows(index, fmt.Sprintf(`{"bool": {"filter": [{"term": {"id": %q}}, {"term": {"model": %q}}%s]}}`, id, model, filter))
					if len(rows) != 1 {
						return fmt.Errorf("%s has %d rows of %s from %s", index, len(rows), id, model)
					}
					return nil
				})
			}
		}
	}
	expect("promoted", version)
	sum := func(prefix string) float64 { return replicas[0].metric(prefix) + replicas[1].metric(prefix) }
	if trainers, promotions := sum("factmill_adapt_trainer"), sum(`factmill_adapt_rounds_total{domain="forum",outcome="promoted"`); trainers != 1 || promotions != 1 {
		t.Errorf("%g trainers made %g promotions", trainers, promotions)
	}
	factmill.run("models", "rollback")
	expect("rolled back", "base-1")
	factmill.run("models", "pin", version)
	expect("pinned", version)

	// The other replica takes over, with the buffer that the first one left.
	if replicas[1].metric("factmill_adapt_trainer") == 1 {
		replicas[0], replicas[1] = replicas[1], replicas[0]
	}
	replicas[0].terminate()
	replicas[1].awaitMetric("factmill_adapt_trainer", 1)
	buffered := func() string {
		text, err := os.ReadFile(filepath.Join(state, "forum", "buffer.json"))
		servertest.Must(t, err)
		return string(text)
	}
	if text := buffered(); !strings.Contains(text, "Zanzibar") || strings.Contains(text, "Quito") {
		t.Errorf("the buffer should have the baker and not the plumber: %s", text)
	}
	factmill.run("delete", "--id", "secret")
	if strings.Contains(buffered(), "Zanzibar") {
		t.Error("an erased document is still in the buffer's file")
	}
	replicas[1].terminate()
	if text := buffered(); strings.Contains(text, "Zanzibar") || !strings.Contains(text, `"id":"7"`) {
		t.Errorf("the trainer wrote an erased document back, or lost the others: %s", text)
	}
}
