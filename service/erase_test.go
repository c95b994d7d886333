//go:build servers

package service

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/deploy/local/servertest"
	"factmill/ingest/kafka"
	"factmill/ingest/selection"
	"factmill/sinks/elastic"
)

func (f *fixture) open() *elastic.Indices {
	indices, err := elastic.Open(elastic.Options{Search: f.config.Search, Schema: f.model.Schema()})
	servertest.Must(f.t, err)
	return indices
}

func (f *fixture) promote(generation string) {
	f.t.Helper()
	_, err := f.open().Promote(f.t.Context(), elastic.Promotion{Generation: generation})
	servertest.Must(f.t, err)
}

func (f *fixture) erase(s selection.Selection, wantDocuments, wantLetters int) {
	f.t.Helper()
	f.t.Cleanup(func() { f.broker.Delete(f.config.ErasureTopic()) })
	for _, dryRun := range []bool{true, false} {
		eraser, documents := Eraser{Config: f.config, Indices: f.open(), Selection: s, DryRun: dryRun}, 0
		servertest.Must(f.t, eraser.Documents(f.t.Context(), func(elastic.Match) { documents++ }))
		letters, err := eraser.Records(f.t.Context())
		if servertest.Must(f.t, err); documents != wantDocuments || letters != wantLetters {
			f.t.Errorf("%+v, dry run %v: %d documents and %d letters, want %d and %d", s, dryRun, documents, letters, wantDocuments, wantLetters)
		}
	}
}

// contents returns all that a topic holds.
func (f *fixture) contents(topic string) string {
	cluster, err := kafka.NewCluster(f.config.Kafka)
	servertest.Must(f.t, err)
	defer cluster.Close()
	var all strings.Builder
	servertest.Must(f.t, cluster.Unread(f.t.Context(), servertest.Name(), topic, func(r kafka.Stored) error {
		_, err := all.Write(r.Value)
		return err
	}))
	return all.String()
}

func (f *fixture) awaitNoTopic() {
	servertest.Eventually(f.t, func() error {
		if reply, err := f.broker.Metadata(f.t.Context(), &kafkago.MetadataRequest{Topics: []string{f.topic}}); err != nil || reply.Topics[0].Error == nil {
			return fmt.Errorf("the topic is still there (%w)", err)
		}
		return nil
	})
}

func (f *fixture) expectLeft(step, want string) {
	f.t.Helper()
	if got := f.left("")[f.topic]; got != want {
		f.t.Errorf("%s: left %q, want %q", step, got, want)
	}
}

func TestAnErasureOutlivesTheIndicesAndReachesDeadLetters(t *testing.T) {
	f := newFixture(t)
	f.model.poison = "POISON"
	const late = `{"id": "k1", "author": "ÉMILE", "text": "Secret", "updated": "2020-01-01T09:00:00Z"}`
	f.put(
		`{"id": "other", "zork": "Kept"}`,
		`{"id": "k1", "text": "Secret draft"}`, late, `{"id": "k1", "text": "Secret, cut sh`,
		`{"id": "k2", "author": "émile", "text": "Secret POISON"}`, `{"id": "k3", "author": "Émile", "zork": "Secret"}`,
		`{"id": "s1", "url": "https://bad.example/1", "text": "Secret"}`, `{"id": "s2", "url": "https://forum.bad.example/2", "text": "Secret"}`,
		`{"id": "s3", "url": "https://bad.example/3", "site": "Bad Forum", "text": "Secret"}`,
		`{"id": "s1", "url": "https://notbad.example/bad.example", "text": "Good"}`,
		`{"id": "future", "published": "2150-01-01", "text": "Secret"}`, at("1?utm_source=x", "Secret"),
	)
	f.broker.Put(f.topic, 0, kafkago.Message{Value: []byte(`{"id": "ahead", "author": "Émile", "text": "Secret"}`), Time: time.Now().Add(50 * time.Minute)})
	f.run(Job{}, Counts{Indexed: 9, DeadLetter: 4})

	f.erase(selection.Selection{Authors: []string{"Émile"}}, 2, 3)
	f.erase(selection.Selection{Sites: []string{"BAD.example"}}, 3, 0)
	f.erase(selection.Selection{URLs: []string{"http://www.a.example/1"}}, 1, 0)
	f.erase(selection.Selection{IDs: []string{"future"}, Before: time.Now()}, 1, 0)
	f.expectLeft("after erasing", "Good")
	if log := strings.ToLower(f.contents(f.config.ErasureTopic())); strings.Contains(log, "mile") || strings.Contains(log, "example") {
		t.Errorf("the erasures name what was erased: %s", log)
	}

	f.put(late, `{"id": "k4", "author": "Émile", "text": "New", "updated": "2020-01-01"}`)
	f.model.poison = ""
	f.indices.Drop()
	f.runToEnd(Job{Since: time.Unix(1, 0)})
	f.runToEnd(Job{Replay: true})
	f.expectLeft("after a refill", "Good New")
	if letters := f.contents(f.config.Kafka.DeadLetterTopic); strings.Contains(letters, "Secret") {
		t.Errorf("the dead letters still hold erased text: %s", letters)
	}
	if got := slices.Collect(maps.Keys(f.letters())); !slices.Equal(got, []int64{0}) {
		t.Errorf("the waiting letters are of the offsets %v", got)
	}
}

func TestARunningServiceLearnsOfAnErasure(t *testing.T) {
	f := newFixture(t)
	r := f.start(Job{})
	f.put(post("a", "A"))
	f.awaitCommitted(1)
	f.erase(selection.Selection{IDs: []string{"a"}}, 1, 0)
	servertest.Eventually(t, func() error {
		stored, err := r.cluster.Get(t.Context(), kafka.Partition{Topic: f.topic}, 0)
		if err != nil || !r.erasures.Covers(describe(f.config, stored)) {
			return fmt.Errorf("the erasure is not known (%w)", err)
		}
		return nil
	})
}

func TestAnErasureOrANewSkipListClearsTheResultsKeptForReuse(t *testing.T) {
	f := newFixture(t)
	r := f.start(Job{})
	sent := int64(0)
	// analysed sends one more copy, and reports whether the model had to read it.
	analysed := func() bool {
		before := r.runner.Stats().Sentences
		sent++
		f.put(post(fmt.Sprint(sent), "Ana left."))
		f.awaitCommitted(sent)
		return r.runner.Stats().Sentences > before
	}
	if !analysed() || analysed() {
		t.Fatal("only the first copy should reach the model")
	}
	if r.Reload(f.config); !analysed() {
		t.Error("a result outlived a reload")
	}
	f.erase(selection.Selection{IDs: []string{"1"}}, 1, 0)
	servertest.Eventually(t, func() error {
		if !analysed() {
			return errors.New("a result outlives the erasure")
		}
		return nil
	})
}

func TestARestartDoesNotRecreateADeletedIndex(t *testing.T) {
	f := newFixture(t)
	f.put(post("a", "A"))
	refill := Job{Since: time.Unix(1, 0)}
	f.run(refill, Counts{Indexed: 1})
	f.indices.Call(http.MethodDelete, f.indices.Prefix+"-entities.1", "", new(any))
	s, err := New(f.config, f.model, Job{UntilEnd: true})
	servertest.Must(t, err)
	if err := s.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "entities.1 was deleted") {
		t.Fatalf("the restart gave %v", err)
	}
	_, err = f.open().Setup(t.Context())
	servertest.Must(t, err)
	f.run(refill, Counts{Indexed: 1})
	f.expectLeft("after the remedy", "A")
}
