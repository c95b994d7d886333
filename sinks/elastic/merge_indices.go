package elastic

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

// errNoGrant is why a deployment that may only read and write has no incidents.
var errNoGrant = errors.New("incidents need two more indices, and creating them takes the manage privilege once")

// merges reports whether a generation has its two indices for incidents. Their aliases are set once both exist.
func (c catalog) merges(g generation) bool {
	return !slices.ContainsFunc(mergeKinds[:], func(k kind) bool { return !c.aliased(g.index(k), g.writeAlias(k)) })
}

func (c catalog) checkMergingWhole(g generation) error {
	for i, k := range mergeKinds {
		if other := mergeKinds[1-i]; !c.exists(g.index(k)) && c.aliased(g.index(other), g.writeAlias(other)) {
			return fmt.Errorf("index %s was deleted: restore it and %s from one snapshot, or start the incidents anew with "+
				"`factmill setup --generation %s` and `factmill reanalyse`", g.index(k), g.index(other), g.name)
		}
	}
	return nil
}

// publishIncidents is the alias action that lets people search a generation's incidents, without the ids that went away.
func (g generation) publishIncidents() object {
	return object{"add": object{
		"index": g.index(incidentRows), "alias": publicAlias(g.prefix, incidentRows), "is_write_index": true, "filter": lacks("merged_into"),
	}}
}

// ensureMerging gives a generation its indices for incidents. The two only make sense together, so after a loss both start anew.
func (x *Indices) ensureMerging(ctx context.Context, g generation, loss onLoss) error {
	c, err := x.catalog(ctx)
	if err == nil {
		err = c.checkComplete(g)
	}
	if err != nil {
		return err
	}
	lost := c.checkMergingWhole(g)
	if lost != nil && loss == refuseLost {
		return lost
	} else if lost != nil {
		if err := x.deleteMerging(ctx, g); err != nil {
			return err
		}
		x.client.log.Warn("starting the incidents anew, empty: refill them with `factmill reanalyse`", "generation", g.name)
	}
	var aliases []object
	for _, k := range mergeKinds {
		if lost != nil || !c.exists(g.index(k)) {
			if err := x.create(ctx, g, k); err != nil {
				return g.explainGrant(err)
			}
		}
		if lost != nil || !c.aliased(g.index(k), g.writeAlias(k)) {
			aliases = append(aliases, object{"add": object{"index": g.index(k), "alias": g.writeAlias(k)}})
		}
	}
	if c.published(g) > 0 && (lost != nil || !c.aliased(g.index(incidentRows), publicAlias(g.prefix, incidentRows))) {
		aliases = append(aliases, g.publishIncidents())
	}
	if err := x.updateAliases(ctx, aliases); err != nil {
		return g.explainGrant(err)
	}
	missing, err := x.missingMergeFields(ctx, g)
	if err != nil {
		return err
	}
	return x.addFields(ctx, g, missing)
}

func (x *Indices) deleteMerging(ctx context.Context, g generation) error {
	return x.client.call(ctx, func() esapi.Request {
		return esapi.IndicesDeleteRequest{Index: g.indicesOf(mergeKinds[:]), IgnoreUnavailable: new(true)}
	}, nil)
}

func (g generation) explainGrant(err error) error {
	if r := refused(err); r.status == http.StatusForbidden && r.kind != "cluster_block_exception" {
		return fmt.Errorf("%w: grant read, write and manage on %s-*, or run `factmill setup` as a user who has them (%w)", errNoGrant, g.prefix, err)
	}
	return err
}

func (x *Indices) missingMergeFields(ctx context.Context, g generation) (map[kind]fields, error) {
	var reply map[string]struct{ Mappings mapping }
	err := x.client.call(ctx, func() esapi.Request {
		return esapi.IndicesGetMappingRequest{Index: g.indicesOf(mergeKinds[:])}
	}, &reply)
	if err != nil {
		return nil, err
	}
	missing := map[kind]fields{}
	for _, k := range mergeKinds {
		m := reply[g.index(k)].Mappings
		if m.Meta.Format != format {
			return nil, unfit(g.index(k), "has format %d, and this factmill writes format %d", m.Meta.Format, format)
		}
		if missing[k], err = lacking(g.index(k), m.Properties.flattened(), x.layout.fields(k)); err != nil {
			return nil, err
		}
	}
	return missing, nil
}

// CheckIncidents is Check for what merging needs.
func (s *Sink) CheckIncidents(ctx context.Context) (string, error) {
	x := s.Indices()
	c, g, err := x.chosen(ctx)
	if err == nil {
		err = c.checkMergingWhole(g)
	}
	if err != nil {
		return "", err
	}
	subject := publicAlias(g.prefix, incidentRows)
	if !c.merges(g) {
		for _, k := range mergeKinds {
			if err := x.checkCreate(ctx, g.index(k)); err != nil {
				return "", g.explainGrant(err)
			}
		}
		return subject + " will be created by `factmill setup` or `run`", nil
	}
	if _, err := x.missingMergeFields(ctx, g); err != nil {
		return "", err
	}
	if err := x.client.refresh(ctx, g.writeAlias(incidentRows), g.writeAlias(reportRows)); err != nil {
		return "", err
	}
	w := x.writer(g, x.search.Bulk.Size)
	if _, err := w.readLedger(ctx, false); err != nil {
		return "", err
	}
	return subject + " takes writes", w.probe(ctx, mergeKinds[:]...)
}
