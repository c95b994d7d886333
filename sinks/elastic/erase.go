package elastic

import (
	"context"
	"slices"
	"strings"
	"time"

	"factmill/document"
	"factmill/ingest/selection"
	"factmill/sinks"
)

// candidates is a query for at least the rows that a selection matches.
func candidates(s selection.Selection) object {
	filters := []object{term("sync.state", live)}
	require := func(values []string, query func(value string) object) {
		var queries []object
		for _, value := range values {
			queries = append(queries, query(value))
		}
		if len(queries) > 0 {
			filters = append(filters, anyOf(queries...))
		}
	}
	if len(s.IDs) > 0 {
		ids := []object{terms("id", s.IDs)}
		for _, id := range s.IDs {
			if document.Page(id) != "" {
				ids = append(ids, spellingsOf("id", id))
			}
		}
		filters = append(filters, anyOf(ids...))
	}
	require(s.Topics, func(topic string) object { return term("topic", topic) })
	require(s.URLs, func(address string) object { return spellingsOf("url", address) })
	require(s.Authors, func(author string) object {
		return matching("author", " *"+startingWith(strings.TrimSpace(author))+" *")
	})
	require(s.Sites, func(site string) object {
		name := startingWith(document.SiteName(site)) + ".*"
		return anyOf(matching("site", `(.*[./ ])?`+name), matching("url", `[^/]*//([^/]*[.\@])?`+name))
	})
	if !s.Before.IsZero() {
		within := func(bound string, t time.Time) object {
			return object{"range": object{"@timestamp": object{bound: t.UTC().Format(time.RFC3339Nano)}}}
		}
		filters = append(filters, anyOf(within("lt", s.Before), within("gt", time.Now().Add(document.MaxAhead))))
	}
	return allOf(filters...)
}

// selected is the document as a selection sees it. Format 1 believed any
// publication date; a row with one far ahead ages by its version's time.
func (row stored) selected() *document.Document {
	d := row.origin.document()
	if time.Until(d.Published) > document.MaxAhead {
		d.Published = time.UnixMicro(row.Version - row.Ahead)
	}
	return d
}

// Match is a document that a selection picked.
type Match struct {
	Topic, ID, Key, URL, Title string
	Published                  time.Time
	// Received is no earlier than the Kafka timestamp of any of its versions.
	Received time.Time
}

// Find calls found once for each selected document, in whichever generations it is.
func (x *Indices) Find(ctx context.Context, s selection.Selection, found func(Match)) error {
	return x.visit(ctx, s, false, found)
}

// Erase deletes the selected documents from every generation, and calls erased
// once for each. No version from before this moment can bring one back.
func (x *Indices) Erase(ctx context.Context, s selection.Selection, erased func(Match)) error {
	return x.visit(ctx, s, true, erased)
}

// knownAs finds the rows of the documents that have, or had, one of some ids.
func knownAs(ids []string) object {
	return anyOf(terms("sync.name", ids), terms("sync.earlier", ids), terms("sync.shown", ids))
}

func (x *Indices) visit(ctx context.Context, s selection.Selection, erase bool, report func(Match)) error {
	now := time.Now().UnixMicro()
	if err := s.Validate(); err != nil {
		return err
	}
	c, err := x.filledCatalog(ctx)
	if err != nil {
		return err
	}
	matcher, reported := s.Matcher(), map[string]bool{}
	for _, g := range c.generations() {
		if _, err := x.usable(ctx, c, g); err != nil {
			return err
		}
		if erase {
			if err := x.upgrade(ctx, g); err != nil {
				return err
			}
		}
		w := x.writer(g, x.search.Bulk.Size)
		err := x.client.scan(ctx, g.writeAlias(documents), candidates(s), storedFields, func(hits []hit) error {
			rows, err := g.storedOfAll(hits)
			if err != nil {
				return err
			}
			rows = slices.DeleteFunc(rows, func(row stored) bool { return !matcher.Matches(row.selected()) })
			if erase {
				if err := x.erase(ctx, w, idsOf(rows), now); err != nil {
					return err
				}
			}
			for _, row := range rows {
				if !reported[row.id] {
					reported[row.id] = true
					o := row.origin
					report(Match{o.Topic, o.ID, o.Key, o.URL, o.Title, o.Timestamp, time.UnixMicro(max(row.order().Horizon, row.Version-row.Ahead))})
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

// erase removes the facts and the follower's copies first. A marker names no author
// or site, so a second run could not find what a crash had left behind one.
func (x *Indices) erase(ctx context.Context, w *writer, ids []string, now int64) error {
	rows, err := w.read(ctx, ids)
	if err != nil {
		return err
	}
	var facts []*action
	var markers []*change
	var copies []*sinks.Change
	for _, row := range rows {
		if row.Identity != "" && x.follower != nil {
			copies = append(copies, &sinks.Change{Identity: row.Identity})
		}
		facts = append(facts, w.withdrawFacts(row)...)
		markers = append(markers, row.erasure(max(now, row.Version)))
	}
	if len(copies) > 0 {
		if err := x.follower.Follow(ctx, copies); err != nil {
			return err
		}
	}
	if err := w.send(ctx, facts); err != nil {
		return err
	}
	if err := w.apply(ctx, markers); err != nil || x.follower == nil {
		return err
	}
	// A writer may have published a document between its first tombstone and its marker.
	return x.tell(ctx, w, noticesOf(markers))
}

// erasure is the change that deletes a row's document, and holds back every version up to a time.
func (row stored) erasure(at int64) *change {
	c := row.deletion()
	if row.Name == "" {
		c.Version, c.Ahead = at, 0
	} else {
		c.Order.Erased = at
	}
	return c
}
