package kafka

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
)

// encoded has kafka-go write a batch of one record.
func encoded(t testing.TB, version int8, codec kafkago.Compression, value []byte) []byte {
	r := protocol.Record{Time: time.UnixMilli(5000), Key: protocol.NewBytes([]byte("k")), Value: protocol.NewBytes(value), Headers: []protocol.Header{{Key: "h", Value: []byte("v")}}}
	set := protocol.RecordSet{Version: version, Attributes: protocol.Attributes(codec), Records: protocol.NewRecordReader(r)}
	var raw bytes.Buffer
	if _, err := set.WriteTo(&raw); err != nil {
		t.Fatal(err)
	}
	return raw.Bytes()[4:]
}

func readAll(raw []byte) (records []Stored, err error) {
	fetched, err := committedPage(Partition{}, 0, rawPartition{Batches: raw})
	if err != nil {
		return nil, err
	}
	err = fetched.each(func(r Stored) error {
		records = append(records, r)
		return nil
	})
	return records, err
}

func TestBothFormatsOfABatchAreRead(t *testing.T) {
	for _, version := range []int8{1, 2} {
		for _, value := range [][]byte{[]byte("a"), nil} {
			got, err := readAll(encoded(t, version, kafkago.Gzip, value))
			if err != nil || len(got) != 1 || string(got[0].Key) != "k" || !bytes.Equal(got[0].Value, value) ||
				(got[0].Value == nil) != (value == nil) || got[0].Time.UnixMilli() != 5000 {
				t.Errorf("version %d, value %q: got %+v, %v", version, value, got, err)
			}
		}
	}
}

func TestAValueThatIsTooLargeIsCutAndKeepsItsSize(t *testing.T) {
	got, err := readAll(encoded(t, 2, kafkago.Zstd, make([]byte, 3*keptBytes)))
	if err != nil || len(got[0].Value) != keptBytes || got[0].Size() != 3*keptBytes {
		t.Errorf("kept %d of %d bytes: %v", len(got[0].Value), got[0].Size(), err)
	}
}

func TestADamagedBatchIsAnErrorOnceItComesFirst(t *testing.T) {
	sound, damaged := encoded(t, 2, 0, []byte("a")), encoded(t, 2, 0, []byte("b"))
	damaged[len(damaged)-1]++
	if got, err := readAll(append(sound, damaged...)); len(got) != 1 || err != nil {
		t.Errorf("behind a sound batch: got %v, %v", got, err)
	}
	if _, err := readAll(damaged); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

func FuzzBatch(f *testing.F) {
	for codec := range kafkago.Zstd + 1 {
		f.Add(encoded(f, 2, codec, []byte("Ana left.")))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if len(raw) >= recordsAt {
			raw[magicAt] = 2
			binary.BigEndian.PutUint32(raw[lengthAt:], uint32(len(raw)-lengthEnd))
			binary.BigEndian.PutUint32(raw[checksumAt:], crc32.Checksum(raw[attributesAt:], castagnoli))
		}
		records, _ := readAll(raw)
		for _, r := range records {
			if len(r.Key) > keptBytes || len(r.Value) > keptBytes {
				t.Errorf("kept %d and %d bytes", len(r.Key), len(r.Value))
			}
		}
	})
}
