package servertest

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
)

const metadataAge = time.Second

// Kafka is a test's own view of a broker, apart from the code under test.
type Kafka struct {
	*kafkago.Client
	t       testing.TB
	brokers int
}

// NewKafka connects to the brokers' plain listeners. Its topics have a replica on each.
func NewKafka(t testing.TB, brokers ...string) *Kafka {
	transport := &kafkago.Transport{MetadataTTL: metadataAge}
	t.Cleanup(transport.CloseIdleConnections)
	return &Kafka{&kafkago.Client{Addr: kafkago.TCP(brokers...), Transport: transport, Timeout: 30 * time.Second}, t, len(brokers)}
}

// Topic creates a topic, with settings given as names and values in turn.
func (k *Kafka) Topic(partitions int, settings ...string) string {
	k.t.Helper()
	name := k.Reserve()
	k.Create(name, partitions, settings...)
	return name
}

// Reserve returns a name for a topic that the code under test will create.
func (k *Kafka) Reserve() string {
	name := Name()
	k.t.Cleanup(func() { k.Delete(name) })
	return name
}

// Create makes a topic and waits until its partitions answer.
func (k *Kafka) Create(name string, partitions int, settings ...string) {
	k.t.Helper()
	topic := kafkago.TopicConfig{Topic: name, NumPartitions: partitions, ReplicationFactor: k.brokers}
	for i := 0; i < len(settings); i += 2 {
		topic.ConfigEntries = append(topic.ConfigEntries, kafkago.ConfigEntry{ConfigName: settings[i], ConfigValue: settings[i+1]})
	}
	reply, err := k.CreateTopics(k.t.Context(), &kafkago.CreateTopicsRequest{Topics: []kafkago.TopicConfig{topic}})
	if err != nil {
		k.t.Fatalf("%v (`make up` starts the servers)", err)
	}
	Must(k.t, reply.Errors[name])
	k.await(name, partitions)
}

// Delete removes a topic if it is there.
func (k *Kafka) Delete(name string) {
	_, _ = k.DeleteTopics(context.Background(), &kafkago.DeleteTopicsRequest{Topics: []string{name}})
}

// Replicas counts those of a topic's first partition. It is 0 if there is no such topic.
func (k *Kafka) Replicas(topic string) int {
	k.t.Helper()
	time.Sleep(2 * metadataAge)
	reply, err := k.Metadata(k.t.Context(), &kafkago.MetadataRequest{Topics: []string{topic}})
	if Must(k.t, err); len(reply.Topics[0].Partitions) == 0 {
		return 0
	}
	return len(reply.Topics[0].Partitions[0].Replicas)
}

// Leader returns the id of the broker that leads a topic's first partition.
func (k *Kafka) Leader(topic string) int {
	k.t.Helper()
	reply, err := k.Metadata(k.t.Context(), &kafkago.MetadataRequest{Topics: []string{topic}})
	Must(k.t, err)
	Must(k.t, reply.Topics[0].Error)
	return reply.Topics[0].Partitions[0].Leader.ID
}

// AwaitInSync waits until every replica of every partition has caught up.
func (k *Kafka) AwaitInSync() {
	k.t.Helper()
	time.Sleep(2 * metadataAge)
	Eventually(k.t, func() error {
		reply, err := k.Metadata(k.t.Context(), &kafkago.MetadataRequest{})
		if err != nil {
			return err
		}
		for _, topic := range reply.Topics {
			for _, p := range topic.Partitions {
				if len(p.Isr) < len(p.Replicas) {
					return fmt.Errorf("%s/%d has %d of %d replicas in sync", topic.Name, p.ID, len(p.Isr), len(p.Replicas))
				}
			}
		}
		return nil
	})
}

// Grow raises a topic's partitions to a count.
func (k *Kafka) Grow(topic string, partitions int) {
	k.t.Helper()
	Eventually(k.t, func() error {
		request := &kafkago.CreatePartitionsRequest{Topics: []kafkago.TopicPartitionsConfig{{Name: topic, Count: int32(partitions)}}}
		reply, err := k.CreatePartitions(k.t.Context(), request)
		if err != nil || errors.Is(reply.Errors[topic], kafkago.InvalidPartitionNumber) {
			return err
		}
		return reply.Errors[topic]
	})
	k.await(topic, partitions)
}

func (k *Kafka) await(topic string, partitions int) {
	k.t.Helper()
	for partition := range partitions {
		Eventually(k.t, func() error {
			reply, err := k.Fetch(k.t.Context(), &kafkago.FetchRequest{Topic: topic, Partition: partition, MaxWait: time.Millisecond})
			if err != nil {
				return err
			}
			return reply.Error
		})
	}
}

// Put writes messages to one partition as one batch, and returns the offset of the first.
func (k *Kafka) Put(topic string, partition int, messages ...kafkago.Message) (offset int64) {
	k.t.Helper()
	return k.put(topic, partition, 0, messages)
}

// PutPacked is Put with zstd.
func (k *Kafka) PutPacked(topic string, partition int, messages ...kafkago.Message) (offset int64) {
	k.t.Helper()
	return k.put(topic, partition, kafkago.Zstd, messages)
}

func (k *Kafka) put(topic string, partition int, codec kafkago.Compression, messages []kafkago.Message) (offset int64) {
	k.t.Helper()
	Eventually(k.t, func() error {
		reply, err := k.Produce(k.t.Context(), &kafkago.ProduceRequest{
			Topic: topic, Partition: partition, RequiredAcks: kafkago.RequireAll, Compression: codec, Records: Records(messages),
		})
		if err != nil {
			return err
		}
		offset = reply.BaseOffset
		return reply.Error
	})
	return offset
}

// Values makes a message without a key of each value.
func Values(values ...string) []kafkago.Message {
	messages := make([]kafkago.Message, len(values))
	for i, value := range values {
		messages[i].Value = []byte(value)
	}
	return messages
}

// Records turns messages into a batch.
func Records(messages []kafkago.Message) kafkago.RecordReader {
	records := make([]kafkago.Record, len(messages))
	for i, m := range messages {
		records[i] = kafkago.Record{Time: m.Time, Key: kafkago.NewBytes(m.Key), Value: kafkago.NewBytes(m.Value)}
	}
	return kafkago.NewRecordReader(records...)
}

// Committed returns a group's offset in a partition, or -1.
func (k *Kafka) Committed(group, topic string, partition int) (offset int64) {
	k.t.Helper()
	Eventually(k.t, func() error {
		reply, err := k.OffsetFetch(k.t.Context(), &kafkago.OffsetFetchRequest{GroupID: group, Topics: map[string][]int{topic: {partition}}})
		if err != nil {
			return err
		} else if reply.Error != nil {
			return reply.Error
		}
		offset = reply.Topics[topic][0].CommittedOffset
		return reply.Topics[topic][0].Error
	})
	return offset
}

// AwaitCommitted waits until a group's offset in a partition is the wanted one, for as long as it keeps moving.
func (k *Kafka) AwaitCommitted(group, topic string, partition int, want int64) {
	k.t.Helper()
	for got := k.Committed(group, topic, partition); got != want; {
		before := got
		Eventually(k.t, func() error {
			if got = k.Committed(group, topic, partition); got == before {
				return fmt.Errorf("the committed offset of %s/%d is %d, want %d", topic, partition, got, want)
			}
			return nil
		})
	}
}
