package elastic

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	documents      *prometheus.CounterVec
	rows           *prometheus.CounterVec
	retries        *prometheus.CounterVec
	batchSeconds   prometheus.Histogram
	batchDocuments prometheus.Histogram
	merging        prometheus.Gauge
	mergeLag       prometheus.Gauge
	merged         prometheus.Counter
}

func newMetrics(registerer prometheus.Registerer, h *health) *metrics {
	with := promauto.With(registerer)
	with.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "factmill_search_ready", Help: "1 while the search server takes writes.",
	}, func() float64 {
		if h.get() != nil {
			return 0
		}
		return 1
	})
	return &metrics{
		documents: with.NewCounterVec(prometheus.CounterOpts{
			Name: "factmill_search_documents_total", Help: "Acknowledged documents: indexed, deleted, outdated or rejected.",
		}, []string{"outcome"}),
		rows: with.NewCounterVec(prometheus.CounterOpts{
			Name: "factmill_search_rows_total", Help: "Rows written, by index.",
		}, []string{"index"}),
		retries: with.NewCounterVec(prometheus.CounterOpts{
			Name: "factmill_search_retries_total", Help: "Requests tried again: by HTTP status, no_reply, or indices that are missing or unfit.",
		}, []string{"reason"}),
		batchSeconds: with.NewHistogram(prometheus.HistogramOpts{
			Name: "factmill_search_batch_seconds", Help: "Time to write a batch of documents, retries included.",
			Buckets: prometheus.ExponentialBuckets(0.01, 3, 9),
		}),
		batchDocuments: with.NewHistogram(prometheus.HistogramOpts{
			Name: "factmill_search_batch_documents", Help: "Documents written together.",
			Buckets: prometheus.ExponentialBuckets(1, 2, 11),
		}),
		merging: with.NewGauge(prometheus.GaugeOpts{Name: "factmill_incidents_ready", Help: "1 while incidents can be merged."}),
		mergeLag: with.NewGauge(prometheus.GaugeOpts{
			Name: "factmill_incidents_lag_seconds", Help: "The age of the oldest change to a document that the incidents do not show yet.",
		}),
		merged: with.NewCounter(prometheus.CounterOpts{Name: "factmill_incidents_reports_total", Help: "Reports that this replica has merged."}),
	}
}
