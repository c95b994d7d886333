package elastic

import (
	"context"
	"fmt"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"factmill/sinks"
)

// Generation describes one set of the indices.
type Generation struct {
	Name      string
	Live      bool
	Documents int
	// Bytes is the size of the primary shards on disk.
	Bytes int64
}

// Generations lists the generations by name.
func (x *Indices) Generations(ctx context.Context) ([]Generation, error) {
	c, err := x.catalogOrFailFast(ctx)
	if err != nil {
		return nil, err
	}
	var list []Generation
	for _, g := range c.generations() {
		described := Generation{Name: g.name, Live: c.published(g) > 0}
		indices := c.existing(g)
		if err := x.client.refresh(ctx, indices...); err != nil {
			return nil, err
		}
		var count struct{ Count int }
		if err := x.client.call(ctx, func() esapi.Request {
			return esapi.CountRequest{Index: indices, Body: body(object{"query": term("sync.state", live)})}
		}, &count); err != nil {
			return nil, err
		}
		var stats struct {
			All struct {
				Primaries struct {
					Store struct {
						Bytes int64 `json:"size_in_bytes"`
					}
				}
			} `json:"_all"`
		}
		if err := x.client.call(ctx, func() esapi.Request {
			return esapi.IndicesStatsRequest{Index: indices, Metric: []string{"store"}}
		}, &stats); err != nil && !complainsOf(err, "serverless") { // which tells no sizes
			return nil, err
		}
		described.Documents, described.Bytes = count.Count, stats.All.Primaries.Store.Bytes
		list = append(list, described)
	}
	return list, nil
}

// Drop deletes a generation that is not live.
func (x *Indices) Drop(ctx context.Context, name string) error {
	c, err := x.catalogOrFailFast(ctx)
	if err != nil {
		return err
	}
	g, err := c.named(name)
	if err != nil {
		return err
	}
	if c.published(g) > 0 {
		return fmt.Errorf("generation %s is live: promote another one first", name)
	}
	return x.client.call(ctx, func() esapi.Request {
		return esapi.IndicesDeleteRequest{Index: c.existing(g), IgnoreUnavailable: new(true)}
	}, nil)
}

// Promotion makes a generation live.
type Promotion struct {
	Generation string
	// From is the generation to catch up with. Empty means the live one.
	From string
	// DropMissing leaves behind the documents that only From has. Deletions are carried regardless.
	DropMissing bool
	// Progress may be nil. It gets the number of rows examined since its last call.
	Progress func(rows int)
	// Follower, unless it is nil, is told what became of every incident.
	Follower sinks.IncidentFollower
}

// Promoted says what a promotion carried over.
type Promoted struct {
	// From is empty if there was nothing to catch up with.
	From string
	// Copied counts documents that the generation lacked, or had an older version of.
	Copied int
	// Deletions counts the markers that it lacked.
	Deletions int
	// Missing counts the documents that DropMissing left behind.
	Missing int
}

// Promote brings a generation up to date with the live one and swaps the
// aliases in one step. It then catches up once more, with what a running
// service wrote before it saw the swap.
func (x *Indices) Promote(ctx context.Context, p Promotion) (Promoted, error) {
	c, err := x.catalogOrFailFast(ctx)
	if err != nil {
		return Promoted{}, err
	}
	next, err := c.named(p.Generation)
	if err != nil {
		return Promoted{}, err
	}
	if _, err := x.usable(ctx, c, next); err != nil {
		return Promoted{}, err
	}
	if err := x.upgrade(ctx, next); err != nil {
		return Promoted{}, err
	}
	if err := x.ensureMerging(ctx, next, refuseLost); err != nil {
		return Promoted{}, err
	}
	merger := x.Merger(p.Follower)
	current, anyLive := c.live()
	previous := current
	if p.From != "" {
		if previous, err = c.named(p.From); err != nil {
			return Promoted{}, err
		}
		if anyLive && current != previous && current != next {
			return Promoted{}, fmt.Errorf("generation %s is live, and its deletions would be lost: leave out --from", current.name)
		}
	}
	if previous == (generation{}) || previous == next {
		return Promoted{}, x.updateAliases(ctx, c.swap(next))
	}
	carrier := &carrier{x: x, catalog: c, from: previous, to: next, promotion: p, result: Promoted{From: previous.name}}
	if err := carrier.run(ctx); err != nil {
		return Promoted{}, err
	}
	if err := merger.drain(ctx, next.name); err != nil {
		return Promoted{}, err
	}
	if err := x.updateAliases(ctx, c.swap(next)); err != nil {
		return Promoted{}, carrier.unfinished(err)
	}
	if err := carrier.run(ctx); err != nil {
		return Promoted{}, carrier.unfinished(err)
	}
	err = merger.drain(ctx, next.name)
	if err == nil && p.Follower != nil {
		err = x.writer(next, x.search.Bulk.Size).announce(ctx, p.Follower, c, previous)
	}
	if err != nil {
		return Promoted{}, carrier.unfinished(err)
	}
	return carrier.result, nil
}

func (c *carrier) unfinished(err error) error {
	// Not wrapped: an interrupt must show this advice too.
	return fmt.Errorf("%s; the aliases may have moved, so finish with `factmill generations promote %s --from %s`", err.Error(), c.to.name, c.from.name)
}

// swap lists the alias actions that make one generation live in place of any other.
func (c catalog) swap(next generation) []object {
	var actions []object
	for _, g := range c.generations() {
		for _, k := range everyKind {
			if alias := publicAlias(c.prefix, k); g != next && c.aliased(g.index(k), alias) {
				actions = append(actions, object{"remove": object{"index": g.index(k), "alias": alias}})
			}
		}
	}
	return append(append(actions, next.goLive()...), next.publishIncidents())
}

func (c catalog) existing(g generation) []string {
	return slices.DeleteFunc(g.indicesOf(everyKind), func(index string) bool { return !c.exists(index) })
}

// catalogOrFailFast reads the catalog, and does not wait for a server that is down.
func (x *Indices) catalogOrFailFast(ctx context.Context) (catalog, error) {
	c, err := x.retryingFor(noRetry).catalog(ctx)
	if r := refused(err); r.temporary() && r.status != noReply {
		return x.catalog(ctx)
	}
	return c, err
}

// usable returns a generation's fields, if it is complete and of a format that we read.
func (x *Indices) usable(ctx context.Context, c catalog, g generation) (map[kind]fields, error) {
	if err := c.checkComplete(g); err != nil {
		return nil, err
	}
	mapped, _, err := x.mapped(ctx, g)
	return mapped, err
}

// filledCatalog is catalogOrFailFast for a command that has no work without indices.
func (x *Indices) filledCatalog(ctx context.Context) (catalog, error) {
	c, err := x.catalogOrFailFast(ctx)
	if err == nil && len(c.generations()) == 0 {
		err = fmt.Errorf("%s has no indices under the prefix %q: check search.addresses and search.prefix", x.client.server, c.prefix)
	}
	return c, err
}

// CheckExists fails unless the configured generation, or else the live one, is there.
func (x *Indices) CheckExists(ctx context.Context) error {
	c, err := x.filledCatalog(ctx)
	if err == nil && x.search.Generation != "" {
		_, err = c.named(x.search.Generation)
	}
	return err
}
