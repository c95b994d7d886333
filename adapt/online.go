// Package adapt trains the extractor on each domain's own text, off the serving
// path, and hands the versions that pass the gates to the runner:
//
//	Kafka -> buffers -> teacher -> round -> gates -> search cluster -> every replica
//
// Online.Run drives all of it.
package adapt

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factmill/adapt/versions"
	"factmill/config"
	"factmill/internal/channels"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/pipeline"
	"factmill/sinks/elastic"
	"factmill/stages"
)

// Online is a replica's part in adaptation. Every replica follows the versions, and one at a time trains.
type Online struct {
	prometheus.Collector
	registry *prometheus.Registry
	config   config.Config
	dir      string
	settings config.Adapt
	// duty is the share of the time that the trainer may work.
	duty      float64
	tidyEvery time.Duration
	base      *joint.Model
	teacher   Teacher
	shared    *elastic.Models
	wrap      func(*joint.Model) stages.Model
	followers map[string]*follower
	metrics   metrics
	learn     candidateMaker

	sourceLabels []labelled.Example
}

// Open contacts no server. It returns nil if there is nothing to adapt to, or nowhere to keep the versions.
func Open(cfg config.Config, p *pipeline.Pipeline) (*Online, error) {
	if !cfg.Adapt.Enabled {
		return nil, nil
	}
	if len(cfg.AdaptedDomains()) == 0 {
		slog.Info("not adapting: no topic has a domain that adapt.targets names", "targets", cfg.Adapt.Targets)
		return nil, nil
	}
	dir, err := cfg.AdaptDir()
	if err != nil {
		slog.Warn("not adapting", "cause", err)
		return nil, nil
	}
	return newOnline(cfg, dir, p.Base(), p.With)
}

// Run follows the versions until ctx ends. Given a host, it also stands for election as the trainer.
func (o *Online) Run(ctx context.Context, host *Host) {
	var work sync.WaitGroup
	defer work.Wait()
	if host != nil {
		work.Go(func() { o.standForElection(ctx, *host) })
		work.Go(func() { o.sweepIdle(ctx, *host) })
	}
	for channels.Sleep(ctx, followInterval) == nil {
		o.CatchUp(ctx)
	}
}

// wrap makes an adapted model into one for the runner.
func newOnline(cfg config.Config, dir string, base *joint.Model, wrap func(*joint.Model) stages.Model) (*Online, error) {
	indices, err := elastic.Open(elastic.Options{Search: cfg.Search})
	if err != nil {
		return nil, err
	}
	registry := prometheus.NewRegistry()
	o := &Online{
		Collector: registry, registry: registry, config: cfg, dir: dir, settings: cfg.Adapt, duty: cfg.Adapt.Share, tidyEvery: tidyInterval,
		base: base, shared: indices.Models(), wrap: wrap, learn: round.run, followers: map[string]*follower{}, metrics: newMetrics(registry),
	}
	// On a CPU the trainer takes one core. On a GPU it shares the device with the workers.
	if !base.Device.IsGPU() {
		o.duty = min(1, o.duty*float64(cfg.Model.WorkersFor(false)))
	}
	if o.teacher, err = ChooseTeacher(cfg, base); err != nil {
		return nil, err
	}
	if o.sourceLabels, err = ReadLabels(cfg.Adapt.SourceLabels, base); err != nil {
		return nil, fmt.Errorf("adapt.source_labels: %w", err)
	}
	for _, domain := range cfg.AdaptedDomains() {
		f := &follower{Online: o, store: versions.Open(o.shared, dir, domain, base.Manifest), failed: map[string]time.Time{}}
		f.labels.path = cfg.Adapt.TargetLabels[domain]
		if err := f.labels.read(base); err != nil {
			return nil, fmt.Errorf("adapt.target_labels: %w", err)
		}
		if err := canShowGain(o.teacher, f.labels.examples); err != nil {
			slog.Warn("no round of adaptation will run", "domain", domain, "cause", err)
		}
		o.followers[domain] = f
		o.metrics.start(domain, f.name())
		f.start()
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
	for _, gate := range GateNames {
		m.round(domain, gate)
	}
}

func (m metrics) round(domain, reason string) prometheus.Counter {
	outcome := "refused"
	if reason == Passed {
		outcome = "promoted"
	}
	return m.rounds.WithLabelValues(domain, outcome, reason)
}
