//go:build servers

package service

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"factmill/deploy/local/servertest"
	"factmill/document"
	"factmill/ingest/selection"
)

// lasting returns the rows of an index without what another analysis may change.
func (f *fixture) lasting(index string) map[string]servertest.Row {
	rows := f.indices.Rows(index, "")
	for _, row := range rows {
		if at, err := time.Parse(time.RFC3339, fmt.Sprint(row["indexed_at"])); err != nil || time.Since(at).Abs() > time.Hour {
			f.t.Errorf("a row of %s was indexed at %v", index, row["indexed_at"])
		}
		delete(row, "indexed_at")
		delete(row, "model")
	}
	return rows
}

func (f *fixture) expectModel(version string) {
	f.t.Helper()
	for _, index := range []string{"documents", "entities"} {
		for _, row := range f.indices.Rows(index, "") {
			if row["model"] != version {
				f.t.Errorf("a row of %s has the model %v: %v", index, row["model"], row)
			}
		}
	}
}

func TestAReanalysisChangesNothingButTheFacts(t *testing.T) {
	f := newFixture(t)
	f.config.Topics[0].Fields = map[string]string{"desk": "desk"}
	f.put(siteA, siteB, post("undated", "Ana left."), post("gone", "Cy left."), `{"id": "gone", "deleted": true}`,
		`{"id": "q", "title": "Café", "desk": "world", "published": "2026-03-04T23:00:00-08:00", "text": "<blockquote>Bo left.</blockquote><p>Di came &amp;amp; went.</p>"}`)
	f.runToEnd(Job{})
	documents, entities := f.lasting("documents"), f.lasting("entities")

	f.model.version, f.config.Topics[0].Fields, f.config.Output.Topic = "-2", nil, f.broker.Reserve()
	f.run(Job{Reanalysis: &Reanalysis{}}, Counts{Indexed: 4})
	f.expectModel("fake-2")
	f.expectMirrored("after the reanalysis")
	if got := f.lasting("documents"); !reflect.DeepEqual(got, documents) {
		t.Errorf("the documents are\n%v\nwant\n%v", got, documents)
	}
	if got := f.lasting("entities"); !reflect.DeepEqual(got, entities) {
		t.Errorf("the entities are\n%v\nwant\n%v", got, entities)
	}

	f.model.poison = "Di"
	f.run(Job{Reanalysis: &Reanalysis{}}, Counts{Indexed: 3, Failed: 1})
	f.expectLeft("after a failure", "A Ana B Café")
}

func TestAReanalysisYieldsToEditsAndErasures(t *testing.T) {
	f := newFixture(t)
	f.config.Output.Topic = f.broker.Reserve()
	f.put(post("edited", "Old left."), post("deleted", "Bo left."), post("erased", "Cy left."), post("kept", "Kept left."))
	f.runToEnd(Job{})

	loaded, resume := make(chan struct{}), make(chan struct{})
	signal := sync.OnceFunc(func() { close(loaded) })
	f.model.before = func(*document.Sentence) error {
		signal()
		<-resume
		return nil
	}
	slow := f.start(Job{Reanalysis: &Reanalysis{}})
	<-loaded
	f.model.before = nil
	f.put(post("edited", "New left."), `{"id": "deleted", "deleted": true}`)
	f.runToEnd(Job{})
	f.erase(selection.Selection{IDs: []string{"erased"}}, 1, 0)
	close(resume)
	<-slow.ended
	f.expectLeft("at the end", "Kept New")
	f.expectMirrored("at the end")
}

func TestAnInterruptedReanalysisResumes(t *testing.T) {
	const total, first = 30, 12
	f := newFixture(t)
	var posts []string
	for i := range total {
		posts = append(posts, post(fmt.Sprint(i), "Ana left."))
	}
	f.put(posts...)
	f.runToEnd(Job{})

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var analysed atomic.Int32
	f.config.Batch.QueueDocuments, f.config.Batch.Reuse, f.model.version = 1, 0, "-2"
	f.model.before = func(*document.Sentence) error {
		if analysed.Add(1) > first {
			<-ctx.Done()
		}
		return nil
	}
	s, err := New(f.config, f.model, Job{Reanalysis: &Reanalysis{Progress: func(done, _ int) {
		if done == first {
			interrupt()
		}
	}}})
	if servertest.Must(t, err); !errors.Is(s.Run(ctx), context.Canceled) {
		t.Error("the interruption was not reported")
	}

	var progress [][2]int
	f.run(Job{Reanalysis: &Reanalysis{Progress: func(done, of int) { progress = append(progress, [2]int{done, of}) }}}, Counts{Indexed: total - first})
	if progress[0] != [2]int{first, total} || !slices.Contains(progress, [2]int{total, total}) {
		t.Errorf("the progress was %v", progress)
	}
	f.expectModel("fake-2")
	f.run(Job{Reanalysis: &Reanalysis{}}, Counts{Indexed: total})
}
