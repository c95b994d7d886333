//go:build servers && soak

package system

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"factmill/deploy/local/servertest"
)

var soakMinutes = flag.Int("minutes", 30, "the length of the soak")

// TestMemoryStaysFlat sends a record a second. Five minutes from the end the
// search server is away for a minute.
func TestMemoryStaysFlat(t *testing.T) {
	broker, indices := servertest.NewKafka(t, servertest.Broker), servertest.NewIndices(t, servertest.Search)
	proxy, topic, group := servertest.NewProxy(t, servertest.Search, *seed), broker.Topic(1), servertest.Name()
	service := newProgram(t, fmt.Sprintf(`
kafka: {brokers: [%q], group: %s, dead_letter_topic: %s}
topics: [{name: %s}]
search: {addresses: [%q], prefix: %s}
`, servertest.Broker, group, broker.Reserve(), topic, proxy.URL, indices.Prefix)).startReplica()
	service.await("/readyz")

	traffic := newTraffic(*seed, 8)
	var resident []float64
	second := time.Tick(time.Second)
	for minute := 1; minute <= *soakMinutes; minute++ {
		if proxy.Set(servertest.NoFault); minute == *soakMinutes-5 {
			proxy.Set(servertest.Outage)
		}
		for range 60 {
			<-second
			broker.PutPacked(topic, 0, traffic.next().messages...)
		}
		resident = append(resident, service.metric("process_resident_memory_bytes")/1e6)
		t.Logf("minute %2d: resident %.1f MB, Go heap goal %.1f MB, %v goroutines, %v open files, %.1f s of CPU", minute, resident[minute-1],
			service.metric("go_memstats_next_gc_bytes")/1e6, service.metric("go_goroutines"),
			service.metric("process_open_fds"), service.metric("process_cpu_seconds_total"))
	}
	broker.AwaitCommitted(group, topic, 0, int64(traffic.made))
	service.terminate()

	third := len(resident) / 3
	if middle, last := slices.Max(resident[third:2*third]), slices.Max(resident[2*third:]); last > 1.1*middle {
		t.Errorf("resident memory peaked at %.0f MB in the middle third and at %.0f MB in the last", middle, last)
	}
	if got := len(indices.Rows("documents", "")); got != len(traffic.texts) {
		t.Errorf("%d documents, want %d", got, len(traffic.texts))
	}
}
