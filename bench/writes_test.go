//go:build servers

package bench

import (
	"net/http"
	"testing"
	"time"

	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/document"
	"factmill/sinks/elastic"
	"factmill/stages/segment"
)

func TestWritesGoToScratchIndicesThatAreThenGone(t *testing.T) {
	indices, search := servertest.NewIndices(t, servertest.Search), config.Default().Search
	search.Addresses, search.Prefix = []string{servertest.Search}, indices.Prefix
	doc := &document.Document{Text: "Ana left early", Published: time.Now()}
	segment.Document(doc)
	servertest.Must(t, elastic.WithScratch(t.Context(), elastic.Options{Search: search}, func(sink *elastic.Sink) error {
		sent := 0
		for _, pace := range []float64{0, 150} {
			writes, err := Write(t.Context(), sink, []*document.Document{doc}, pace, 100*time.Millisecond)
			if sent += writes.Latency.Documents; err != nil || writes.Latency.P99 <= 0 || pace > 0 && writes.Latency.Documents > 7 {
				t.Errorf("at the pace %g: %+v, %v", pace, writes, err)
			}
		}
		var stored struct{ Count int }
		indices.Call(http.MethodPost, indices.Prefix+"-*/_refresh", "", new(any))
		if indices.Call(http.MethodGet, indices.Prefix+"-scratch-*-documents/_count", "", &stored); stored.Count != sent {
			t.Errorf("%d documents were acknowledged, and %d are stored", sent, stored.Count)
		}
		return nil
	}))
	var left map[string]any
	if indices.Call(http.MethodGet, indices.Prefix+"-*/_alias", "", &left); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
