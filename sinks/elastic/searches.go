package elastic

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

// searchesTogether bounds the searches in one request.
const searchesTogether = 100

// result is the answer to one of several searches.
type result struct {
	Status       int
	Error        *cause
	TimedOut     bool   `json:"timed_out"`
	Shards       shards `json:"_shards"`
	Hits         struct{ Hits []hit }
	Aggregations aggregated
}

// searchAll is search for many at once.
func (c *client) searchAll(ctx context.Context, index string, searches []object) ([]result, error) {
	preference, err := c.preference(ctx, index)
	if err != nil {
		return nil, err
	}
	header := []byte("{}")
	if preference != "" {
		header = encode(object{"preference": preference})
	}
	return askInPages(searches, searchesTogether, func(page []object) ([]result, error) {
		var lines []byte
		for _, search := range page {
			search["track_total_hits"] = false
			lines = fmt.Appendf(lines, "%s\n%s\n", header, encode(search))
		}
		var reply struct{ Responses []result }
		err := c.retry(ctx, func() error {
			reply.Responses = nil
			if err := c.once(ctx, esapi.MsearchRequest{Index: []string{index}, Body: bytes.NewReader(lines)}, &reply); err != nil {
				return err
			}
			return c.checkResults(reply.Responses, len(page))
		})
		return reply.Responses, err
	})
}

func (c *client) checkResults(results []result, want int) error {
	if len(results) != want {
		return c.unreadable(fmt.Sprintf("%d results for %d searches", len(results), want))
	}
	for _, r := range results {
		if r.Error != nil {
			return c.refusal(cmp.Or(r.Status, http.StatusServiceUnavailable), *r.Error)
		}
		if err := c.checkShards(r.Shards, r.TimedOut); err != nil {
			return err
		}
	}
	return nil
}

func decodeHits[T any](index string, hits []hit) ([]T, error) {
	rows := make([]T, len(hits))
	for i, h := range hits {
		if json.Unmarshal(h.Source, &rows[i]) != nil {
			return nil, unfit(index, "holds a row that factmill did not write")
		}
	}
	return rows, nil
}

// fetchAll returns the rows that exist, by id.
func fetchAll[T any](ctx context.Context, c *client, index string, ids []string, fields ...string) (map[string]*T, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	sources, err := c.fetch(ctx, index, ids, fields...)
	rows := map[string]*T{}
	for i, source := range sources {
		if source.Found {
			if rows[ids[i]] = new(T); json.Unmarshal(source.Source, rows[ids[i]]) != nil {
				return nil, unfit(index, "holds a row that factmill did not write")
			}
		}
	}
	return rows, err
}
