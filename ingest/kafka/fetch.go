package kafka

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"

	"factmill/document"
	"factmill/ingest/record"
)

const (
	// fetchWait is how long the broker holds a fetch for which there is no record yet.
	fetchWait = 5 * time.Second
	// fetchBytes bounds what each partition holds in memory. The broker
	// exceeds it for a single batch that is larger.
	fetchBytes = 256 << 10
)

// Stored is a record and its place in the log.
type Stored struct {
	record.Record
	Partition int
	Offset    int64
}

// Position is the record's place, as a document carries it.
func (r Stored) Position() *document.Position {
	return &document.Position{Partition: r.Partition, Offset: r.Offset}
}

// page is the committed records of one stretch of a partition.
type page struct {
	records []Stored
	// next is the offset after the stretch. Markers, aborted records and
	// compaction leave gaps, so it cannot be told from the records.
	next      int64
	highWater int64
}

// before cuts a page off at an offset.
func (p page) before(end int64) page {
	p.records = slices.DeleteFunc(p.records, func(r Stored) bool { return r.Offset >= end })
	p.next = min(p.next, end)
	return p
}

// fetch goes below kafka-go's readers, which hand out aborted records and
// transaction markers even when asked for committed ones.
func (c *Cluster) fetch(ctx context.Context, p Partition, offset int64, wait time.Duration) (page, error) {
	reply, err := roundTrip[*rawReply](ctx, c, &rawFetch{Request: &fetch.Request{
		ReplicaID: -1, SessionEpoch: -1, IsolationLevel: int8(kafkago.ReadCommitted),
		MaxWaitTime: int32(wait.Milliseconds()), MinBytes: 1, MaxBytes: fetchBytes,
		Topics: []fetch.RequestTopic{{Topic: p.Topic, Partitions: []fetch.RequestPartition{{
			Partition: int32(p.ID), FetchOffset: offset, PartitionMaxBytes: fetchBytes,
			CurrentLeaderEpoch: -1, LogStartOffset: -1,
		}}}},
	}})
	var fetched page
	switch {
	case err != nil:
	case reply.ErrorCode != 0:
		err = kafkago.Error(reply.ErrorCode)
	case len(reply.Topics) == 0 || len(reply.Topics[0].Partitions) == 0:
		fetched.next = offset // A broker that throttles us answers with nothing.
	default:
		var partition fetch.ResponsePartition
		if partition, err = reply.Topics[0].Partitions[0].decoded(); err == nil {
			fetched, err = committedRecords(p, offset, partition)
		}
	}
	return fetched, c.explain("read "+p.String(), err)
}

// committedRecords keeps the records from offset on that belong to no aborted transaction.
func committedRecords(p Partition, offset int64, reply fetch.ResponsePartition) (page, error) {
	if reply.ErrorCode != 0 {
		return page{}, kafkago.Error(reply.ErrorCode)
	}
	fetched := page{next: offset, highWater: reply.HighWatermark}
	stream, _ := reply.RecordSet.Records.(*protocol.RecordStream)
	if stream == nil {
		return fetched, nil
	}
	// The broker starts with the batch that covers offset, even if compaction has emptied it.
	fetched.next++
	aborted := newAborts(reply.AbortedTransactions)
	for _, batch := range stream.Records {
		records, err := readBatch(p, batch)
		if err != nil {
			return page{}, err
		}
		wanted := true
		switch batch := batch.(type) {
		case *protocol.ControlBatch:
			wanted = false
			aborted.end(batch.ProducerID, batch.BaseOffset)
			fetched.next = max(fetched.next, batch.BaseOffset+1)
		case *protocol.RecordBatch:
			wanted = !batch.Attributes.Transactional() || !aborted.covers(batch.ProducerID, batch.BaseOffset)
			fetched.next = max(fetched.next, batch.BaseOffset+1)
		}
		for _, r := range records {
			fetched.next = max(fetched.next, r.Offset+1)
			if wanted && r.Offset >= offset {
				fetched.records = append(fetched.records, r)
			}
		}
	}
	return fetched, nil
}

func readBatch(p Partition, batch protocol.RecordReader) ([]Stored, error) {
	var records []Stored
	for {
		r, err := batch.ReadRecord()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, err
		}
		key, keyErr := take(r.Key)
		value, valueErr := take(r.Value)
		if err := errors.Join(keyErr, valueErr); err != nil {
			return nil, err
		}
		stored := Stored{record.Record{Topic: p.Topic, Key: key, Value: value}, p.ID, r.Offset}
		if r.Time.UnixMilli() > 0 { // A producer may send -1 for "no time".
			stored.Time = r.Time.UTC()
		}
		records = append(records, stored)
	}
}

// take copies bytes out of kafka-go's pooled buffers. A null stays nil, which marks a tombstone.
func take(b protocol.Bytes) ([]byte, error) {
	if b == nil {
		return nil, nil
	}
	data, err := protocol.ReadAll(b)
	return data, errors.Join(err, b.Close())
}

// aborts has the first offsets of each producer's aborted transactions, in order.
type aborts map[int64][]int64

func newAborts(transactions []fetch.ResponseTransaction) aborts {
	slices.SortFunc(transactions, func(a, b fetch.ResponseTransaction) int { return cmp.Compare(a.FirstOffset, b.FirstOffset) })
	a := aborts{}
	for _, t := range transactions {
		a[t.ProducerID] = append(a[t.ProducerID], t.FirstOffset)
	}
	return a
}

func (a aborts) covers(producer, offset int64) bool {
	return len(a[producer]) > 0 && a[producer][0] <= offset
}

// end notes a producer's marker. It has one transaction open at a time, so the marker ends that one.
func (a aborts) end(producer, offset int64) {
	for a.covers(producer, offset) {
		a[producer] = a[producer][1:]
	}
}
