package elastic

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/elastic/go-elasticsearch/v8/esapi"

	"factmill/config"
	"factmill/sinks"
)

// Indices sets up and maintains the indices under one prefix. Unlike a Sink, it
// gives up on a server that stays in trouble; every operation is safe to repeat.
type Indices struct {
	client *client
	search config.Search
	layout layout
	// follower, analyse and quiet are those of the Options.
	follower sinks.Follower
	analyse  Analyse
	quiet    bool
}

// Open returns the configured indices without contacting the server. Only Setup needs the schema and topics.
func Open(o Options) (*Indices, error) { return newIndices(o, briefly) }

func newIndices(o Options, retryLimit time.Duration) (*Indices, error) {
	c, err := newClient(o, retryLimit)
	if err != nil {
		return nil, err
	}
	return &Indices{c, o.Search, newLayout(o.Schema, o.Topics), o.Follower, o.Analyse, o.Quiet}, nil
}

func (x *Indices) retryingFor(retryLimit time.Duration) *Indices {
	other := *x
	other.client = new(*x.client)
	other.client.retryLimit = retryLimit
	return &other
}

// FollowedBy returns the same indices with a follower, which Erase and Promote then tell of each document that goes.
func (x *Indices) FollowedBy(follower sinks.Follower) *Indices {
	other := *x
	other.follower = follower
	return &other
}

// Setup creates what is missing of the configured generation, else of the live
// one, and installs the index templates. It returns the generation's name.
func (x *Indices) Setup(ctx context.Context) (string, error) {
	if _, err := x.catalogOrFailFast(ctx); err != nil {
		return "", err
	}
	g, err := x.ensure(ctx, recreateLost)
	if err != nil {
		return "", err
	}
	if err := x.ensureMerging(ctx, g, recreateLost); err != nil {
		return "", err
	}
	for _, k := range everyKind {
		if err := x.installTemplate(ctx, k); err != nil {
			return "", err
		}
	}
	return g.name, nil
}

// chosen reads the catalog, and picks the generation that the settings ask for.
func (x *Indices) chosen(ctx context.Context) (catalog, generation, error) {
	c, err := x.catalog(ctx)
	if err != nil {
		return c, generation{}, err
	}
	g, err := c.choose(x.search.Generation)
	return c, g, err
}

// onLoss says what to do about an index of facts that was deleted. A new one
// would be empty, so only an operator's `factmill setup` may create it.
type onLoss bool

const refuseLost, recreateLost onLoss = false, true

// ensure creates what is missing, and makes the generation live if none is.
func (x *Indices) ensure(ctx context.Context, loss onLoss) (generation, error) {
	c, g, err := x.chosen(ctx)
	if err != nil {
		return g, err
	}
	switch {
	case c.exists(g.index(documents)): // It is created first.
	case slices.ContainsFunc(g.indices(), c.exists):
		return g, unfit(g.index(documents), "was deleted, and with it the record of which facts exist")
	case len(c.existing(g)) > 0: // These incidents are of documents that are gone.
		if err := x.deleteMerging(ctx, g); err != nil {
			return g, err
		}
	}
	if lost := c.checkNoneLost(g); lost != nil && loss == refuseLost {
		return g, lost
	} else if lost != nil {
		x.client.log.Warn("creating a deleted index anew, empty: refill it with `factmill run --since 1970-01-01 --until-end`", "generation", g.name)
	}
	var aliases []object
	for _, k := range allKinds {
		if !c.exists(g.index(k)) {
			if err := x.create(ctx, g, k); err != nil {
				return g, err
			}
		}
		if !c.aliased(g.index(k), g.writeAlias(k)) {
			aliases = append(aliases, object{"add": object{"index": g.index(k), "alias": g.writeAlias(k)}})
		}
	}
	if err := x.fitMappings(ctx, g); err != nil {
		return g, err
	}
	if current, ok := c.live(); (!ok || current == g) && c.published(g) < len(allKinds) {
		aliases = append(aliases, g.goLive()...)
	}
	return g, x.updateAliases(ctx, aliases)
}

func (x *Indices) updateAliases(ctx context.Context, actions []object) error {
	if len(actions) == 0 {
		return nil
	}
	err := x.client.call(ctx, func() esapi.Request {
		return esapi.IndicesUpdateAliasesRequest{Body: body(object{"actions": actions})}
	}, nil)
	if err != nil {
		return fmt.Errorf("setting the aliases: %w", err)
	}
	return nil
}

// permanentIfUnfit ends the wait for indices that the server will never accept as they are.
func permanentIfUnfit(err error) error {
	if status := refused(err).status; err != nil && (status < 0 || status == http.StatusBadRequest) {
		return backoff.Permanent(err)
	}
	return err
}

