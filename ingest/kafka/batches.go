package kafka

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/segmentio/kafka-go/protocol"

	"factmill/config"
)

// Places in the header of a record batch. Those up to magicAt are the same in a message of Kafka 0.10.
const (
	lengthAt, lengthEnd = 8, 12
	magicAt             = 16
	checksumAt          = 17
	attributesAt        = 21
	lastOffsetDeltaAt   = 23
	firstTimestampAt    = 27
	maxTimestampAt      = 35
	producerAt          = 43
	countAt             = 57
	recordsAt           = 61

	logAppendTime protocol.Attributes = 1 << 3
)

// keptBytes is how much of a key or value is read: enough for the decoder to see that it is too large.
const keptBytes = config.MaxRecordBytes + 1

var (
	errDamaged = errors.New("a record batch is damaged")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// batch is a record batch as the broker sent it. A few kilobytes can unpack to
// gigabytes, so it stays packed, and its records are read one at a time.
type batch []byte

// splitBatches returns the whole batches of a reply. The broker may cut the last one short.
func splitBatches(raw []byte) (batches []batch, err error) {
	for len(raw) >= lengthEnd {
		size := lengthEnd + int(binary.BigEndian.Uint32(raw[lengthAt:]))
		if size > len(raw) {
			break
		}
		b := batch(raw[:size])
		if !b.isSound() && len(batches) == 0 {
			return nil, errDamaged
		} else if !b.isSound() {
			break // The next fetch starts with this batch, and reports it.
		}
		batches, raw = append(batches, b), raw[size:]
	}
	return batches, nil
}

func (b batch) isSound() bool {
	return len(b) > magicAt && (b.isLegacy() ||
		len(b) >= recordsAt && crc32.Checksum(b[attributesAt:], castagnoli) == binary.BigEndian.Uint32(b[checksumAt:]))
}

// isLegacy is true of what was written before Kafka 0.11.
func (b batch) isLegacy() bool { return b[magicAt] < 2 }

func (b batch) int64At(at int) int64 { return int64(binary.BigEndian.Uint64(b[at:])) }

func (b batch) baseOffset() int64 { return b.int64At(0) }

func (b batch) producer() int64 { return b.int64At(producerAt) }

// lastOffset counts the records that compaction has removed too.
func (b batch) lastOffset() int64 {
	if b.isLegacy() {
		return b.baseOffset()
	}
	return b.baseOffset() + int64(binary.BigEndian.Uint32(b[lastOffsetDeltaAt:]))
}

func (b batch) attributes() protocol.Attributes {
	if b.isLegacy() {
		return protocol.Attributes(0)
	}
	return protocol.Attributes(binary.BigEndian.Uint16(b[attributesAt:]))
}

// each visits the records, without their topic and partition, and stops at visit's first error.
func (b batch) each(visit func(Stored) error) error {
	if b.isLegacy() {
		return b.eachLegacy(visit)
	}
	var unpacked io.Reader = bytes.NewReader(b[recordsAt:])
	if compression := b.attributes().Compression(); compression != 0 {
		if compression.Codec() == nil {
			return fmt.Errorf("a record batch has the unknown compression %d", compression)
		}
		unpacker := compression.Codec().NewReader(unpacked)
		defer unpacker.Close()
		unpacked = unpacker
	}
	in := recordReader{in: bufio.NewReader(unpacked)}
	for range binary.BigEndian.Uint32(b[countAt:]) {
		r, sinceFirst := in.record()
		if in.err != nil {
			return fmt.Errorf("%w: %w", errDamaged, in.err)
		}
		r.Offset, r.Time = b.baseOffset()+r.Offset, timeOf(b.int64At(firstTimestampAt)+sinceFirst)
		if b.attributes()&logAppendTime != 0 {
			r.Time = timeOf(b.int64At(maxTimestampAt))
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	return nil
}

// timeOf is zero for the -1 that a producer may send for "no time".
func timeOf(milliseconds int64) time.Time {
	if milliseconds <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}

// recordReader reads the records of a batch. It keeps its first error, and reads nothing after it.
type recordReader struct {
	in  *bufio.Reader
	err error
}

// record returns an offset and a time that count from the batch's first.
func (r *recordReader) record() (stored Stored, milliseconds int64) {
	r.number() // the record's length
	r.skip(1)  // its attributes
	milliseconds, stored.Offset = r.number(), r.number()
	stored.Key, _ = r.field()
	stored.Value, stored.Cut = r.field()
	for headers := r.number(); headers > 0 && r.err == nil; headers-- {
		r.skip(r.number())
		r.skip(r.number())
	}
	return stored, milliseconds
}

func (r *recordReader) number() (n int64) {
	if r.err == nil {
		n, r.err = binary.ReadVarint(r.in)
	}
	return n
}

func (r *recordReader) skip(size int64) {
	if r.err == nil && size > 0 {
		_, r.err = r.in.Discard(int(size))
	}
}

// field returns a key or value, and how many of its bytes it left out. A null stays nil, which marks a tombstone.
func (r *recordReader) field() (kept []byte, cut int) {
	size := r.number()
	if r.err != nil || size < 0 {
		return nil, 0
	}
	kept = make([]byte, min(size, keptBytes))
	_, r.err = io.ReadFull(r.in, kept)
	r.skip(size - int64(len(kept)))
	return kept, int(size) - len(kept)
}

// eachLegacy leaves the old formats to kafka-go.
func (b batch) eachLegacy(visit func(Stored) error) error {
	var set protocol.RecordSet
	sized := append(binary.BigEndian.AppendUint32(nil, uint32(len(b))), b...)
	if _, err := set.ReadFrom(bytes.NewBuffer(sized)); err != nil || set.Records == nil {
		return cmp.Or(err, errDamaged)
	}
	for {
		r, err := set.Records.ReadRecord()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		stored := Stored{Offset: r.Offset}
		var keyErr, valueErr error
		stored.Key, keyErr = protocol.ReadAll(r.Key)
		stored.Value, valueErr = protocol.ReadAll(r.Value)
		stored.Time = timeOf(r.Time.UnixMilli())
		if err := cmp.Or(keyErr, valueErr); err != nil {
			return err
		}
		if err := visit(stored); err != nil {
			return err
		}
	}
}
