//go:build servers

package elastic

import (
	"bytes"
	"strings"
	"testing"

	"factmill/document"
	"factmill/sinks"
)

func TestOthersAreWrittenBesideALongDocumentAndItsDeletionAfterIt(t *testing.T) {
	r, release := newRig(t), make(chan struct{})
	r.proxy.set(func(e *exchange) bool {
		if bytes.Contains(e.body, []byte("endless endless")) {
			<-release
		}
		return false
	})
	long := r.put("long", "k", 1, 2)
	long.Text += strings.Repeat(" endless", longText/8)
	items, acknowledged, ended := make(chan sinks.Item), make(chan string, 3), make(chan error)
	go func() { ended <- r.sink.Run(t.Context(), items) }()
	send := func(name string, d *document.Document) {
		items <- sinks.Item{Document: d, Ack: func(error) { acknowledged <- name }}
	}
	send("long", long)
	send("short", r.put("short", "", 1, 1))
	first := <-acknowledged
	send("tombstone", r.tombstone("k", 2))
	close(release)
	close(items)
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	if order := first + " " + <-acknowledged + " " + <-acknowledged; order != "short long tombstone" || len(r.Find("~-events", nil)) != 1 {
		t.Errorf("acknowledged %s, and left the events %v", order, r.Find("~-events", nil))
	}
}