// target returns the generation to write now. It creates nothing: an index that
// vanished took rows with it, which an operator should know before writes go on.
func (x *Indices) target(ctx context.Context) (generation, error) {
	c, g, err := x.chosen(ctx)
	if err != nil {
		return g, err
	}
	if err := c.checkComplete(g); err != nil {
		return g, err
	}
	if x.search.Generation == "" && c.published(g) < len(allKinds) {
		return g, fmt.Errorf("an alias such as %s is missing: `factmill setup` restores it", publicAlias(g.prefix, events))
	}
	return g, nil
}

// mapped returns the fields of a generation's indices, if they are strict and of
// a format that we read, and those of the indices that are due for an upgrade.
func (x *Indices) mapped(ctx context.Context, g generation) (mapped map[kind]fields, outdated []kind, err error) {
	var reply map[string]struct{ Mappings mapping }
	if err := x.client.call(ctx, func() esapi.Request { return esapi.IndicesGetMappingRequest{Index: g.indices()} }, &reply); err != nil {
		return nil, nil, err
	}
	mapped = map[kind]fields{}
	for _, k := range allKinds {
		m := reply[g.index(k)].Mappings
		if m.Meta.Format == 1 {
			outdated = append(outdated, k)
		} else if m.Meta.Format != format {
			return nil, nil, unfit(g.index(k), "has format %d, and this factmill writes format %d", m.Meta.Format, format)
		}
		if m.Dynamic != "strict" {
			return nil, nil, unfit(g.index(k), "does not have a strict mapping")
		}
		mapped[k] = m.Properties.flattened()
	}
	return mapped, outdated, nil
}

func unfit(index, problem string, args ...any) error {
	return fmt.Errorf("index %s %s: fill a new generation (search.generation), or use another search.prefix", index, fmt.Sprintf(problem, args...))
}

// lacking returns the wanted fields that an index does not have. A field of another type is an error.
func lacking(index string, mapped, wanted fields) (fields, error) {
	missing := fields{}
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		if have, ok := mapped[path]; !ok {
			missing[path] = wanted[path]
		} else if have.Type != wanted[path].Type {
			return nil, unfit(index, "maps %s as %s, not %s", path, have.Type, wanted[path].Type)
		}
	}
	return missing, nil
}

// missingFields checks a generation's mappings against the schema and the passed-through fields.
func (x *Indices) missingFields(ctx context.Context, g generation) (map[kind]fields, error) {
	mapped, _, err := x.mapped(ctx, g)
	if err != nil {
		return nil, err
	}
	missing := map[kind]fields{}
	for _, k := range allKinds {
		if missing[k], err = lacking(g.index(k), mapped[k], x.layout.fields(k)); err != nil {
			return nil, err
		}
	}
	return missing, nil
}

// fitMappings adds new roles and passed-through fields, which cannot harm existing rows.
func (x *Indices) fitMappings(ctx context.Context, g generation) error {
	if err := x.upgrade(ctx, g); err != nil {
		return err
	}
	missing, err := x.missingFields(ctx, g)
	if err != nil {
		return err
	}
	return x.addFields(ctx, g, missing)
}

func (x *Indices) addFields(ctx context.Context, g generation, missing map[kind]fields) error {
	for k, added := range missing {
		if len(added) == 0 {
			continue
		}
		err := x.client.call(ctx, func() esapi.Request {
			return esapi.IndicesPutMappingRequest{Index: []string{g.index(k)}, Body: body(object{"properties": added})}
		}, nil)
		if err != nil {
			return fmt.Errorf("adding %s to the index %s: %w", added.names(), g.index(k), err)
		}
	}
	return nil
}

func (f fields) names() string { return strings.Join(slices.Sorted(maps.Keys(f)), ", ") }

func (x *Indices) check(ctx context.Context) (string, error) {
	c, err := x.catalog(ctx)
	if err != nil {
		return "", err
	}
	g, err := c.choose(x.search.Generation)
	if err != nil {
		return "", err
	}
	subject := fmt.Sprintf("%s: generation %s of %s-*", x.client.server, g.name, g.prefix)
	if len(c.existing(g)) == 0 {
		return subject + " is yet to be created by `factmill setup` or `run`, so the permission to write is untested", nil
	}
	if _, err := x.target(ctx); err != nil {
		return "", err
	}
	missing, err := x.missingFields(ctx, g)
	if err != nil {
		return "", err
	}
	if err := x.client.scan(ctx, g.writeAlias(documents), term("document", probeID), []string{"sync"}, func([]hit) error { return nil }); err != nil {
		return "", err
	}
	if err := x.writer(g, x.search.Bulk.Size).probe(ctx, allKinds[:]...); err != nil {
		return "", err
	}
	added := fields{}
	for _, more := range missing {
		maps.Copy(added, more)
	}
	if len(added) > 0 {
		return subject + " takes writes, and will gain the fields " + added.names(), nil
	}
	return subject + " fits the model and takes writes", nil
}
