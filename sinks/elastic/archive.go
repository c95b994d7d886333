package elastic

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"factmill/document"
)

// bookmarkID is the row of the documents index that says how far a pass got. It
// is withdrawn, so the alias hides it and a promotion leaves it behind.
const bookmarkID = "bookmark"

type bookmark struct {
	Document string `json:"document"`
	// Job says which pass it belongs to, and After is the last row that is done.
	Job   string    `json:"model"`
	After string    `json:"id"`
	Sync  syncState `json:"sync"`
}

// Archive is one pass over the stored documents, in the order of their rows. It waits for a server in trouble.
type Archive struct {
	// Total counts the documents at the start, and Done those that an earlier run has finished.
	Total, Done int

	x          *Indices
	generation generation
	bookmark   bookmark
}

// Archive goes on with the pass that has this name, or starts one. Call it after Prepare and before Run.
func (s *Sink) Archive(ctx context.Context, job string, restart bool) (*Archive, error) {
	a := &Archive{x: s.indices, generation: s.checked, bookmark: bookmark{Document: bookmarkID, Job: job, Sync: syncState{State: withdrawn}}}
	client := a.x.client
	if err := client.refresh(ctx, a.index()); err != nil {
		return nil, err
	}
	rows, err := client.fetch(ctx, a.index(), []string{bookmarkID})
	if err != nil {
		return nil, err
	}
	var earlier bookmark
	if !restart && json.Unmarshal(rows[0].Source, &earlier) == nil && earlier.Job == job {
		a.bookmark = earlier
	}
	if a.Total, err = a.count(ctx, ""); err != nil {
		return nil, err
	}
	left, err := a.count(ctx, a.bookmark.After)
	a.Done = max(0, a.Total-left)
	return a, err
}

func (a *Archive) index() string { return a.generation.writeAlias(documents) }

func liveAfter(row string) object {
	return allOf(term("sync.state", live), object{"range": object{"document": object{"gt": row}}})
}

func (a *Archive) count(ctx context.Context, after string) (int, error) {
	var reply struct{ Count int }
	err := a.x.client.call(ctx, func() esapi.Request {
		return esapi.CountRequest{Index: []string{a.index()}, Body: body(object{"query": liveAfter(after)})}
	}, &reply)
	return reply.Count, err
}

// Each visits the documents that were left at the start. The sink gives such a document
// new facts if its row still holds that version, and otherwise leaves the row alone.
func (a *Archive) Each(ctx context.Context, visit func(*document.Document)) error {
	return a.x.client.page(ctx, a.index(), liveAfter(a.bookmark.After), []string{"document"}, func(hits []hit) error {
		for batch := range slices.Chunk(hits, copyBatch) {
			ids := make([]string, len(batch))
			for i, h := range batch {
				ids[i] = h.ID
			}
			docs, err := a.x.load(ctx, a.generation, ids)
			if err != nil {
				return err
			}
			for _, doc := range docs {
				visit(doc)
			}
		}
		return a.checkStillLive(ctx)
	})
}

func (a *Archive) checkStillLive(ctx context.Context) error {
	target, err := a.x.target(ctx)
	if err == nil && target != a.generation {
		err = fmt.Errorf("generation %s went live meanwhile: run this command again, for that one", target.name)
	}
	return err
}

// Mark records that the documents up to a row are done.
func (a *Archive) Mark(ctx context.Context, row string) error {
	mark := a.bookmark
	mark.After = row
	return a.x.client.call(ctx, func() esapi.Request {
		return esapi.IndexRequest{Index: a.index(), DocumentID: bookmarkID, Body: body(mark), RequireAlias: new(true)}
	}, nil)
}

// Finish ends the pass, so that the next one starts over.
func (a *Archive) Finish(ctx context.Context) error {
	if err := a.checkStillLive(ctx); err != nil {
		return err
	}
	err := a.x.client.call(ctx, func() esapi.Request { return esapi.DeleteRequest{Index: a.index(), DocumentID: bookmarkID} }, nil)
	if err != nil && refused(err).status != http.StatusNotFound {
		return err
	}
	return a.x.client.refresh(ctx, a.generation.indices()...)
}
