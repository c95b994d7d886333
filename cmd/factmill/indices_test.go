//go:build servers

package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"factmill/deploy/local/servertest"
	"factmill/sinks/elastic/elastictest"
	"factmill/sinks/elastic/elastictest/stories"
)

func TestIndicesFromSetupToDrop(t *testing.T) {
	cluster := elastictest.New(t)
	kibana := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"success": true}`))
	}))
	defer kibana.Close()
	t.Setenv("FACTMILL_SEARCH_ADDRESSES", elastictest.Address())
	t.Setenv("FACTMILL_SEARCH_PREFIX", cluster.Search.Prefix)
	t.Setenv("FACTMILL_SEARCH_KIBANA_ADDRESS", kibana.URL)
	broker := servertest.NewKafka(t, servertest.Broker)
	t.Setenv("FACTMILL_KAFKA_BROKERS", servertest.Broker)
	t.Setenv("FACTMILL_KAFKA_DEAD_LETTER_TOPIC", broker.Reserve())
	t.Setenv("FACTMILL_KAFKA_ERASURE_TOPIC", broker.Reserve())
	expect := func(line, says string) {
		t.Helper()
		got, _, err := invoke(t, "", strings.Fields(line)...)
		if err != nil {
			got = "error: " + err.Error()
		}
		if got = strings.Join(strings.Fields(got), " "); !strings.Contains(got, says) {
			t.Errorf("%s gave %q, want %q", line, got, says)
		}
	}

	expect("delete --id wire", "no indices under the prefix")
	expect("reanalyse", "no indices under the prefix")
	expect("setup --export -", `"type":"dashboard"`)
	expect("setup", "is ready. The dashboard is at "+kibana.URL)
	stories.Index(t, cluster)
	expect("delete", "error: nothing is selected")
	expect("delete --older-than 6m", "such as 90d")
	expect("delete --before= --site wire.example", "write the date as")
	expect("delete --older-than 30d --dry-run", `"About archive" Would erase 1 document;`)
	expect("generations", "1 yes 14")
	expect("delete --older-than 30d", "Erased 1 document.")
	expect("delete --site wire.example --site reprint.example", "Erased 2 documents.")
	expect("generations promote 2", "generations there: 1")
	expect("reanalyse --generation 2", "generations there: 1")
	expect("setup --generation 2", "Generation 2")
	expect("generations promote 2", "It got 3 deletions and 11 documents from generation 1.")
	expect("generations drop 1", "Dropped")
	expect("generations", "SIZE 2 yes 11")
}

func TestReviewReadsTheIndex(t *testing.T) {
	cluster := elastictest.New(t)
	t.Setenv("FACTMILL_SEARCH_ADDRESSES", elastictest.Address())
	t.Setenv("FACTMILL_SEARCH_PREFIX", cluster.Search.Prefix)
	stories.Index(t, cluster)
	out := filepath.Join(t.TempDir(), "labels.jsonl")
	reviewInTerminal(t, []string{"--domain", "news", "--out", out, "--count", "2"},
		[2]string{"Sentence 1 of 2", "\rq"}, [2]string{"1 labelled sentence in", ""})
}
