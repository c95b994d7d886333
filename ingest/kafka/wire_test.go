//go:build servers

package kafka

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"

	"factmill/deploy/local/servertest"
	"factmill/ingest/record"
)

// transactions is a transactional producer, which kafka-go does not have.
type transactions struct {
	t         *testing.T
	broker    *servertest.Kafka
	id, topic string
	session   *kafkago.ProducerSession
	sequence  int
}

func newTransactions(t *testing.T, broker *servertest.Kafka, topic string) *transactions {
	x := &transactions{t: t, broker: broker, id: servertest.Name(), topic: topic}
	servertest.Eventually(t, func() error {
		reply, err := broker.InitProducerID(t.Context(), &kafkago.InitProducerIDRequest{TransactionalID: x.id, TransactionTimeoutMs: 600_000})
		if err != nil {
			return err
		}
		x.session = reply.Producer
		return reply.Error
	})
	return x
}

func (x *transactions) put(values ...string) {
	servertest.Eventually(x.t, func() error {
		reply, err := x.broker.AddPartitionsToTxn(x.t.Context(), &kafkago.AddPartitionsToTxnRequest{
			TransactionalID: x.id, ProducerID: x.session.ProducerID, ProducerEpoch: x.session.ProducerEpoch,
			Topics: map[string][]kafkago.AddPartitionToTxn{x.topic: {{Partition: 0}}},
		})
		if err != nil {
			return err
		}
		return reply.Topics[x.topic][0].Error
	})
	var encoded bytes.Buffer
	set := protocol.RecordSet{Version: 2, Attributes: protocol.Transactional, Records: servertest.Records(servertest.Values(values...))}
	_, err := set.WriteTo(&encoded)
	servertest.Must(x.t, err)
	// The positions are those of Kafka's record batch, which follows the set's length.
	batch := encoded.Bytes()[4:]
	binary.BigEndian.PutUint64(batch[43:], uint64(x.session.ProducerID))
	binary.BigEndian.PutUint16(batch[51:], uint16(x.session.ProducerEpoch))
	binary.BigEndian.PutUint32(batch[53:], uint32(x.sequence))
	binary.BigEndian.PutUint32(batch[17:], crc32.Checksum(batch[21:], crc32.MakeTable(crc32.Castagnoli)))
	x.sequence += len(values)
	reply, err := x.broker.RawProduce(x.t.Context(), &kafkago.RawProduceRequest{
		Topic: x.topic, TransactionalID: x.id, RequiredAcks: kafkago.RequireAll, RawRecords: protocol.RawRecordSet{Reader: &encoded},
	})
	servertest.Must(x.t, err)
	servertest.Must(x.t, reply.Error)
}

func (x *transactions) end(commit bool) {
	reply, err := x.broker.EndTxn(x.t.Context(), &kafkago.EndTxnRequest{
		TransactionalID: x.id, ProducerID: x.session.ProducerID, ProducerEpoch: x.session.ProducerEpoch, Committed: commit,
	})
	servertest.Must(x.t, err)
	servertest.Must(x.t, reply.Error)
}

func TestAbortedTransactionsAndMarkersAreLeftOut(t *testing.T) {
	broker, topic, options := setUp(t, 1)
	one, two := newTransactions(t, broker, topic), newTransactions(t, broker, topic)
	one.put("aborted", "aborted")
	two.put("a")
	broker.Put(topic, 0, servertest.Values("b")...)
	one.put(string(make([]byte, fetchBytes))) // The transaction spans several fetches.
	one.put("aborted")
	one.end(false)
	one.put("c")
	two.end(true)
	one.end(true)
	two.put("aborted last")
	broker.Put(topic, 0, servertest.Values("d")...)

	m := join(t, options)
	m.expect("a", "b", "c")
	const beforeTheOpenOne, all = 10, 13
	broker.AwaitCommitted(options.Group, topic, 0, beforeTheOpenOne)
	two.end(false)
	m.expect("d")
	broker.AwaitCommitted(options.Group, topic, 0, all)
}

