package elastic

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

func (x *Indices) create(ctx context.Context, g generation, k kind) error {
	create := func(definition object) esapi.Request {
		return esapi.IndicesCreateRequest{Index: g.index(k), Body: body(definition)}
	}
	err := x.define(ctx, k, create)
	if complainsOf(err, "data streams only") {
		// Elastic's own templates claim names such as logs-*-* for data streams. Ours outranks them.
		if err = x.installTemplate(ctx, k); err != nil {
			return fmt.Errorf("the server keeps names such as %s for data streams: choose another search.prefix, "+
				"or run `factmill setup` once with the privilege manage_index_templates: %w", g.index(k), err)
		}
		err = x.define(ctx, k, create)
	}
	if err != nil && refused(err).kind != "resource_already_exists_exception" {
		return fmt.Errorf("creating the index %s: %w", g.index(k), err)
	}
	if k == incidentRows {
		x.keepSegmentsFew(ctx, g.index(k))
	}
	return nil
}

// keepSegmentsFew speeds up the search for candidates, which looks for some fifty keys in every segment. Elasticsearch lets
// an index with a @timestamp gather 32 segments of each size. Other servers refuse the setting, and merge sooner anyway.
func (x *Indices) keepSegmentsFew(ctx context.Context, index string) {
	_ = x.client.once(ctx, esapi.IndicesPutSettingsRequest{Index: []string{index}, Body: body(object{"index.merge.policy.merge_factor": 3})}, nil)
}

// checkCreate creates nothing: the server checks the permission before it sees that no index can have these settings.
func (x *Indices) checkCreate(ctx context.Context, index string) error {
	err := x.client.once(ctx, esapi.IndicesCreateRequest{Index: index, Body: body(object{"settings": object{"number_of_shards": 0}})}, nil)
	if status := refused(err).status; status == http.StatusBadRequest || status == http.StatusGone {
		return nil
	}
	return err
}

func (x *Indices) installTemplate(ctx context.Context, k kind) error {
	name := publicAlias(x.search.Prefix, k)
	err := x.define(ctx, k, func(definition object) esapi.Request {
		template := object{"index_patterns": []string{name + ".*"}, "priority": 200, "version": format, "template": definition}
		return esapi.IndicesPutIndexTemplateRequest{Name: name, Body: body(template)}
	})
	if err != nil {
		return fmt.Errorf("installing the index template %s: %w", name, err)
	}
	return nil
}

// define sends a request that holds an index's definition. Elastic Serverless
// manages shards itself and refuses their settings, so there it goes without any.
func (x *Indices) define(ctx context.Context, k kind, request func(definition object) esapi.Request) error {
	definition := x.definition(k)
	send := func() error { return x.client.call(ctx, func() esapi.Request { return request(definition) }, nil) }
	if err := send(); !complainsOf(err, "serverless") {
		return err
	}
	delete(definition, "settings")
	return send()
}

func (x *Indices) definition(k kind) object {
	codec := "best_compression"
	if slices.Contains(mergeKinds[:], k) {
		codec = "default" // Merging reads many rows for each that it writes.
	}
	return object{
		"mappings": x.layout.mapping(k),
		"settings": object{
			"number_of_shards":     x.search.Shards,
			"auto_expand_replicas": fmt.Sprintf("0-%d", x.search.Replicas),
			"codec":                codec,
			// A deleted row must keep its version for longer than a request that timed out can linger.
			"gc_deletes": "5m",
		},
	}
}

// complainsOf finds the refusals that have no type of their own.
func complainsOf(err error, words string) bool {
	r := refused(err)
	return (r.status == http.StatusBadRequest || r.status == http.StatusGone) && strings.Contains(r.reason, words)
}
