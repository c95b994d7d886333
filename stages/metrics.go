package stages

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factmill/config"
	"factmill/stages/batch"
)

// Stage labels besides those of the text stages.
const (
	batchStage  = "batch" // counting word pieces
	modelStage  = "model"
	outputStage = "output" // waiting for earlier documents and for the reader
)

type metrics struct {
	registry *prometheus.Registry

	queueSeconds, computeSeconds *prometheus.HistogramVec
	documentSeconds, batchFill   prometheus.Histogram
	documents                    *prometheus.CounterVec
	sentences, splits, reused    prometheus.Counter
	tokens, padding              prometheus.Counter
	queuedDocuments, queuedBytes prometheus.Gauge
}

func newMetrics(device, version string) *metrics {
	registry := prometheus.NewRegistry()
	with := promauto.With(registry)
	counter := func(name, help string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	gauge := func(name, help string, labels prometheus.Labels) prometheus.Gauge {
		return with.NewGauge(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels})
	}
	seconds := func(name, help string) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.0005, 2, 18)}
	}
	gauge("factmill_model_info", "The model's version and the device that it runs on.",
		prometheus.Labels{"device": device, "version": version}).Set(1)
	return &metrics{
		registry: registry,
		queueSeconds: with.NewHistogramVec(seconds("factmill_stage_queue_seconds",
			"Time that a document, or for the model a sentence, waited for a stage."), []string{"stage"}),
		computeSeconds: with.NewHistogramVec(seconds("factmill_stage_compute_seconds",
			"Time that one call of a stage took."), []string{"stage"}),
		documentSeconds: with.NewHistogram(seconds("factmill_analysis_seconds",
			"Time from a document entering the stages to its leaving them.")),
		batchFill: with.NewHistogram(prometheus.HistogramOpts{
			Name: "factmill_batch_fill_ratio", Help: "How near a batch came to its token budget or its sentence cap.",
			Buckets: []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1},
		}),
		documents: with.NewCounterVec(prometheus.CounterOpts{
			Name: "factmill_stage_documents_total", Help: "Documents that left the stages, by outcome.",
		}, []string{"outcome"}),
		sentences:       counter("factmill_batch_sentences_total", "Sentences given to the model."),
		reused:          counter("factmill_reused_sentences_total", "Sentences that took the result of a recent copy, and so skipped the model."),
		tokens:          counter("factmill_batch_tokens_total", "Word pieces given to the model, without padding."),
		padding:         counter("factmill_batch_padding_tokens_total", "Word pieces of padding given to the model."),
		splits:          counter("factmill_batch_splits_total", "Batches that were halved because the model failed on them."),
		queuedDocuments: gauge("factmill_stage_queue_documents", "Documents in the stages.", nil),
		queuedBytes:     gauge("factmill_stage_queue_bytes", "Bytes of text in the stages.", nil),
	}
}

func (m *metrics) register(with prometheus.Registerer) error { return with.Register(m.registry) }

func (m *metrics) waited(stage string, since time.Time) {
	m.queueSeconds.WithLabelValues(stage).Observe(time.Since(since).Seconds())
}

func (m *metrics) formed(b batch.Batch[sentence], settings config.Batch) {
	for _, entry := range b {
		m.waited(modelStage, entry.Added)
	}
	used, padded := b.Tokens()
	m.sentences.Add(float64(len(b)))
	m.tokens.Add(float64(used))
	m.padding.Add(float64(padded - used))
	m.batchFill.Observe(min(1, max(float64(padded)/float64(settings.Tokens), float64(len(b))/float64(settings.Sentences))))
}

func (m *metrics) delivered(j *job, outcome string) {
	m.waited(outputStage, j.waiting)
	m.documentSeconds.Observe(time.Since(j.admitted).Seconds())
	m.documents.WithLabelValues(outcome).Inc()
}
