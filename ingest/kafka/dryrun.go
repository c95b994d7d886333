package kafka

import (
	"context"
	"net"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
)

// dryRunTransport hides the type of a reply from kafka-go's transport. After any CreateTopics
// that waits for the topics to appear, which takes its whole timeout if they were only validated.
type dryRunTransport struct{ inner *kafkago.Transport }

func (t dryRunTransport) RoundTrip(ctx context.Context, address net.Addr, request kafkago.Request) (kafkago.Response, error) {
	reply, err := t.inner.RoundTrip(ctx, address, opaque{request})
	hidden, _ := reply.(opaque)
	return hidden.Message, err
}

// opaque is a request that splits into the one that it holds, and whose reply is opaque too.
type opaque struct{ protocol.Message }

func (o opaque) Split(protocol.Cluster) ([]protocol.Message, protocol.Merger, error) {
	return []protocol.Message{o.Message}, o, nil
}

func (opaque) Merge(_ []protocol.Message, results []any) (protocol.Message, error) {
	reply, err := protocol.Result(results[0])
	return opaque{reply}, err
}
