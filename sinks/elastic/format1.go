package elastic

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"factmill/document"
)

// An index of format 1 is upgraded by adding fields. Its rows stay as they are
// until a record touches them. They have no name, scope or order, so this file
// makes those out from what they do have.

// upgrade brings a generation's mappings to our format, after which an older factmill refuses to start on it.
func (x *Indices) upgrade(ctx context.Context, g generation) error {
	_, outdated, err := x.mapped(ctx, g)
	if err != nil {
		return err
	}
	for _, k := range outdated {
		err := x.client.call(ctx, func() esapi.Request {
			return esapi.IndicesPutMappingRequest{Index: []string{g.index(k)}, Body: body(x.layout.mapping(k))}
		}, nil)
		if err != nil {
			return fmt.Errorf("upgrading the index %s to format %d, which takes the manage privilege once: %w", g.index(k), format, err)
		}
	}
	return nil
}

// order takes the one time of a format 1 row both as its update time and, less Ahead, as its record's.
func (s syncState) order() order {
	if s.Order.Horizon != 0 || s.State == "" {
		return s.Order
	}
	o := order{Received: s.Version - s.Ahead, Sent: s.Version - s.Ahead, Updated: s.Version}
	if s.State == live && o.Sent > time.Now().UnixMicro()+clockSlack {
		return order{} // A producer's clock that ran ahead must not hold the row for ever.
	}
	return o
}

// summary is what a format 1 row has to be recognised by.
type summary struct {
	Topic, ID, URL, Site, Title, Author, Key string
	Timestamp                                time.Time `json:"@timestamp"`
}

func (s summary) document() *document.Document {
	return &document.Document{Topic: s.Topic, ID: s.ID, URL: s.URL, Site: s.Site, Title: s.Title, Author: s.Author, Key: s.Key, Published: s.Timestamp}
}

func (c *change) format1Scope(row stored) document.Scope {
	if row.State != live {
		return row.Scope
	}
	scope := row.origin.document().SiteScope()
	switch isReply := c.Scope.Kind != "" && c.Scope.Kind != document.Post && c.Scope.Kind != "message"; {
	case row.origin.Title != "" && isReply && c.origin.Title == "":
		scope.Kind = document.Post
	case row.origin.Title == "" && strings.HasSuffix(scope.Host, "reddit.com"):
		scope.Kind = document.Comment
	}
	return hashed(scope, row.origin.Topic)
}

// earlierRows returns the format 1 rows, other than its own, that bear on a
// change: markers, and its document under another id. A reply was stored under
// its post's id, so such a row counts only if nothing in it says otherwise.
func (c *change) earlierRows(rows map[string]stored) (earlier []stored) {
	for _, id := range append([]string{c.Name}, c.Earlier...) {
		row := rows[id]
		if id != c.id && row.Name == "" && (row.State == deleted && c.mayBeAbout(row) || row.State == live && id != c.Name && c.resembles(row)) {
			earlier = append(earlier, row)
		}
	}
	return earlier
}

func (c *change) resembles(row stored) bool {
	own := c.origin
	if page := document.Page(own.ID); page != "" && page == document.Page(row.origin.ID) {
		return c.mayBeAbout(row)
	}
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	// An undated row has its record's time.
	dated := !own.Timestamp.IsZero() && micros(row.origin.Timestamp) != row.Version
	return c.mayBeAbout(row) && (row.origin.Title == "" || own.Title != "" || row.origin.ID == own.ID) && !differ(row.origin.Title, own.Title) &&
		!differ(row.origin.Author, own.Author) && !differ(document.Page(row.origin.URL), document.Page(own.URL)) &&
		(!dated || row.origin.Timestamp.Equal(own.Timestamp))
}

// retire takes away the format 1 rows whose documents are now stored under other
// ids. The facts go first, since nothing would lead back to them after a crash.
func (w *writer) retire(ctx context.Context, changes []*change) error {
	var facts []*action
	var markers []*change
	for _, c := range changes {
		for _, row := range c.supersedes {
			if c.err == nil {
				facts = append(facts, w.withdrawFacts(row)...)
				markers = append(markers, &change{id: row.id, fixed: true, retires: true, syncState: syncState{State: withdrawn, Version: row.Version}})
			}
		}
	}
	if len(markers) == 0 {
		return nil
	}
	if err := w.send(ctx, facts); err != nil {
		return err
	}
	return w.apply(ctx, markers)
}

var format1Documents = allOf(term("sync.state", live), lacks("sync.name"))

