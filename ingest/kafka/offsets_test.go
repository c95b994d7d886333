package kafka

import (
	"container/list"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"

	"factmill/config"
)

func TestThePositionIsTheOldestUnfinishedOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	l, next := newTracker(), int64(0)
	var offsets []int64
	var entries []*list.Element
	for range 5000 {
		if len(entries) == 0 || random.IntN(3) == 0 {
			for range random.IntN(4) {
				next += 1 + random.Int64N(3) // Offsets have gaps.
				entries, offsets = append(entries, l.open(Stored{Offset: next - 1}, time.Now())), append(offsets, next-1)
			}
			next += random.Int64N(2)
			l.reach(next)
		} else {
			i := random.IntN(len(entries))
			l.finish(entries[i])
			offsets, entries = slices.Delete(offsets, i, i+1), slices.Delete(entries, i, i+1)
		}
		if got, want := l.position(), slices.Min(append(offsets, next)); got != want {
			t.Fatalf("position %d, want %d", got, want)
		}
	}
}

// simulatedBatch is one batch of a log, of which compaction may have removed records.
type simulatedBatch struct {
	base, last int64
	producer   int64 // 0 outside a transaction
	marker     bool
	offsets    []int64
}

// encode gives each record a null key, a null value and one header.
func (b simulatedBatch) encode() []byte {
	raw, attributes := make([]byte, recordsAt), protocol.Attributes(0)
	for _, offset := range b.offsets {
		for _, number := range []int64{8, 0, 0, offset - b.base, -1, -1, 1, 0, -1} {
			raw = binary.AppendVarint(raw, number)
		}
	}
	if b.producer != 0 {
		attributes = protocol.Transactional
	}
	if b.marker {
		attributes |= protocol.Control
	}
	raw[magicAt] = 2
	binary.BigEndian.PutUint64(raw, uint64(b.base))
	binary.BigEndian.PutUint32(raw[lengthAt:], uint32(len(raw)-lengthEnd))
	binary.BigEndian.PutUint16(raw[attributesAt:], uint16(attributes))
	binary.BigEndian.PutUint32(raw[lastOffsetDeltaAt:], uint32(b.last-b.base))
	binary.BigEndian.PutUint64(raw[producerAt:], uint64(b.producer))
	binary.BigEndian.PutUint32(raw[countAt:], uint32(len(b.offsets)))
	binary.BigEndian.PutUint32(raw[checksumAt:], crc32.Checksum(raw[attributesAt:], castagnoli))
	return raw
}

type simulatedAbort struct{ producer, first, marker int64 }

// simulateLog interleaves three producers' transactions with plain batches.
func simulateLog(random *rand.Rand) (log []simulatedBatch, aborted []simulatedAbort, visible []int64) {
	open, first := map[int64][]int64{}, map[int64]int64{}
	for next := int64(0); next < 60 || len(first) > 0; next = log[len(log)-1].last + 1 {
		b := simulatedBatch{base: next, last: next, producer: random.Int64N(4)}
		start, begun := first[b.producer]
		if b.marker = begun && (next >= 60 || random.IntN(3) == 0); b.marker {
			if b.offsets = []int64{next}; random.IntN(2) == 0 {
				aborted = append(aborted, simulatedAbort{b.producer, start, next})
			} else {
				visible = append(visible, open[b.producer]...)
			}
			delete(open, b.producer)
			delete(first, b.producer)
		} else {
			b.last += random.Int64N(3)
			for offset := b.base; offset <= b.last; offset++ {
				if random.IntN(3) > 0 {
					b.offsets = append(b.offsets, offset)
				}
			}
			if b.producer == 0 {
				visible = append(visible, b.offsets...)
			} else if open[b.producer] = append(open[b.producer], b.offsets...); !begun {
				first[b.producer] = next
			}
		}
		log = append(log, b)
	}
	slices.Sort(visible)
	return log, aborted, visible
}

// simulateFetch answers as a broker does: whole batches, and the aborted transactions that overlap them.
func simulateFetch(log []simulatedBatch, aborted []simulatedAbort, offset int64, count int) (reply rawPartition) {
	log = log[slices.IndexFunc(log, func(b simulatedBatch) bool { return b.last >= offset }):]
	log = log[:min(count, len(log))]
	for _, b := range log {
		reply.Batches = append(reply.Batches, b.encode()...)
	}
	for _, a := range aborted {
		if a.marker >= offset && a.first <= log[len(log)-1].last {
			reply.AbortedTransactions = append(reply.AbortedTransactions, fetch.ResponseTransaction{ProducerID: a.producer, FirstOffset: a.first})
		}
	}
	return reply
}

func TestFetchesYieldExactlyTheCommittedRecords(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		log, aborted, want := simulateLog(random)
		offset, end := random.Int64N(20), log[len(log)-1].last+1
		want = slices.DeleteFunc(want, func(visible int64) bool { return visible < offset })
		var got []int64
		for offset < end {
			fetched, err := committedPage(Partition{}, offset, simulateFetch(log, aborted, offset, 1+random.IntN(5)))
			if err != nil || fetched.next <= offset || fetched.next > end {
				t.Fatalf("seed %d: went from offset %d to %d of %d: %v", seed, offset, fetched.next, end, err)
			}
			if err := fetched.each(func(r Stored) error { got = append(got, r.Offset); return nil }); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			offset = fetched.next
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d:\n got %v\nwant %v", seed, got, want)
		}
	}
}

func TestTopicsWithOnePartitionAreSharedOut(t *testing.T) {
	members := []kafkago.GroupMember{{ID: "b", Topics: []string{"news", "forum"}}, {ID: "a", Topics: []string{"news", "forum"}}, {ID: "c"}}
	got := new(balancer).AssignGroups(members, []kafkago.Partition{{Topic: "news"}, {Topic: "forum"}})
	if want := "map[a:map[forum:[0]] b:map[news:[0]] c:map[]]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAPasswordThatSCRAMRefusesIsNotShown(t *testing.T) {
	settings := config.Default().Kafka
	settings.SASL = config.KafkaSASL{Mechanism: "scram-sha-256", Username: "mill", Password: config.NewSecret("open\asesame")}
	if _, err := NewCluster(settings); err == nil || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v", err)
	}
}
