package kafka

import (
	"cmp"
	"context"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/fetch"

	"factmill/document"
	"factmill/ingest/record"
)

const (
	// fetchWait is how long the broker holds a fetch for which there is no record yet.
	fetchWait = 5 * time.Second
	// fetchBytes bounds what each partition holds in memory, packed. The broker
	// exceeds it for a single batch that is larger.
	fetchBytes = 256 << 10
)

// Stored is a record and its place in the log.
type Stored struct {
	record.Record
	Partition int
	Offset    int64
	// Cut counts the bytes that were left out of a value that is too large to use.
	Cut int
}

// Size is the length of the value in Kafka.
func (r Stored) Size() int { return len(r.Value) + r.Cut }

// Position is the record's place, as a document carries it.
func (r Stored) Position() *document.Position {
	return &document.Position{Partition: r.Partition, Offset: r.Offset}
}

// page is the committed records of one stretch of a partition.
type page struct {
	partition Partition
	batches   []batch
	// The stretch runs from first up to next. Markers, aborted records and
	// compaction leave gaps, so next cannot be told from the records.
	first, next int64
	highWater   int64
}

// before cuts a page off at an offset.
func (p page) before(end int64) page {
	p.next = min(p.next, end)
	return p
}

// each visits the page's records, and stops at visit's first error.
func (p page) each(visit func(Stored) error) error {
	for _, b := range p.batches {
		if err := p.eachIn(b, visit); err != nil {
			return err
		}
	}
	return nil
}

func (p page) eachIn(b batch, visit func(Stored) error) error {
	return b.each(func(r Stored) error {
		if r.Offset < p.first || r.Offset >= p.next {
			return nil
		}
		r.Topic, r.Partition = p.partition.Topic, p.partition.ID
		return visit(r)
	})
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
		fetched, err = committedPage(p, offset, reply.Topics[0].Partitions[0])
	}
	return fetched, c.explain("read "+p.String(), err)
}

// committedPage keeps the batches that are no markers and belong to no aborted transaction.
func committedPage(p Partition, offset int64, reply rawPartition) (page, error) {
	if reply.ErrorCode != 0 {
		return page{}, kafkago.Error(reply.ErrorCode)
	}
	batches, err := splitBatches(reply.Batches)
	fetched := page{partition: p, first: offset, next: offset, highWater: reply.HighWatermark}
	aborted := newAborts(reply.AbortedTransactions)
	for _, b := range batches {
		switch fetched.next = max(fetched.next, b.lastOffset()+1); {
		case b.attributes().Control():
			aborted.end(b.producer(), b.baseOffset())
		case !b.attributes().Transactional() || !aborted.covers(b.producer(), b.baseOffset()):
			fetched.batches = append(fetched.batches, b)
		}
	}
	return fetched, err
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
