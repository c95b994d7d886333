package stages

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
)

// Stats are a runner's totals since it was built, read from its metrics.
type Stats struct {
	Batches, Sentences int
	// Tokens and Padding count the word pieces given to the model.
	Tokens, Padding int
	// Stages are in the order that a document meets them.
	Stages []StageStats
}

// StageStats is the time that one stage took.
type StageStats struct {
	Name string
	// Compute is summed over all calls, which may have run at the same time.
	Compute time.Duration
	// MeanWait is per document or, for the model, per sentence.
	MeanWait time.Duration
}

// Stats returns the totals so far.
func (r *Runner) Stats() Stats {
	m := r.metrics
	stats := Stats{
		Batches:   int(read(m.batchFill).GetHistogram().GetSampleCount()),
		Sentences: int(read(m.sentences).GetCounter().GetValue()),
		Tokens:    int(read(m.tokens).GetCounter().GetValue()),
		Padding:   int(read(m.padding).GetCounter().GetValue()),
	}
	add := func(name string) {
		compute := read(m.computeSeconds.WithLabelValues(name)).GetHistogram()
		wait := read(m.queueSeconds.WithLabelValues(name)).GetHistogram()
		stats.Stages = append(stats.Stages, StageStats{
			Name:     name,
			Compute:  time.Duration(compute.GetSampleSum() * float64(time.Second)),
			MeanWait: time.Duration(wait.GetSampleSum() / max(1, float64(wait.GetSampleCount())) * float64(time.Second)),
		})
	}
	for _, stage := range r.prepare {
		add(stage.name)
	}
	add(batchStage)
	add(modelStage)
	for _, stage := range r.finish {
		add(stage.name)
	}
	return stats
}

// read returns the value of one of the client library's own metrics, which cannot fail to give it.
func read(source any) *dto.Metric {
	var value dto.Metric
	if metric, ok := source.(prometheus.Metric); ok {
		_ = metric.Write(&value)
	}
	return &value
}
