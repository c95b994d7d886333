package deadletter

import (
	"context"
	"fmt"
	"time"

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
	*kafka.OwnTopic
	cluster *kafka.Cluster
}

// New returns a sink without contacting the cluster. If it creates the topic, that has the replicas of the sources.
func New(cluster *kafka.Cluster, topic string, sources ...string) *Sink {
	return &Sink{cluster.OwnTopic("kafka.dead_letter_topic", topic, topicSettings, sources), cluster}
}

// Write returns nil once every in-sync replica holds the letters. It keeps
// trying until ctx ends, and a retry may store a letter twice.
func (s *Sink) Write(ctx context.Context, letters []Letter) error {
	return s.OwnTopic.Write(ctx, func(send kafka.Send) error {
		tooLarge, err := sendLetters(send, letters)
		if err != nil {
			return err
		}
		// The topic's limit is lower than the usual one.
		pointers := make([]Letter, len(tooLarge))
		for i, index := range tooLarge {
			pointers[i] = letters[index].withoutBytes()
		}
		if tooLarge, err = sendLetters(send, pointers); len(tooLarge) > 0 {
			return fmt.Errorf("topic %q is too small for a dead letter: raise its max.message.bytes to 4096 or more", s.Name)
		}
		return err
	})
}

func sendLetters(send kafka.Send, letters []Letter) (tooLarge []int, err error) {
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
	return send(records)
}
