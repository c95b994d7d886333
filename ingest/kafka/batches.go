package kafka

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"
)

// rawFetch is a fetch whose reply keeps its batches as bytes. kafka-go's own
// decoding drops the time that a LogAppendTime broker gives a batch.
type rawFetch struct {
	*fetch.Request
	version int16
}

type rawReply struct {
	ThrottleTimeMs int32 `kafka:"min=v1,max=v11"`
	ErrorCode      int16 `kafka:"min=v7,max=v11"`
	SessionID      int32 `kafka:"min=v7,max=v11"`
	Topics         []struct {
		Topic      string         `kafka:"min=v0,max=v11"`
		Partitions []rawPartition `kafka:"min=v0,max=v11"`
	} `kafka:"min=v0,max=v11"`
}

type rawPartition struct {
	Partition            int32                       `kafka:"min=v0,max=v11"`
	ErrorCode            int16                       `kafka:"min=v0,max=v11"`
	HighWatermark        int64                       `kafka:"min=v0,max=v11"`
	LastStableOffset     int64                       `kafka:"min=v4,max=v11"`
	LogStartOffset       int64                       `kafka:"min=v5,max=v11"`
	AbortedTransactions  []fetch.ResponseTransaction `kafka:"min=v4,max=v11"`
	PreferredReadReplica int32                       `kafka:"min=v11,max=v11"`
	Batches              []byte                      `kafka:"min=v0,max=v11"`
}

func (*rawReply) ApiKey() protocol.ApiKey { return protocol.Fetch }

// Required is how kafka-go tells a protocol.RawExchanger the broker's versions.
func (f *rawFetch) Required(versions map[protocol.ApiKey]int16) bool {
	f.version = versions[protocol.Fetch]
	return true
}

// RawExchange has the connection to itself, so the reply needs no correlation id.
func (f *rawFetch) RawExchange(connection io.ReadWriter) (protocol.Message, error) {
	if err := protocol.WriteRequest(connection, f.version, 0, clientID, f.Request); err != nil {
		return nil, err
	}
	var header struct{ Size, CorrelationID int32 }
	if err := binary.Read(connection, binary.BigEndian, &header); err != nil {
		return nil, err
	}
	var body bytes.Buffer
	if _, err := io.CopyN(&body, connection, int64(header.Size)-4); err != nil {
		return nil, err
	}
	reply := &rawReply{}
	return reply, protocol.Unmarshal(body.Bytes(), f.version, reply)
}

// Places in the header of a record batch.
const (
	lengthAt, lengthEnd = 8, 12
	attributesAt        = 21
	maxTimestampAt      = 35
	logAppendTimeBit    = 1 << 3
)

// decoded returns the partition with its whole batches. The broker may cut the last one short.
func (p rawPartition) decoded() (fetch.ResponsePartition, error) {
	decoded := fetch.ResponsePartition{ErrorCode: p.ErrorCode, HighWatermark: p.HighWatermark, AbortedTransactions: p.AbortedTransactions}
	stream := &protocol.RecordStream{}
	for rest := p.Batches; len(rest) >= lengthEnd; {
		size := lengthEnd + int(binary.BigEndian.Uint32(rest[lengthAt:]))
		if size > len(rest) {
			break
		}
		batch, err := decodeBatch(rest[:size])
		if err != nil && len(stream.Records) == 0 {
			return decoded, err
		} else if err != nil {
			break // The next fetch starts with this batch, and reports it.
		}
		stream.Records, rest = append(stream.Records, batch), rest[size:]
		decoded.RecordSet.Records = stream
	}
	return decoded, nil
}

func decodeBatch(raw []byte) (protocol.RecordReader, error) {
	var set protocol.RecordSet
	sized := append(binary.BigEndian.AppendUint32(nil, uint32(len(raw))), raw...)
	if _, err := set.ReadFrom(bytes.NewBuffer(sized)); err != nil {
		return nil, err
	}
	stream, _ := set.Records.(*protocol.RecordStream)
	if stream == nil {
		return nil, errors.New("a record batch is empty or damaged")
	}
	if batch, ok := stream.Records[0].(*protocol.RecordBatch); ok && binary.BigEndian.Uint16(raw[attributesAt:])&logAppendTimeBit != 0 {
		batch.Records = appendedAt{batch.Records, time.UnixMilli(int64(binary.BigEndian.Uint64(raw[maxTimestampAt:])))}
	}
	return stream.Records[0], nil
}

// appendedAt gives records the broker's time in place of their producer's.
type appendedAt struct {
	protocol.RecordReader
	time time.Time
}

func (a appendedAt) ReadRecord() (*protocol.Record, error) {
	r, err := a.RecordReader.ReadRecord()
	if err == nil {
		r.Time = a.time
	}
	return r, err
}
