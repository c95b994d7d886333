//go:build servers

package elastic

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	et "factmill/sinks/elastic/elastictest"
)

// behind returns the options for a cluster that is reached through a fault.
func behind(t *testing.T, cluster *et.Cluster, f fault) Options {
	p := newProxy(t, httptest.NewServer)
	p.set(f)
	o := Options{Search: cluster.Search, Schema: et.Schema, Logger: slog.New(slog.DiscardHandler)}
	o.Search.Addresses = []string{p.URL}
	return o
}

func TestIndicesAreCreatedWhereShardSettingsAreRefused(t *testing.T) {
	indices := must(Open(behind(t, et.New(t), func(e *exchange) bool {
		switch {
		case bytes.Contains(e.body, []byte(`"settings"`)):
			return e.reply(http.StatusBadRequest, []byte(`{"error": {"type": "illegal_argument_exception",
				"reason": "Settings [index.number_of_shards] are not available when running in serverless mode"}}`))
		case strings.Contains(e.request.URL.Path, "/_stats"):
			return e.reply(http.StatusGone, []byte(`{"error": {"type": "api_not_available_exception",
				"reason": "Request for uri [/_stats] with method [GET] exists but is not available when running in serverless mode"}}`))
		}
		return false
	})))
	if _, err := indices.Setup(t.Context()); err != nil {
		t.Fatal(err)
	}
	if list, err := indices.Generations(t.Context()); err != nil || len(list) != 1 || !list[0].Live {
		t.Errorf("got %+v, %v", list, err)
	}
}

// The template stands for Elastic's own for logs-*-*, which the prefix logs-news meets.
func TestAPrefixThatADataStreamTemplateClaims(t *testing.T) {
	cluster := et.New(t)
	cluster.Do(http.MethodPut, "_index_template/~-streams", object{"index_patterns": []string{cluster.Search.Prefix + "-*"}, "priority": 100, "data_stream": object{}})
	unprivileged := must(Open(behind(t, cluster, func(e *exchange) bool {
		return strings.HasPrefix(e.request.URL.Path, "/_index_template") && e.refuse(http.StatusForbidden, "security_exception")
	})))
	if _, err := unprivileged.Setup(t.Context()); err == nil || !strings.Contains(err.Error(), "for data streams: choose another search.prefix") {
		t.Errorf("without the privilege: %v", err)
	}
	r := attach(t, cluster)
	r.write(r.put("a", "k", 1, 2))
	if rows := r.Find("~-events", nil); len(rows) != 2 {
		t.Errorf("got %v", rows)
	}
}