func (x *Indices) hasFormat1Documents(ctx context.Context, g generation) (bool, error) {
	if err := x.client.refresh(ctx, g.writeAlias(documents)); err != nil {
		return false, err
	}
	hits, err := x.client.search(ctx, g.writeAlias(documents), object{"query": format1Documents, "size": 1, "_source": false})
	return len(hits) > 0, err
}

// findFormat1Pages gives each change that goes by a URL the format 1 rows of its other spellings.
func (w *writer) findFormat1Pages(ctx context.Context, changes []*change) error {
	const pagesPerSearch = 100
	byURL := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return !w.hasFormat1 || !c.byURL })
	for chunk := range slices.Chunk(byURL, pagesPerSearch) {
		var spellings []object
		for _, c := range chunk {
			spellings = append(spellings, spellingsOf("url", c.origin.URL))
		}
		err := w.client.page(ctx, w.generation.writeAlias(documents), allOf(format1Documents, anyOf(spellings...)), storedFields, func(hits []hit) error {
			rows, err := w.generation.storedOfAll(hits)
			for _, row := range rows {
				for _, c := range chunk {
					switch {
					case c.State == tombstone && slices.Contains(row.Pages, c.id):
						c.covered = append(c.covered, row)
					case c.State != tombstone && nameID(row.origin.Topic, document.Page(row.origin.ID)) == c.Name && row.id != c.Name:
						c.Earlier = appendNew(c.Earlier, row.id)
					}
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// carriedChanges returns the changes that bring rows to the writer's generation.
// A backfill may have put the document of a format 1 row under another id. Then
// the row is left out or, if it is a marker, becomes the erasure of that document.
func (w *writer) carriedChanges(ctx context.Context, rows []stored) (changes, erasures []*change, err error) {
	successors, err := w.successors(ctx, idsOf(slices.DeleteFunc(slices.Clone(rows), func(row stored) bool { return row.Name != "" || row.State == tombstone })))
	if err != nil {
		return nil, nil, err
	}
	for _, row := range rows {
		c, others := row.carried(), successors[row.id]
		taken := slices.IndexFunc(others, func(other stored) bool { return other.id == row.id })
		if row.State == deleted {
			for _, other := range others {
				if other.Version <= row.Version && other.Order.Erased < row.Version && other.State != deleted && !other.Scope.Conflicts(row.Scope) {
					erasures = append(erasures, other.erasure(row.Version))
				}
			}
			if taken >= 0 {
				continue
			}
		} else if len(others) > 0 {
			if slices.ContainsFunc(others, row.isSucceededBy) {
				continue
			}
			c.upgradeFrom(row) // It needs a scope to find its place among them.
		}
		changes = append(changes, c)
	}
	return changes, erasures, nil
}

// successors returns, for each id of format 1, the newer rows whose documents had it.
func (w *writer) successors(ctx context.Context, ids []string) (map[string][]stored, error) {
	found := map[string][]stored{}
	if len(ids) == 0 {
		return found, nil
	}
	return found, w.client.scan(ctx, w.generation.writeAlias(documents), knownAs(ids), storedFields, func(hits []hit) error {
		rows, err := w.generation.storedOfAll(hits)
		for _, row := range rows {
			for _, id := range append(row.Earlier, row.Name) {
				found[id] = append(found[id], row)
			}
		}
		return err
	})
}

// isSucceededBy reports whether another row came of the same record as a format 1 row, or of a later one at its page.
func (row stored) isSucceededBy(other stored) bool {
	samePage := len(row.Pages) > 0 && slices.Contains(other.Pages, row.Pages[0])
	otherPage := len(row.Pages) > 0 && len(other.Pages) > 0 && !samePage
	sameTime := row.Version == other.Version || row.Version == other.Order.Received
	return sameTime && !otherPage || samePage && other.Version > row.Version
}

// upgradeFrom gives the change that carries a format 1 row a name, a scope and an order.
func (c *change) upgradeFrom(row stored) {
	c.fixed, c.Name, c.Scope, c.Order = false, row.id, c.format1Scope(row), row.order()
	c.Order.Horizon, c.Ahead = time.Now().UnixMicro(), 0
	switch page := document.Page(row.origin.ID); {
	case page != "" && !strings.Contains(row.origin.ID, "#"):
		c.Name, c.Shown, c.Earlier = nameID(row.origin.Topic, page), row.id, []string{row.id}
	case row.origin.ID == row.origin.Key && len(row.Pages) > 0:
		c.Scope = document.Scope{Page: row.Pages[0]}
	}
}
