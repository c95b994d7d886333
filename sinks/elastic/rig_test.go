//go:build servers

package elastic

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http/httptest"
	"testing"
	"time"

	"factmill/document"
	"factmill/sinks"
	et "factmill/sinks/elastic/elastictest"
)

// rig is a prepared sink that reaches its own indices through a proxy.
type rig struct {
	*et.Cluster
	t       *testing.T
	proxy   *proxy
	options Options
	sink    *Sink
	// topic keeps apart the subtests that share indices.
	topic string
}

func newRig(t *testing.T) *rig { return attach(t, et.New(t)) }

// attach gives a test its own sink, proxy and topic on existing indices.
func attach(t *testing.T, cluster *et.Cluster, change ...func(*Options)) *rig {
	r := &rig{Cluster: cluster.For(t), t: t, proxy: newProxy(t, httptest.NewServer), topic: t.Name()}
	r.options = Options{Search: cluster.Search, Schema: et.Schema, Topics: et.Topics, Logger: slog.New(slog.DiscardHandler)}
	r.options.Search.Addresses = []string{r.proxy.URL}
	for _, apply := range change {
		apply(&r.options)
	}
	r.sink = must(New(r.options))
	if err := r.sink.Prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var epoch = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// put returns a version of a document with as many facts of each kind as size says. Its title tells both.
func (r *rig) put(id, key string, version, size int) *document.Document {
	d := &document.Document{
		Topic: r.topic, ID: id, Key: key, Received: epoch.Add(time.Duration(version) * time.Millisecond),
		Title: fmt.Sprintf("version %d of size %d", version, size),
	}
	for i := range size {
		name := fmt.Sprintf("Person%d", i)
		s := et.Add(d, name+" died .")
		who := s.Name(name, "PER", nil)
		s.Relations = []document.Relation{{Type: "Alias", Head: who, Tail: who}}
		s.Event("died", document.Event{Type: "Die"}, et.Role("victim", who))
	}
	return d
}

func (r *rig) remove(id string, version int) *document.Document {
	d := r.put(id, "", version, 0)
	d.Deleted = true
	return d
}

func (r *rig) tombstone(key string, version int) *document.Document {
	d := r.put(key, key, version, 0)
	d.Deleted, d.ByKey = true, true
	return d
}

// run returns the acknowledgements that came before ctx ended.
func (r *rig) run(ctx context.Context, docs ...*document.Document) (acks []error) {
	items := make(chan sinks.Item, len(docs))
	for _, d := range docs {
		items <- sinks.Item{Document: d, Ack: func(err error) { acks = append(acks, err) }}
	}
	close(items)
	_ = r.sink.Run(ctx, items) // the acknowledgements tell how far it got
	return acks
}

// start runs in the background, and gives the acknowledgements at the end.
func (r *rig) start(docs ...*document.Document) <-chan []error {
	done := make(chan []error, 1)
	go func() { done <- r.run(r.t.Context(), docs...) }()
	return done
}

const testPatience = 2 * time.Minute

func (r *rig) expectAcks(done <-chan []error, count int) {
	r.t.Helper()
	select {
	case acks := <-done:
		if len(acks) != count {
			r.t.Fatalf("got %d acknowledgements, want %d", len(acks), count)
		}
		for _, err := range acks {
			if err != nil {
				r.t.Fatal(err)
			}
		}
	case <-time.After(testPatience):
		r.t.Fatalf("the sink is stuck: %v", r.sink.Ready())
	}
}

func (r *rig) write(docs ...*document.Document) {
	r.t.Helper()
	r.expectAcks(r.start(docs...), len(docs))
}

// expect checks that the public aliases show every row of these versions, and no other row of the topic.
func (r *rig) expect(docs ...*document.Document) {
	r.t.Helper()
	want, got := map[string]int{}, map[string]int{}
	for _, k := range allKinds {
		for _, d := range docs {
			rows := len(d.Sentences)
			if k == documents {
				rows = 1
			}
			if rows > 0 {
				want[fmt.Sprint(k, " of ", d.ID, ", ", d.Title)] = rows
			}
		}
	}
	for _, k := range allKinds {
		for _, row := range r.Find("~-"+k.String(), term("topic", r.topic)) {
			got[fmt.Sprint(k, " of ", row["id"], ", ", row["title"])]++
		}
	}
	if !maps.Equal(got, want) {
		r.t.Fatalf("the indices hold\n%v\nwant\n%v", got, want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(testPatience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}
