//go:build servers

package adapt

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"factmill/adapt/buffer"
	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/ingest/record"
	"factmill/sinks/elastic"
)

// The replica that is picked is the one whose random member id sorts first, so seven
// that cannot read make it unlikely that the sound one leads by luck.
func TestReplicasThatCannotReadTheBufferLetAnotherTrain(t *testing.T) {
	broker, cfg := servertest.NewKafka(t, servertest.Broker), config.Default()
	topic := broker.Topic(1)
	cfg.Kafka.Brokers, cfg.Kafka.Group, cfg.Kafka.SessionTimeout = []string{servertest.Broker}, servertest.Name(), 6*time.Second
	cfg.Search.Addresses, cfg.Search.Prefix = []string{servertest.Search}, servertest.Name()
	cfg.Topics = config.Topics{{Name: topic, Domain: "forum"}}
	host := Host{
		Cluster: must(kafka.NewCluster(cfg.Kafka)), Indices: must(elastic.Open(elastic.Options{Search: cfg.Search})),
		Decode: func(kafka.Stored) (*document.Document, error) { return nil, record.ErrNoDocument },
		Lags:   func(time.Duration) bool { return false },
	}
	defer host.Cluster.Close()
	ctx, stop := context.WithCancel(t.Context())
	var replicas sync.WaitGroup
	defer replicas.Wait()
	defer stop()
	stand := func(dir string) {
		o := &Online{config: cfg, dir: dir, registry: prometheus.NewRegistry(), teacher: Teacher{Name: "any"}, tidyEvery: tidyInterval}
		replicas.Go(func() { o.standForElection(ctx, host) })
	}

	newer := t.TempDir()
	check(os.Mkdir(filepath.Join(newer, "forum"), 0o700))
	check(os.WriteFile(buffer.Path(newer, "forum"), []byte(`{"format": 99}`), 0o600))
	for range 7 {
		stand(newer)
	}
	stand(t.TempDir())
	broker.Put(topic, 0, servertest.Values("a", "b")...)
	broker.AwaitCommitted(cfg.Kafka.Group+adaptGroup, topic, 0, 2)
}
