//go:build servers

package kafka

import (
	"strings"
	"testing"

	"factmill/deploy/local/servertest"
)

func TestASampleSkipsAFloodAndReadsAllOfAQuietTopic(t *testing.T) {
	broker, flooded, options := setUp(t, 1)
	quiet := broker.Topic(1)
	const batches, recordBytes = 30, 100 << 10
	for range batches {
		broker.Put(flooded, 0, servertest.Values(strings.Repeat("x", recordBytes))...)
	}
	broker.Put(quiet, 0, servertest.Values("a", "b", "c")...)
	options.Topics, options.Sample = []string{flooded, quiet}, Sample{BytesPerSecond: 16 << 10, Burst: fetchBytes / 2}
	options.UntilEnd = true
	values := join(t, options).rest()
	if len(values) < 4 || len(values) > 3+fetchBytes/recordBytes || strings.Join(values[:3], "") != "abc" {
		t.Errorf("read %d of %d records", len(values), 3+batches)
	}
	if next := broker.Committed(options.Group, flooded, 0); next != batches {
		t.Errorf("it would go on from offset %d", next)
	}
}
