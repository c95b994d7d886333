package elastic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"factmill/document"
)

// input is what an analysis needs of a document, and the rest of its row does not tell.
type input struct {
	// Published keeps the source's time zone, in which "Monday" is read.
	Published string `json:"published,omitempty"`
	// Quotes count bytes.
	Quotes [][2]int `json:"quotes,omitempty"`
}

func inputOf(d *document.Document) *input {
	in := &input{}
	if !d.Published.IsZero() {
		in.Published = d.Published.Format(time.RFC3339Nano)
	}
	for _, q := range d.Quotes {
		in.Quotes = append(in.Quotes, [2]int{q.Start, q.End})
	}
	return in
}

// versionID is shared by all writes of one record.
func (s syncState) versionID() string {
	return document.Hash(s.Name, fmt.Sprint(s.Version, s.Order.Received), string(encode(s.Order.Position)), s.Order.Fingerprint)
}

// load reads documents back, cleaned and without their facts. It leaves out those that are gone.
func (x *Indices) load(ctx context.Context, g generation, ids []string) (docs []*document.Document, err error) {
	sources, err := x.client.fetch(ctx, g.writeAlias(documents), ids)
	if err != nil {
		return nil, err
	}
	for i, source := range sources {
		if !source.Found {
			continue
		}
		row, err := g.storedOf(ids[i], source.Source)
		if err != nil {
			return nil, err
		} else if row.State != live {
			continue
		}
		var content documentRow
		if err := json.Unmarshal(source.Source, &content); err != nil {
			return nil, unfit(g.index(documents), "holds a row that factmill did not write")
		}
		d := row.withContent(content)
		if content.Input == nil {
			if d.Quotes, err = x.format1Quotes(ctx, g, row, d.Text); err != nil {
				return nil, err
			}
		}
		d.Stored = &document.Stored{Row: row.id, Identity: cmp.Or(row.Identity, format1Identity(*d)), Version: row.versionID(), Revision: source.Version}
		docs = append(docs, d)
	}
	return docs, nil
}

func (row stored) withContent(content documentRow) *document.Document {
	d := row.origin.document()
	d.Domain, d.Fields, d.Text, d.Foreign, d.Notes = content.Domain, content.Fields, content.Text, content.Foreign, content.Notes
	d.Received = d.Published // An undated document so keeps its @timestamp.
	if content.Input != nil {
		d.Published, _ = time.Parse(time.RFC3339Nano, content.Input.Published) // An empty one gives the zero time.
		for _, q := range content.Input.Quotes {
			d.Quotes = append(d.Quotes, document.Span{Start: q[0], End: q[1]})
		}
		return d
	}
	// Format 1 gave an undated document its record's time, which unlike a source's has milliseconds. It also believed any date.
	if micros(d.Published) == row.Version && d.Published.Nanosecond() != 0 || time.Until(d.Published) > document.MaxAhead {
		d.Published = time.Time{}
	}
	return d
}

// format1Identity is the identity that a document's record would most likely get today.
func format1Identity(d document.Document) string {
	switch page := document.Page(d.ID); {
	case page != "" && !strings.Contains(d.ID, "#"):
		d.CanonicalID = page
	case d.ID == d.Key:
		d.Scope.Page = document.Page(d.URL)
	default:
		if d.Scope = d.SiteScope(); d.Title != "" {
			d.Scope.Kind = document.Post
		}
	}
	return d.Identity()
}

// format1Quotes finds the quoted sentences of a row that does not list them, as far as its facts do.
func (x *Indices) format1Quotes(ctx context.Context, g generation, row stored, text string) (quotes []document.Span, err error) {
	var starts []int // of each code point
	for _, k := range factKinds {
		ids := make([]string, row.Rows.of(k))
		for ordinal := range ids {
			ids[ordinal] = factID(row.id, ordinal)
		}
		sources, err := x.client.fetch(ctx, g.writeAlias(k), ids, "quoted", "evidence_start", "evidence_end")
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			var f fact
			if !source.Found || json.Unmarshal(source.Source, &f) != nil || !f.Quoted {
				continue
			}
			if starts == nil {
				for at := range text + " " {
					starts = append(starts, at)
				}
			}
			if 0 <= f.EvidenceStart && f.EvidenceStart < f.EvidenceEnd && f.EvidenceEnd < len(starts) {
				quotes = append(quotes, document.Span{Start: starts[f.EvidenceStart], End: starts[f.EvidenceEnd]})
			}
		}
	}
	slices.SortFunc(quotes, func(a, b document.Span) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return slices.Compact(quotes), nil
}

// rewriteOf is the change that gives a stored version new facts.
func rewriteOf(d *document.Document) *change {
	return &change{id: d.Stored.Row, fixed: true, rewrites: d.Stored.Version, syncState: syncState{State: live, Identity: d.Stored.Identity}}
}

// adoptVersion gives a rewrite the place and order of its version, if the row still holds that.
func (c *change) adoptVersion(row stored) {
	if c.rewrites != "" && !c.losesTo(row, c.syncState) {
		identity, rows := c.Identity, c.Rows
		c.syncState = row.syncState
		c.Identity, c.Rows, c.Carried = identity, rows, false
	}
}

// losesTo reports whether a row must stay. A rewrite replaces its own version and nothing else.
func (c *change) losesTo(row stored, want syncState) bool {
	if c.rewrites != "" {
		return row.State != live || row.versionID() != c.rewrites
	}
	return row.outranks(want)
}
