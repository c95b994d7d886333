// Package elastictest gives tests their own indices on the local search server,
// and annotated documents to put there.
package elastictest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"factmill/config"
)

// Row is a row's source, or any other JSON object.
type Row = map[string]any

// Cluster is a prefix on the server that `make up` starts.
type Cluster struct {
	t      testing.TB
	Search config.Search
}

// Address is where the local search server listens.
func Address() string {
	return "http://127.0.0.1:" + cmp.Or(os.Getenv("LOCAL_SEARCH_PORT"), "9200")
}

// New picks an unused prefix, and deletes whatever is under it when the test ends.
func New(t testing.TB) *Cluster {
	c := &Cluster{t, config.Default().Search}
	c.Search.Addresses = []string{Address()}
	c.Search.Prefix = "test-" + strings.ToLower(rand.Text()[:10])
	c.Search.Bulk.Wait = 10 * time.Millisecond
	c.Do(http.MethodGet, "_cluster/health", nil)
	t.Cleanup(func() {
		if indices := c.Do(http.MethodGet, "~-*/_alias", nil); len(indices) > 0 {
			c.Do(http.MethodDelete, strings.Join(slices.Collect(maps.Keys(indices)), ","), nil)
		}
		c.Try(http.MethodDelete, "_index_template/~-*", nil)
	})
	return c
}

// For returns the same cluster, reporting to a subtest.
func (c *Cluster) For(t testing.TB) *Cluster { return &Cluster{t, c.Search} }

// Try sends a request, with "~" in the path standing for the prefix. The body may be nil.
func (c *Cluster) Try(method, path string, body any) (status int, reply Row) {
	c.t.Helper()
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			c.t.Fatal(err)
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequest(method, Address()+"/"+strings.ReplaceAll(path, "~", c.Search.Prefix), content)
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatalf("%v: start the local servers with `make up`", err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		c.t.Fatalf("%s %s: %v", method, path, err)
	}
	return response.StatusCode, reply
}

// Do is Try for a request that must succeed.
func (c *Cluster) Do(method, path string, body any) Row {
	c.t.Helper()
	status, reply := c.Try(method, path, body)
	if status >= http.StatusMultipleChoices {
		c.t.Fatalf("%s %s: %d %v", method, path, status, reply)
	}
	return reply
}

// Find returns the rows of an index that match a query, by id. A nil query matches all.
func (c *Cluster) Find(index string, query any) map[string]Row {
	c.t.Helper()
	search := Row{"size": 10000}
	if query != nil {
		search["query"] = query
	}
	c.Do(http.MethodPost, index+"/_refresh", nil)
	rows := map[string]Row{}
	for _, hit := range At(c.Do(http.MethodPost, index+"/_search", search), "hits", "hits").([]any) {
		rows[At(hit, "_id").(string)] = At(hit, "_source").(Row)
	}
	return rows
}

// At follows keys into decoded JSON, and gives nil where one is missing.
func At(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(Row)
		value = object[key]
	}
	return value
}
