package elastic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

// pageSize bounds the rows of one read.
const pageSize = 500

// fetched is a row as a real-time read returns it.
type fetched struct {
	Found   bool            `json:"found"`
	Version int64           `json:"_version"`
	SeqNo   int64           `json:"_seq_no"`
	Term    int64           `json:"_primary_term"`
	Source  json.RawMessage `json:"_source"`
	Error   *cause          `json:"error"`
}

// fetch reads rows by id. Unlike a search it sees every acknowledged write.
// With no fields it returns the whole of each row.
func (c *client) fetch(ctx context.Context, index string, ids []string, fields ...string) ([]fetched, error) {
	preference, err := c.preference(ctx, index)
	if err != nil {
		return nil, err
	}
	return askInPages(ids, pageSize, func(page []string) ([]fetched, error) {
		var reply struct{ Docs []fetched }
		err := c.retry(ctx, func() error {
			reply.Docs = nil
			request := esapi.MgetRequest{Index: index, Body: body(object{"ids": page}), SourceIncludes: fields, Preference: preference}
			if err := c.once(ctx, request, &reply); err != nil {
				return err
			}
			return c.checkFetched(reply.Docs, len(page))
		})
		return reply.Docs, err
	})
}

// askInPages halves a page that the cluster finds too large. ask must give one answer for each question.
func askInPages[Q, A any](questions []Q, size int, ask func(page []Q) ([]A, error)) ([]A, error) {
	answers := make([]A, 0, len(questions))
	for len(answers) < len(questions) {
		page := questions[len(answers):min(len(questions), len(answers)+size)]
		switch more, err := ask(page); {
		case refused(err).status == http.StatusRequestEntityTooLarge && len(page) > 1:
			size = len(page) / 2
		case err != nil:
			return nil, err
		default:
			answers = append(answers, more...)
		}
	}
	return answers, nil
}

// checkFetched keeps a row that could not be read from passing for one that does not exist.
func (c *client) checkFetched(rows []fetched, want int) error {
	if len(rows) != want {
		return c.unreadable(fmt.Sprintf("%d results for %d ids", len(rows), want))
	}
	i := slices.IndexFunc(rows, func(row fetched) bool { return row.Error != nil })
	if i < 0 {
		return nil
	}
	// These errors come without a status.
	switch why := *rows[i].Error; why.Type {
	case "index_not_found_exception":
		return c.refusal(http.StatusNotFound, why)
	case "security_exception", "cluster_block_exception", "index_closed_exception":
		return c.refusal(http.StatusForbidden, why)
	default:
		return c.refusal(http.StatusServiceUnavailable, why)
	}
}

// shards tells whether every shard took part in a request.
type shards struct {
	Total, Failed int
}

func (c *client) checkShards(s shards, timedOut bool) error {
	if s.Failed > 0 || s.Total == 0 || timedOut {
		return c.refusal(http.StatusServiceUnavailable, cause{Reason: "not every shard answered"})
	}
	return nil
}

// refresh makes every acknowledged write visible to searches.
func (c *client) refresh(ctx context.Context, indices ...string) error {
	return c.retry(ctx, func() error {
		var reply struct {
			Shards shards `json:"_shards"`
		}
		if err := c.once(ctx, esapi.IndicesRefreshRequest{Index: indices}, &reply); err != nil {
			return err
		}
		return c.checkShards(reply.Shards, false)
	})
}

type hit struct {
	ID     string          `json:"_id"`
	Source json.RawMessage `json:"_source"`
	// Fields has the values that were asked for in place of the source.
	Fields map[string][]string `json:"fields"`
}

// scan visits, page by page, the rows of a documents index that match a query,
// all that were acknowledged before the call included. It pages by id, so visit
// may change the rows.
func (c *client) scan(ctx context.Context, index string, query object, fields []string, visit func([]hit) error) error {
	if err := c.refresh(ctx, index); err != nil {
		return err
	}
	return c.page(ctx, index, query, fields, visit)
}

// page is scan without the refresh, so it may miss the latest writes.
func (c *client) page(ctx context.Context, index string, query object, fields []string, visit func([]hit) error) error {
	return c.pageBy(ctx, index, "document", query, fields, visit)
}

// pageBy is page for an index whose rows have their id in another field.
func (c *client) pageBy(ctx context.Context, index, id string, query object, fields []string, visit func([]hit) error) error {
	search := object{"query": query, "size": pageSize, "sort": []string{id}, "_source": fields}
	for {
		hits, err := c.search(ctx, index, search)
		if err != nil || len(hits) == 0 {
			return err
		}
		search["search_after"] = []string{hits[len(hits)-1].ID}
		if err := visit(hits); err != nil || len(hits) < pageSize {
			return err
		}
	}
}

func (c *client) search(ctx context.Context, index string, search object) (hits []hit, err error) {
	preference, err := c.preference(ctx, index)
	if err != nil {
		return nil, err
	}
	search["track_total_hits"] = false
	err = c.retry(ctx, func() error {
		var reply struct {
			TimedOut bool   `json:"timed_out"`
			Shards   shards `json:"_shards"`
			Hits     struct{ Hits []hit }
		}
		request := esapi.SearchRequest{Index: []string{index}, Body: body(search), AllowPartialSearchResults: new(false), Preference: preference}
		if err := c.once(ctx, request, &reply); err != nil {
			return err
		}
		hits = reply.Hits.Hits
		return c.checkShards(reply.Shards, reply.TimedOut)
	})
	return hits, err
}

// preference sends reads to the primaries where OpenSearch replicates segments,
// since there a replica lags even after a refresh. Elasticsearch refuses "_primary".
func (c *client) preference(ctx context.Context, index string) (string, error) {
	if known, ok := c.preferences.Load(index); ok {
		preference, _ := known.(string)
		return preference, nil
	}
	var reply map[string]struct{ Settings, Defaults map[string]string }
	const setting = "index.replication.type"
	err := c.call(ctx, func() esapi.Request {
		return esapi.IndicesGetSettingsRequest{Index: []string{index}, Name: []string{setting}, FlatSettings: new(true), IncludeDefaults: new(true)}
	}, &reply)
	if err != nil {
		return "", err
	}
	preference := ""
	for _, found := range reply {
		if strings.EqualFold(cmp.Or(found.Settings[setting], found.Defaults[setting]), "SEGMENT") {
			preference = "_primary"
		}
	}
	c.preferences.Store(index, preference)
	return preference, nil
}
