package deadletter

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v4"

	"factmill/ingest/kafka"
	"factmill/ingest/record"
)

// maxLetterBytes leaves room under the 1 MB that brokers and consumers take by default.
const maxLetterBytes = 900 << 10

// topicSettings keep letters until someone deletes them: under the usual week
// of retention, a letter that nobody had looked at would be a lost document.
var topicSettings = map[string]string{"retention.ms": "-1", "retention.bytes": "-1", "cleanup.policy": "delete"}

// Sink writes letters to a topic.
type Sink struct {
	cluster  *kafka.Cluster
	topic    string
	sources  []string
	producer *kafka.Producer
	failures kafka.Failures
}

// New returns a sink without contacting the cluster. If it creates the topic, that has the replicas of the sources.
func New(cluster *kafka.Cluster, topic string, sources ...string) *Sink {
	return &Sink{cluster: cluster, topic: topic, sources: sources, producer: cluster.Producer(topic)}
}

// Close releases the sink.
func (s *Sink) Close() { s.producer.Close() }

// Ready returns what a write is waiting for, if one is.
func (s *Sink) Ready() error { return s.failures.LastingFor(0) }

// Check tests the permission to write letters, or to create their topic. It changes nothing.
func (s *Sink) Check(ctx context.Context) (exists bool, err error) {
	return s.cluster.CheckWrite(ctx, s.topic, topicSettings, s.sources...)
}

// Prepare creates the topic if it is missing, and makes sure that we may write
// to it. It waits for a cluster that is down, and fails on wrong settings.
func (s *Sink) Prepare(ctx context.Context) error {
	return backoff.Retry(func() error {
		if _, err := s.cluster.Partitions(ctx, s.topic); errors.Is(err, kafka.ErrNoTopic) {
			// A mistyped source must not leave a topic with too few replicas behind.
			if _, err := s.cluster.Partitions(ctx, s.sources...); errors.Is(err, kafka.ErrNoTopic) {
				return backoff.Permanent(err)
			}
		}
		err := s.cluster.EnsureTopic(ctx, s.topic, topicSettings, s.sources...)
		if err == nil {
			_, err = s.Check(ctx)
		}
		if kafka.IsMisconfigured(err) {
			return backoff.Permanent(fmt.Errorf("kafka.dead_letter_topic: %w", err))
		}
		s.failures.Set("prepare dead letters", err)
		return err
	}, kafka.BackOffUntilDone(ctx))
}

// Write returns nil once every in-sync replica holds the letters. It keeps
// trying until ctx ends, and a retry may store a letter twice.
func (s *Sink) Write(ctx context.Context, letters []Letter) error {
	return backoff.Retry(func() error {
		err := s.write(ctx, letters)
		if ctx.Err() == nil {
			s.failures.Set("write dead letters", err)
		}
		return err
	}, kafka.BackOffUntilDone(ctx))
}

func (s *Sink) write(ctx context.Context, letters []Letter) error {
	if err := s.cluster.EnsureTopic(ctx, s.topic, topicSettings, s.sources...); err != nil {
		return err
	}
	tooLarge, err := s.send(ctx, letters)
	if err != nil {
		return err
	}
	// The topic's limit is lower than the usual one.
	pointers := make([]Letter, len(tooLarge))
	for i, index := range tooLarge {
		pointers[i] = letters[index].withoutBytes()
	}
	if tooLarge, err = s.send(ctx, pointers); len(tooLarge) > 0 {
		return fmt.Errorf("topic %q is too small for a dead letter: raise its max.message.bytes to 4096 or more", s.topic)
	}
	return err
}

func (s *Sink) send(ctx context.Context, letters []Letter) (tooLarge []int, err error) {
	records := make([]record.Record, len(letters))
	for i, l := range letters {
		value, err := l.Encode()
		if len(value) > maxLetterBytes {
			value, err = l.withoutBytes().Encode()
		}
		if err != nil {
			return nil, err
		}
		// The key is the origin, so that compaction would remove only repeats.
		records[i] = record.Record{Key: fmt.Appendf(nil, "%s/%d", l.Origin(), l.Offset), Value: value, Time: time.Now()}
	}
	return s.producer.Send(ctx, records)
}
