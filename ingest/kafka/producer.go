package kafka

import (
	"context"
	"errors"
	"fmt"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/config"
	"factmill/ingest/record"
)

const (
	// A chunk of records stays well under a broker's usual limit of 1 MB a batch.
	chunkBytes   = 512 << 10
	chunkRecords = 1000
)

// Producer writes to one topic and waits for every in-sync replica.
type Producer struct {
	cluster *Cluster
	writer  *kafkago.Writer
}

// Producer returns a producer for a topic, which must exist by the time of the first Send.
func (c *Cluster) Producer(topic string) *Producer {
	return &Producer{c, &kafkago.Writer{
		Addr: c.client.Addr, Transport: c.transport, Topic: topic,
		RequiredAcks: kafkago.RequireAll,
		// A key goes to the same partition as it would from Java's producer.
		Balancer:     kafkago.Murmur2Balancer{},
		Compression:  kafkago.Zstd,
		BatchTimeout: time.Millisecond,
		BatchSize:    chunkRecords,
		BatchBytes:   2 * config.MaxRecordBytes,
	}}
}

// Close releases the producer.
func (p *Producer) Close() { _ = p.writer.Close() }

// Send writes records in order, and returns the indices of those that are too
// large for the topic. After an error, any of the others may have been written.
func (p *Producer) Send(ctx context.Context, records []record.Record) (tooLarge []int, err error) {
	for first := 0; first < len(records); {
		var chunk []kafkago.Message
		size := 0
		for _, r := range records[first:min(first+chunkRecords, len(records))] {
			if size += len(r.Key) + len(r.Value); size > chunkBytes && len(chunk) > 0 {
				break
			}
			chunk = append(chunk, kafkago.Message{Key: r.Key, Value: r.Value, Time: r.Time})
		}
		for i, err := range p.write(ctx, chunk) {
			// The broker refuses a partition's whole batch, so each record gets a try of its own.
			if isTooLarge(err) && len(chunk) > 1 {
				err = p.write(ctx, chunk[i:i+1])[0]
			}
			if isTooLarge(err) {
				tooLarge = append(tooLarge, first+i)
			} else if err != nil {
				return nil, p.cluster.explain(fmt.Sprintf("write to topic %q", p.writer.Topic), err)
			}
		}
		first += len(chunk)
	}
	return tooLarge, nil
}

// write returns each message's outcome.
func (p *Producer) write(ctx context.Context, messages []kafkago.Message) []error {
	err := p.writer.WriteMessages(ctx, messages...)
	if each, ok := errors.AsType[kafkago.WriteErrors](err); ok {
		return each
	}
	each := make([]error, len(messages))
	for i := range each {
		each[i] = err
	}
	return each
}

func isTooLarge(err error) bool {
	return errors.Is(err, kafkago.MessageSizeTooLarge) || errors.Is(err, kafkago.RecordListTooLarge)
}