func TestEveryCodecAndNullsAreRead(t *testing.T) {
	broker, topic, options := setUp(t, 1)
	codecs := []kafkago.Compression{0, kafkago.Gzip, kafkago.Snappy, kafkago.Lz4, kafkago.Zstd}
	for _, codec := range codecs {
		batch := servertest.Records([]kafkago.Message{{Value: []byte("a")}, {Value: []byte{}}, {Key: []byte("k")}})
		reply, err := broker.Produce(t.Context(), &kafkago.ProduceRequest{Topic: topic, RequiredAcks: kafkago.RequireAll, Compression: codec, Records: batch})
		servertest.Must(t, err)
		servertest.Must(t, reply.Error)
	}
	m := join(t, options)
	for _, codec := range codecs {
		m.expect("a")
		empty, tombstone := m.next(), m.next()
		if empty.Value == nil || tombstone.Value != nil || string(tombstone.Key) != "k" {
			t.Errorf("%v: got %#v and %#v", codec, empty.Record, tombstone.Record)
		}
		empty.Done()
		tombstone.Done()
	}
}

func TestARecordThatIsTooLargeDoesNotFailItsBatch(t *testing.T) {
	t.Parallel()
	broker := servertest.NewKafka(t, servertest.Broker)
	topic := broker.Topic(1, "max.message.bytes", "2000")
	noise := make([]byte, 4000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	producer := testCluster(t).Producer(topic)
	defer producer.Close()
	tooLarge, err := producer.Send(t.Context(), []record.Record{{Value: []byte("a")}, {Value: noise}, {Value: []byte("b")}})
	if err != nil || !slices.Equal(tooLarge, []int{1}) {
		t.Fatalf("got %v, %v", tooLarge, err)
	}
	join(t, Options{Group: servertest.Name(), Topics: []string{topic}}).expect("a", "b")
}

// deleteBefore does to partition 0 what retention would.
func deleteBefore(t *testing.T, topic string, offset int64) {
	servertest.Must(t, testCluster(t).DeleteBefore(t.Context(), Partition{Topic: topic}, offset))
}

func TestATopicWithLogAppendTimeGivesTheBrokersTime(t *testing.T) {
	t.Parallel()
	broker := servertest.NewKafka(t, servertest.Broker)
	start, producers := time.Now().Truncate(time.Millisecond), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, clock := range []string{"LogAppendTime", "CreateTime"} {
		topic := broker.Topic(1, "message.timestamp.type", clock)
		broker.Put(topic, 0, kafkago.Message{Value: []byte("a"), Time: producers}, kafkago.Message{Value: []byte("b"), Time: producers})
		r, err := testCluster(t).Get(t.Context(), Partition{Topic: topic}, 1)
		if err != nil || r.Time.Equal(producers) != (clock == "CreateTime") || r.Time.Before(start) != (clock == "CreateTime") {
			t.Errorf("%s: got %v, %v", clock, r.Time, err)
		}
	}
}

// The heap is the whole process's, so this test does not run beside others.
func TestCompressedRecordsAreUnpackedAsTheyAreTaken(t *testing.T) {
	const partitions, each, size, allowed = 30, 10, 3 << 20, 100 << 20
	broker := servertest.NewKafka(t, servertest.Broker)
	topic := broker.Topic(partitions)
	for p := range partitions {
		broker.PutPacked(topic, p, slices.Repeat([]kafkago.Message{{Value: make([]byte, size)}}, each)...)
	}
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // The first only ages what pools hold.
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, m := live(), join(t, Options{Group: servertest.Name(), Topics: []string{topic}})
	for taken := range partitions * each {
		message := m.next()
		if message.Done(); len(message.Value) != size {
			t.Fatalf("record %d has %d bytes", taken, len(message.Value))
		}
		if taken%50 == 49 {
			if held := live() - before; held > allowed {
				t.Fatalf("after %d records, the consumer holds %d MB", taken, held>>20)
			}
		}
	}
}
