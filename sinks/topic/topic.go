// Package topic publishes results on compacted Kafka topics. docs/output.md describes the messages.
package topic

import (
	"context"
	"fmt"
	"slices"
	"time"

	"factmill/config"
	"factmill/ingest/kafka"
	"factmill/ingest/record"
)

// settings keep the last message of each key. Without a bound on the lag, a
// quiet topic would never be compacted, and would keep what was erased.
var settings = map[string]string{"cleanup.policy": "compact", "max.compaction.lag.ms": "86400000"}

// Message is the state of one key.
type Message struct {
	Key string
	// Value is nil for a tombstone.
	Value []byte
	// Brief, unless it is nil, returns what to send in place of a Value that is too large.
	Brief func() []byte
}

// Topic is a compacted topic.
type Topic struct{ *kafka.OwnTopic }

func open(cluster *kafka.Cluster, cfg config.Config, key, name string) *Topic {
	if name == "" {
		return nil
	}
	return &Topic{cluster.OwnTopic(key, name, settings, cfg.Topics.Names())}
}

// Publish returns once every in-sync replica holds the messages, and keeps trying
// until ctx ends. It returns the indices of those that were too large. Their
// briefs went instead or, failing that, tombstones: no key keeps an outdated value.
func (t *Topic) Publish(ctx context.Context, messages []Message) (tooLarge []int, err error) {
	last := map[string]int{}
	for i, m := range messages {
		last[m.Key] = i
	}
	err = t.Write(ctx, func(send kafka.Send) (err error) {
		if tooLarge, err = send(recordsOf(messages)); err != nil {
			return err
		}
		tooLarge = slices.DeleteFunc(tooLarge, func(i int) bool { return last[messages[i].Key] != i })
		for _, i := range tooLarge {
			if err := t.sendInstead(send, messages[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return tooLarge, err
}

func (t *Topic) sendInstead(send kafka.Send, m Message) error {
	values := [][]byte{nil}
	if m.Brief != nil {
		values = [][]byte{m.Brief(), nil}
	}
	for _, value := range values {
		if tooLarge, err := send(recordsOf([]Message{{Key: m.Key, Value: value}})); len(tooLarge) == 0 {
			return err
		}
	}
	return fmt.Errorf("topic %q is too small even for a tombstone: raise its max.message.bytes", t.Name)
}

func recordsOf(messages []Message) []record.Record {
	records := make([]record.Record, len(messages))
	for i, m := range messages {
		records[i] = record.Record{Key: []byte(m.Key), Value: m.Value, Time: time.Now()}
	}
	return records
}
