//go:build servers

package system

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"factmill/deploy/local/servertest"
)

func TestTheSamplesFlowFromKafkaIntoTheIndices(t *testing.T) {
	broker, indices := servertest.NewKafka(t, servertest.Broker), servertest.NewIndices(t, servertest.Search)
	news, forum := broker.Reserve(), broker.Reserve()
	config := fmt.Sprintf(`
kafka: {brokers: [%q], group: %s, dead_letter_topic: %s}
topics: [{name: %s, domain: news}, {name: %s, domain: forum}]
search: {addresses: [%q], prefix: %s}
`, servertest.Broker, servertest.Name(), broker.Reserve(), news, forum, servertest.Search, indices.Prefix)
	factmill := newProgram(t, config)

	documents := 0
	for topic, path := range map[string]string{news: "samples/news.jsonl", forum: "samples/forum.jsonl"} {
		text, err := os.ReadFile(filepath.Join(servertest.Root(), path))
		servertest.Must(t, err)
		lines := strings.Count(string(text), "\n")
		if got, want := factmill.run("feed", topic, path), fmt.Sprintf("%s: %d sent\n", topic, lines); got != want {
			t.Errorf("feed printed %q, want %q", got, want)
		}
		documents += lines
	}
	factmill.run("feed", news, save(t, `{"id": "porto", "text": "Three people died in Porto on Monday."}`))
	documents++
	factmill.run("check")
	service := factmill.startReplica()
	awaitOutcome := func(outcome string, want int) {
		t.Helper()
		servertest.Eventually(t, func() error {
			if got := service.metric(`factmill_records_total{outcome="` + outcome); got != float64(want) {
				return fmt.Errorf("%v records are %s, want %d", got, outcome, want)
			}
			return nil
		})
	}
	awaitOutcome("indexed", documents)
	service.await("/readyz")
	service.await("/healthz")

	t.Run("all documents are indexed", func(t *testing.T) {
		if got := len(indices.Rows("documents", "")); got != documents {
			t.Errorf("%d documents, want %d", got, documents)
		}
	})
	t.Run("a death is found by its place", func(t *testing.T) {
		deaths := indices.Rows("events", `{"bool": {"filter": [{"term": {"type": "Die"}}, {"match": {"roles.place.text": "Porto"}}]}}`)
		if len(deaths) != 1 {
			t.Errorf("deaths in Porto: %v\nall deaths: %v", deaths, indices.Rows("events", `{"term": {"type": "Die"}}`))
		}
		for _, row := range deaths {
			if row["id"] != "porto" || !strings.Contains(fmt.Sprint(row["evidence"]), "died in Porto") {
				t.Errorf("the article does not bear out %v", row)
			}
		}
	})

	factmill.configure(config + fmt.Sprintf("skip: {sites: [flood.example]}\nevents_file: %q\n", filepath.Join(servertest.Root(), "samples/events.yaml")))
	servertest.Eventually(t, func() error {
		if !strings.Contains(service.logged(), "event types from examples in force") {
			return fmt.Errorf("no reload in %s", service.logged())
		}
		return nil
	})
	factmill.run("feed", forum, save(t, `{"text": "Buy now.", "url": "https://flood.example/1"}`, `{"id": "x", "zork": "Ana left."}`))
	awaitOutcome("skipped", 1)
	awaitOutcome("dead_letter", 1)
	factmill.run("feed", news, save(t, `{"id": "cars", "text": "Toyota recalled 5,000 cars."}`))
	awaitOutcome("indexed", documents+1)
	if rows := indices.Rows("events", `{"bool": {"filter": [{"term": {"type": "Recall"}}, {"term": {"roles.maker": "Toyota"}}]}}`); len(rows) != 1 {
		t.Errorf("a type that a reload added is not found by its role: %v", rows)
	}
	service.terminate()
	if report := factmill.run("check"); strings.Count(report, "lag: 0)") != 2 {
		t.Errorf("after SIGTERM, not all is committed:\n%s", report)
	}

	factmill.configure(strings.Replace(config, "domain: forum", "mapping: {text: zork}", 1))
	if got := factmill.run("replay"); got != "indexed 1, deleted 0, skipped 0, failed again 0\n" {
		t.Errorf("replay printed %q", got)
	}
	if waiting := factmill.run("replay", "--dry-run"); waiting != "" || indices.Texts("documents")["x"] != "Ana left." {
		t.Errorf("the replay did not index the mended record; waiting: %s", waiting)
	}
}

// save returns the path of a JSON Lines file.
func save(t *testing.T, lines ...string) string {
	path := filepath.Join(t.TempDir(), "records.jsonl")
	servertest.Must(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}
