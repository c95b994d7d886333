package kafka

import (
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	records, expired, rewinds *prometheus.CounterVec
	generations               prometheus.Counter
}

func newMetrics(registerer prometheus.Registerer, c *Consumer) metrics {
	factory := promauto.With(registerer)
	byTopic := func(name, help string) *prometheus.CounterVec {
		counters := factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"topic"})
		for _, topic := range c.options.Topics {
			counters.WithLabelValues(topic) // An alert on a rise needs the zero.
		}
		return counters
	}
	if registerer != nil {
		registerer.MustRegister(lagCollector{c})
	}
	return metrics{
		records: byTopic("factmill_kafka_records_total", "Records received."),
		expired: byTopic("factmill_kafka_expired_records_total", "Offsets that Kafka deleted before they were read."),
		rewinds: byTopic("factmill_kafka_rewinds_total", "Times that a partition was read from the start because the offset was past its end."),
		generations: factory.NewCounter(prometheus.CounterOpts{
			Name: "factmill_kafka_rebalances_total", Help: "Times that this replica was given its partitions.",
		}),
	}
}

var (
	lagLabels  = []string{"topic", "partition"}
	lagRecords = prometheus.NewDesc("factmill_kafka_lag_records", "Offsets from the oldest unfinished record to the high-water mark.", lagLabels, nil)
	lagSeconds = prometheus.NewDesc("factmill_kafka_lag_seconds", "Age of the oldest unfinished record, by its Kafka timestamp.", lagLabels, nil)
)

// lagCollector reports the partitions that are held at the time of a scrape, so that none goes stale.
type lagCollector struct{ consumer *Consumer }

func (lagCollector) Describe(out chan<- *prometheus.Desc) {
	out <- lagRecords
	out <- lagSeconds
}

func (c lagCollector) Collect(out chan<- prometheus.Metric) {
	a := c.consumer.current.Load()
	if a == nil {
		return
	}
	for p, t := range a.trackers {
		if records, age, known := t.lag(); known {
			out <- prometheus.MustNewConstMetric(lagRecords, prometheus.GaugeValue, float64(records), p.Topic, strconv.Itoa(p.ID))
			out <- prometheus.MustNewConstMetric(lagSeconds, prometheus.GaugeValue, age.Seconds(), p.Topic, strconv.Itoa(p.ID))
		}
	}
}
