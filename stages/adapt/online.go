package adapt

import (
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factmill/config"
	method "factmill/models/adapt"
	"factmill/models/corpus"
	"factmill/models/joint"
	"factmill/stages"
	"factmill/stages/adapt/versions"
)

// Online is a replica's part in adaptation. Every replica follows the versions, and one at a time trains.
type Online struct {
	prometheus.Collector
	settings config.Adapt
	// duty is the share of the time that the trainer may work.
	duty      float64
	base      *joint.Model
	wrap      func(*joint.Model) stages.Model
	followers map[string]*follower
	metrics   metrics
	learn     learner

	sourceLabels []corpus.Example
	targetLabels map[string][]corpus.Example
}

// NewOnline loads the versions that serve now. wrap makes an adapted model into one for the runner.
func NewOnline(cfg config.Config, dir string, base *joint.Model, wrap func(*joint.Model) stages.Model) (*Online, error) {
	registry := prometheus.NewRegistry()
	o := &Online{
		Collector: registry, settings: cfg.Adapt, duty: cfg.Adapt.Share, base: base, wrap: wrap, learn: method.Round.Run,
		followers: map[string]*follower{}, metrics: newMetrics(registry), targetLabels: map[string][]corpus.Example{},
	}
	// The trainer is one more worker. A GPU it shares with all the others.
	if !base.Device.IsGPU() {
		o.duty = min(1, o.duty*float64(cfg.Model.WorkersFor(false)))
	}
	var err error
	if o.sourceLabels, err = ReadLabels(cfg.Adapt.SourceLabels, base); err != nil {
		return nil, fmt.Errorf("adapt.source_labels: %w", err)
	}
	for _, domain := range cfg.AdaptedDomains() {
		if o.targetLabels[domain], err = ReadLabels(cfg.Adapt.TargetLabels[domain], base); err != nil {
			return nil, fmt.Errorf("adapt.target_labels: %w", err)
		}
		f := &follower{Online: o, store: versions.Open(dir, domain, base.Manifest), failed: map[string]time.Time{}}
		o.followers[domain] = f
		o.metrics.start(domain, f.name())
		f.catchUp()
	}
	return o, nil
}

// failed is the reason of a round that ended in an error.
const failed = "error"

type metrics struct {
	rounds, unusable *prometheus.CounterVec
	serving          *prometheus.GaugeVec
	seconds          prometheus.Counter
}

func newMetrics(registry prometheus.Registerer) metrics {
	with := promauto.With(registry)
	return metrics{
		rounds: with.NewCounterVec(prometheus.CounterOpts{
			Name: "factmill_adapt_rounds_total", Help: "Rounds that this replica trained, by outcome and by the gate that decided.",
		}, []string{"domain", "outcome", "reason"}),
		unusable: with.NewCounterVec(prometheus.CounterOpts{
			Name: "factmill_adapt_unusable_versions_total", Help: "Times that a published version could not be loaded.",
		}, []string{"domain"}),
		serving: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "factmill_adapt_serving_info", Help: "The model version that serves each target domain.",
		}, []string{"domain", "version"}),
		seconds: with.NewCounter(prometheus.CounterOpts{Name: "factmill_adapt_work_seconds_total", Help: "Time spent on training and gates, without the pauses."}),
	}
}

// start gives each series its zero, which an alert on a rise needs.
func (m metrics) start(domain, version string) {
	m.serving.WithLabelValues(domain, version).Set(1)
	m.unusable.WithLabelValues(domain)
	m.round(domain, failed)
	for _, gate := range method.GateNames {
		m.round(domain, gate)
	}
}

func (m metrics) round(domain, reason string) prometheus.Counter {
	outcome := "refused"
	if reason == method.Passed {
		outcome = "promoted"
	}
	return m.rounds.WithLabelValues(domain, outcome, reason)
}
