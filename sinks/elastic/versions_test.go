//go:build servers

package elastic

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
	et "factmill/sinks/elastic/elastictest"
)

func TestVersions(t *testing.T) {
	cluster := et.New(t)
	cluster.Search.Shards = 2
	attach(t, cluster)
	// Nothing may depend on a periodic refresh, or on the server remembering a deleted row.
	cluster.Do(http.MethodPut, "~-*/_settings", object{"refresh_interval": "-1", "gc_deletes": "0s"})
	run := func(name string, test func(*rig)) { t.Run(name, func(t *testing.T) { test(attach(t, cluster)) }) }

	run("a later version replaces all rows and an older one cannot", func(r *rig) {
		long, short := r.put("a", "", 1, 5), r.put("a", "", 2, 2)
		r.write(long)
		r.expect(long)
		r.write(short)
		r.expect(short)
		r.write(long)
		r.expect(short)
	})
	run("equal versions are written in order", func(r *rig) {
		last := r.put("a", "", 1, 1)
		r.write(r.put("a", "", 1, 3), r.put("a", "", 1, 4), last)
		r.expect(last)
	})
	run("equal ids in two topics do not collide", func(r *rig) {
		mine, other, gone := r.put("a", "k", 1, 2), r.put("a", "k", 2, 1), r.tombstone("k", 3)
		other.Topic, gone.Topic = "other", "other"
		r.write(mine, other, gone)
		r.expect(mine)
	})
	run("a tombstone finds unrefreshed documents by key alone", func(r *rig) {
		namesake, later := r.put("k", "other", 1, 1), r.put("c", "k", 9, 1)
		first := []*document.Document{r.put("a", "k", 1, 3), r.put("b", "k", 5, 2), namesake, later}
		r.write(first...)
		r.write(r.tombstone("k", 5))
		r.expect(namesake, later)
		r.write(first...)
		r.expect(namesake, later)
	})
	run("a tombstone holds against a document that comes after it", func(r *rig) {
		r.write(r.tombstone("k", 5))
		r.write(r.put("a", "k", 4, 2), r.put("k", "", 4, 2))
		r.expect()
		again := r.put("a", "k", 6, 1)
		r.write(again, r.tombstone("k", 5))
		r.expect(again)
	})
	run("a tombstone beats an update time that runs ahead", func(r *rig) {
		early, late := r.put("a", "k", 9000, 2), r.put("b", "k", 9000, 2)
		early.Updated, late.Updated, early.Received, late.Received = early.Received, late.Received, epoch, epoch
		r.write(early)
		r.write(r.tombstone("k", 5))
		r.write(late)
		r.expect()
	})
	run("a late copy that shares a batch with its tombstone stays deleted", func(r *rig) {
		first, late := r.put("a", "k", 1, 2), r.put("a", "k", 3, 2)
		first.Updated, late.Updated = epoch, epoch
		r.write(first)
		r.sink.SetBulk(config.Bulk{Documents: 2, Size: config.MiB, Wait: testPatience})
		r.write(r.tombstone("k", 2), late)
		r.expect()
	})
	run("a tombstone covers more than a page of documents", func(r *rig) {
		var docs []*document.Document
		for i := range pageSize + 20 {
			docs = append(docs, r.put(fmt.Sprint(i), "k", 1, 0))
		}
		r.write(append(docs, r.tombstone("k", 2))...)
		r.expect()
	})
	run("a delete event spares others under its key and leaves no text", func(r *rig) {
		sibling, gone := r.put("b", "a", 1, 1), r.remove("a", 2)
		gone.Key = "a" // a thread's posts are keyed by its first
		r.write(r.put("a", "a", 1, 3), sibling)
		r.write(gone, r.put("a", "a", 2, 3))
		r.expect(sibling)
		id := nameID(r.topic, "a")
		if marker := r.Find("~-documents.1", term("document", id))[id]; len(marker) != 2 || et.At(marker, "sync", "state") != "deleted" {
			r.t.Errorf("the marker is %v", marker)
		}
		if shown := r.Find("~-documents", term("document", id)); len(shown) > 0 {
			r.t.Errorf("the alias shows %v", shown)
		}
	})
	run("a writer that stalls leaves no orphans", func(r *rig) {
		stalled, resume := make(chan bool), make(chan bool)
		r.proxy.set(times(1, func(e *exchange) bool {
			if !e.writesFacts() {
				return false
			}
			stalled <- true
			<-resume
			return e.reply(e.forward(e.body))
		}))
		done := r.start(r.put("a", "", 1, 6), r.put("b", "k", 1, 4))
		<-stalled
		newer := r.put("a", "", 2, 2)
		attach(r.t, cluster).write(newer, r.tombstone("k", 2))
		r.expect(newer)
		close(resume)
		r.expectAcks(done, 2)
		r.expect(newer)
	})
	run("a row deleted by hand does not freeze its facts", func(r *rig) {
		r.write(r.put("a", "", 1, 2), r.put("a", "", 2, 2), r.put("a", "", 3, 2))
		r.Do(http.MethodDelete, "~-documents.1/_doc/"+nameID(r.topic, "a")+"?refresh=true", nil)
		time.Sleep(500 * time.Millisecond) // lets the server's coarse clock pass gc_deletes
		next := r.put("a", "", 4, 2)
		r.write(next)
		r.expect(next)
	})
	run("long and odd values are stored", func(r *rig) {
		d := r.put(strings.Repeat("i", 2000), "\xff\x00\"\n", 1, 1)
		d.Author, d.Notes = strings.Repeat("😀", 40000), []string{"a\n{\"delete\":{}}\n"}
		r.write(d)
		r.expect(d)
	})
}
