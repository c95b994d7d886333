//go:build servers

package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/document"
	"factmill/sinks/deadletter"
)

// fakeModel finds a person in the first word of each sentence.
type fakeModel struct {
	// version is added to the model's name.
	version string
	// poison is a word on which it fails.
	poison string
	// gate, unless nil, gets a value when a batch begins and must give one back.
	gate chan struct{}
	// before, unless nil, is called for each sentence, and its error fails the batch.
	before func(*document.Sentence) error
}

func (m fakeModel) Version() string             { return "fake" + m.version }
func (fakeModel) Device() string                { return "cpu" }
func (fakeModel) Schema() document.Schema       { return document.Schema{Entities: []string{"PER"}} }
func (fakeModel) Cost(s *document.Sentence) int { return len(s.Tokens) }

func (m fakeModel) Annotate(sentences []*document.Sentence) error {
	if m.gate != nil {
		m.gate <- struct{}{}
		<-m.gate
	}
	for _, s := range sentences {
		if slices.Contains(s.Words(), m.poison) {
			return errors.New("out of memory")
		}
		if m.before != nil {
			if err := m.before(s); err != nil {
				return err
			}
		}
		for i := range s.Tokens {
			s.Tokens[i].Head = i - 1
		}
		s.Mentions = []document.Mention{{Words: document.Words{End: 1}, Type: "PER", Kind: document.Name, Confidence: 1}}
	}
	return nil
}

// fixture is a topic with one partition, a group and an index prefix.
type fixture struct {
	t       *testing.T
	config  config.Config
	model   fakeModel
	topic   string
	broker  *servertest.Kafka
	indices *servertest.Indices
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	return newFixtureOn(t, servertest.Broker)
}

func newFixtureOn(t *testing.T, broker string) *fixture {
	f := &fixture{t: t, config: config.Default(), broker: servertest.NewKafka(t, broker), indices: servertest.NewIndices(t, servertest.Search)}
	f.topic = f.broker.Topic(1, "max.message.bytes", "8000000")
	f.config.Topics = config.Topics{{Name: f.topic}}
	f.config.Kafka.Brokers, f.config.Kafka.Group, f.config.Kafka.DeadLetterTopic = []string{broker}, servertest.Name(), f.broker.Reserve()
	f.config.Search.Addresses = []string{servertest.Search}
	f.config.Search.Prefix, f.config.Service.Listen = f.indices.Prefix, "127.0.0.1:0"
	return f
}

func (f *fixture) put(values ...string) { f.broker.Put(f.topic, 0, servertest.Values(values...)...) }

func post(id, text string) string { return fmt.Sprintf(`{"id": %q, "text": %q}`, id, text) }

func keyed(key, value string) kafkago.Message {
	return kafkago.Message{Key: []byte(key), Value: []byte(value)}
}

// replica is a running service.
type replica struct {
	*Service
	t       *testing.T
	address string
	cancel  func()
	ended   chan struct{}
}

func (f *fixture) start(job Job) *replica {
	f.t.Helper()
	s, err := New(f.config, f.model, job)
	servertest.Must(f.t, err)
	address, stop, err := s.Serve()
	servertest.Must(f.t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	r := &replica{s, f.t, address, cancel, make(chan struct{})}
	go func() {
		defer close(r.ended)
		if err := s.Run(ctx); err != nil {
			f.t.Error(err)
		}
	}()
	f.t.Cleanup(func() {
		cancel()
		<-r.ended
		stop()
	})
	return r
}

// run does a job to its end, and checks what became of the records.
func (f *fixture) run(job Job, want Counts) {
	f.t.Helper()
	job.UntilEnd = true
	r := f.start(job)
	if <-r.ended; !maps.Equal(r.Counts(), want) {
		f.t.Errorf("counts: got %v, want %v", r.Counts(), want)
	}
}

func (r *replica) await(path string, status int, text string) {
	r.t.Helper()
	servertest.AwaitPage(r.t, r.address+path, status, text)
}

func (f *fixture) awaitCommitted(offset int64) {
	f.t.Helper()
	f.broker.AwaitCommitted(f.config.Kafka.Group, f.topic, 0, offset)
}

func (f *fixture) expectDocuments(index string, ids ...string) {
	f.t.Helper()
	if got := slices.Sorted(maps.Keys(f.indices.Texts(index))); !slices.Equal(got, ids) {
		f.t.Errorf("%s: got %q, want %q", index, got, ids)
	}
}

// letters returns those that wait for a replay, by the offset of their origin.
func (f *fixture) letters() map[int64]deadletter.Letter {
	f.t.Helper()
	letters := map[int64]deadletter.Letter{}
	servertest.Must(f.t, Waiting(f.t.Context(), f.config, func(l deadletter.Letter) error {
		letters[l.Offset] = l
		return nil
	}))
	return letters
}
