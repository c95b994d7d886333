package elastic

import (
	"context"
	"errors"
	"slices"

	"factmill/document"
	"factmill/sinks"
)

// notice is a change for the follower, with the row that it tells of.
type notice struct {
	sinks.Change
	row      string
	revision int64
	// cause is the change that a rejection fails.
	cause *change
	// unread stands for whatever the row holds now.
	unread bool
}

// noticesOf lists, in order, what some finished changes left for the follower to mirror.
func noticesOf(changes []*change) (notices []*notice) {
	for _, c := range changes {
		gone := func(row, identity string) {
			if identity != "" {
				notices = append(notices, &notice{Change: sinks.Change{Identity: identity}, row: row, cause: c})
			}
		}
		for _, row := range c.removed {
			gone(row.id, row.identity)
		}
		for _, row := range c.supersedes {
			if c.err == nil && row.Identity != c.settled.Identity {
				gone(row.id, row.Identity)
			}
		}
		switch state := c.settled.State; {
		case c.outcome == outcomeIndexed:
			notices = append(notices, &notice{Change: sinks.Change{Identity: c.settled.Identity, Document: c.document}, row: c.id, revision: c.revision, cause: c})
		case c.mayHaveRaced():
			notices = append(notices, &notice{Change: sinks.Change{Identity: c.settled.Identity}, row: c.id, cause: c, unread: true})
		case state == deleted && c.settled.Identity == "" && c.document != nil && c.err == nil:
			gone(c.id, c.document.Identity()) // Earlier indices may have had it.
		case state == deleted, state == withdrawn:
			// Also if the row was so before, since the change that did it may have stopped short of this.
			gone(c.id, c.settled.Identity)
		}
	}
	return notices
}

// mayHaveRaced is true of a replayed record whose version the row once held, and lost to one from another
// partition. Its first writer may have told of it after the rival did, and died before it could notice.
func (c *change) mayHaveRaced() bool {
	held := c.settled.order()
	return c.outcome == outcomeOutdated && !c.hasClaimed() && c.document != nil && c.rewrites == "" && c.settled.State == live && c.settled.Identity != "" &&
		slices.Contains(held.Replaced, c.Order.Fingerprint) && held.Position != nil && c.Order.Position != nil && held.Position.Partition != c.Order.Position.Partition
}

// follows reports whether the follower mirrors a generation. A backfill into
// another would take it through every document's history again.
func (x *Indices) follows(ctx context.Context, g generation) (bool, error) {
	if x.follower == nil || x.search.Generation == "" {
		return x.follower != nil, nil
	}
	c, err := x.catalog(ctx)
	return c.published(g) > 0, err
}

// tell gives notices to the follower. A rival writer may have changed a row and told of
// that first. So it reads the rows again, and tells of any newer state, until there is none.
func (x *Indices) tell(ctx context.Context, w *writer, notices []*notice) error {
	for {
		var err error
		if notices, err = x.readUnread(ctx, w.generation, notices); err != nil || len(notices) == 0 {
			return err
		}
		changes, ids := make([]*sinks.Change, len(notices)), make([]string, len(notices))
		last := map[string]*notice{}
		for i, n := range notices {
			changes[i], ids[i], last[n.Identity] = &n.Change, n.row, n
		}
		if err := x.follower.Follow(ctx, changes); err != nil {
			return err
		}
		rows, err := w.read(ctx, ids)
		if err != nil {
			return err
		}
		var newer []*notice
		for _, n := range notices {
			n.cause.unfollowed = errors.Join(n.cause.unfollowed, n.Rejected)
			row := rows[n.row]
			switch {
			case last[n.Identity] != n, row.Identity != n.Identity:
			case row.State != live && n.Document != nil:
				newer = append(newer, &notice{Change: sinks.Change{Identity: n.Identity}, row: n.row, cause: n.cause})
			case row.State == live && row.revision != n.revision:
				newer = append(newer, &notice{Change: sinks.Change{Identity: n.Identity}, row: n.row, cause: n.cause, unread: true})
			}
		}
		notices = newer
	}
}

func (x *Indices) readUnread(ctx context.Context, g generation, notices []*notice) (all []*notice, err error) {
	for _, n := range notices {
		read := []*notice{n}
		if n.unread {
			if read, err = x.presentState(ctx, g, n); err != nil {
				return nil, err
			}
		}
		all = append(all, read...)
	}
	return all, nil
}

// presentState analyses a rival's version again, since its rows do not hold all that a follower needs.
func (x *Indices) presentState(ctx context.Context, g generation, outdated *notice) ([]*notice, error) {
	if x.analyse == nil {
		x.client.log.Warn("a document came back while it was erased, and the output may lack it until its next edit", "identity", outdated.Identity)
		return nil, nil
	}
	n := &notice{Change: sinks.Change{Identity: outdated.Identity}, row: outdated.row, cause: outdated.cause}
	docs, err := x.load(ctx, g, []string{n.row})
	if err != nil || len(docs) == 0 {
		return []*notice{n}, err
	}
	n.Document, n.revision = docs[0], docs[0].Stored.Revision
	if err := x.analyse(ctx, n.Document); err != nil {
		n.cause.unfollowed = errors.Join(n.cause.unfollowed, err)
		return nil, ctx.Err()
	}
	return []*notice{n}, nil
}

// removal is a row whose document was deleted.
type removal struct{ id, identity string }

// Analyse annotates one document, which was read back from the index.
type Analyse func(context.Context, *document.Document) error
