package kafka

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"
)

// rawFetch is a fetch whose reply keeps its batches as bytes. kafka-go's own
// decoding unpacks them all at once, and drops the time that a LogAppendTime broker gives a batch.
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
