package elastic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Selection picks the documents that match every part that is given, and any value of a part.
type Selection struct {
	IDs, Authors, Sites []string
	// Before is compared with the publication time.
	Before time.Time
	// Topics narrow the other parts.
	Topics []string
}

func (s Selection) query() (object, error) {
	if len(s.IDs)+len(s.Authors)+len(s.Sites) == 0 && s.Before.IsZero() {
		return nil, errors.New("nothing is selected: give an id, an author, a site or an age")
	}
	filters := []object{term("sync.state", live)}
	for field, values := range map[string][]string{"id": s.IDs, "author": s.Authors, "site": s.Sites, "topic": s.Topics} {
		switch {
		case slices.Contains(values, ""):
			return nil, fmt.Errorf("an empty %s selects nothing: give it a value", field)
		case len(values) == 0:
		case field == "site":
			filters = append(filters, anySite(values))
		default:
			filters = append(filters, object{"terms": object{field: values}})
		}
	}
	if !s.Before.IsZero() {
		filters = append(filters, object{"range": object{"@timestamp": object{"lt": s.Before.UTC().Format(time.RFC3339Nano)}}})
	}
	return object{"bool": object{"filter": filters}}, nil
}

// anySite matches sites in any letter case, with or without "www.", and takes an address for its host.
func anySite(sites []string) object {
	var spellings []object
	for _, site := range sites {
		if u, err := url.Parse(site); err == nil && u.Host != "" && strings.Trim(u.Path, "/") == "" {
			site = u.Hostname()
		}
		site = strings.TrimPrefix(strings.ToLower(site), "www.")
		for _, spelling := range []string{site, "www." + site} {
			spellings = append(spellings, term("site", object{"value": spelling, "case_insensitive": true}))
		}
	}
	return object{"bool": object{"should": spellings}}
}

// Match is a document that a Selection picked.
type Match struct {
	Topic, ID, Title string
	Published        string `json:"@timestamp"`
}

// Find calls found once for each selected document, in whichever generations it is.
func (x *Indices) Find(ctx context.Context, s Selection, found func(Match)) error {
	return x.visit(ctx, s, found, func(*writer, []string) error { return nil })
}

// Erase deletes the selected documents from every generation, and calls erased
// once for each. No version from before this moment can bring one back.
func (x *Indices) Erase(ctx context.Context, s Selection, erased func(Match)) error {
	now := time.Now().UnixMicro()
	return x.visit(ctx, s, erased, func(w *writer, ids []string) error { return w.erase(ctx, ids, now) })
}

// Name identifies a document.
type Name struct{ Topic, ID string }

// Erased returns which of some documents, at the given versions, have been deleted.
func (x *Indices) Erased(ctx context.Context, versions map[Name]time.Time) (map[Name]bool, error) {
	if len(versions) == 0 {
		return nil, nil
	}
	g, err := x.target(ctx)
	if err != nil {
		return nil, err
	}
	names := map[string]Name{}
	for name := range versions {
		names[identity("id", name.Topic, name.ID)] = name
	}
	rows, err := x.writer(g, x.search.Bulk.Size).read(ctx, slices.Collect(maps.Keys(names)))
	erased := map[Name]bool{}
	for id, row := range rows {
		erased[names[id]] = row.State == deleted && row.Version >= versions[names[id]].UnixMicro()
	}
	return erased, err
}

func (x *Indices) visit(ctx context.Context, s Selection, report func(Match), act func(*writer, []string) error) error {
	query, err := s.query()
	if err != nil {
		return err
	}
	c, err := x.catalogOrFailFast(ctx)
	if err != nil {
		return err
	}
	if len(c.generations()) == 0 {
		return fmt.Errorf("%s has no indices under the prefix %q: check search.addresses and search.prefix", x.client.server, c.prefix)
	}
	reported := map[string]bool{}
	for _, g := range c.generations() {
		if _, err := x.usable(ctx, c, g); err != nil {
			return err
		}
		w := x.writer(g, x.search.Bulk.Size)
		err := x.client.scan(ctx, g.writeAlias(documents), query, []string{"topic", "id", "title", "@timestamp"}, func(hits []hit) error {
			if err := act(w, idsOf(hits)); err != nil {
				return err
			}
			for _, h := range hits {
				var match Match
				if err := json.Unmarshal(h.Source, &match); err != nil {
					return x.client.unreadable(err.Error())
				}
				if !reported[h.ID] {
					reported[h.ID] = true
					report(match)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := x.client.refresh(ctx, g.indices()...); err != nil {
			return err
		}
	}
	return nil
}

// erase removes the facts first. A marker names no author or site, so a second
// run could not find facts that a crash had left behind one.
func (w *writer) erase(ctx context.Context, ids []string, now int64) error {
	rows, err := w.read(ctx, ids)
	if err != nil {
		return err
	}
	var facts []*action
	var markers []*change
	for id, row := range rows {
		facts = append(facts, w.deleteSurplusFacts(id, syncState{Highest: row.Highest}, row.revision)...)
		markers = append(markers, &change{id: id, syncState: syncState{State: deleted, Version: max(now, row.Version), Key: row.Key}})
	}
	if err := w.send(ctx, facts); err != nil {
		return err
	}
	return w.apply(ctx, markers)
}
