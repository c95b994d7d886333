package servertest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// Indices are the indices under a prefix of a test's own.
type Indices struct {
	Prefix string
	server string
	t      testing.TB
}

// NewIndices picks a prefix on a search server.
func NewIndices(t testing.TB, server string) *Indices {
	x := &Indices{Name(), server, t}
	t.Cleanup(x.Drop)
	return x
}

// Drop deletes every index under the prefix.
func (x *Indices) Drop() {
	var names map[string]any
	x.Call(http.MethodGet, x.Prefix+"-*/_alias", "", &names)
	for name := range names {
		x.Call(http.MethodDelete, name, "", new(any))
	}
}

// Call sends a request that must succeed, and decodes its reply.
func (x *Indices) Call(method, path, body string, reply any) {
	x.t.Helper()
	request, err := http.NewRequest(method, x.server+"/"+path, strings.NewReader(body))
	Must(x.t, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		x.t.Fatalf("%v (`make up` starts the servers)", err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	Must(x.t, err)
	if response.StatusCode >= http.StatusMultipleChoices {
		x.t.Fatalf("%s %s: %s", method, path, text)
	}
	Must(x.t, json.Unmarshal(text, reply))
}

// Row is the source of one row.
type Row map[string]any

// Rows returns, by _id, the acknowledged rows of an index or alias, such as
// "events" or "documents.2", that match a query; "" matches all.
func (x *Indices) Rows(index, query string) map[string]Row {
	x.t.Helper()
	if query == "" {
		query = `{"match_all": {}}`
	}
	index = x.Prefix + "-" + index
	x.Call(http.MethodPost, index+"/_refresh", "", new(any))
	rows := map[string]Row{}
	path, body := index+"/_search?scroll=1m", fmt.Sprintf(`{"size": 5000, "query": %s}`, query)
	for {
		var page struct {
			Scroll string `json:"_scroll_id"`
			Hits   struct {
				Hits []struct {
					ID     string `json:"_id"`
					Source Row    `json:"_source"`
				}
			}
		}
		x.Call(http.MethodPost, path, body, &page)
		if len(page.Hits.Hits) == 0 {
			x.Call(http.MethodDelete, "_search/scroll", fmt.Sprintf(`{"scroll_id": %q}`, page.Scroll), new(any))
			return rows
		}
		for _, hit := range page.Hits.Hits {
			rows[hit.ID] = hit.Source
		}
		path, body = "_search/scroll", fmt.Sprintf(`{"scroll": "1m", "scroll_id": %q}`, page.Scroll)
	}
}

// Texts returns the text of each document under an index or alias, by the document's own id.
func (x *Indices) Texts(index string) map[string]string {
	x.t.Helper()
	texts := map[string]string{}
	for _, row := range x.Rows(index, "") {
		texts[fmt.Sprint(row["id"])] = fmt.Sprint(row["text"])
	}
	return texts
}
