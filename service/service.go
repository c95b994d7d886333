// Package service is the loop behind `factmill run`, `replay` and `reanalyse`:
//
//	consumer -> decode -> erasures, skip list -> runner -> sinks or dead letters -> commit
//
// A record's offset is committed only after every sink, or else the dead-letter
// topic, holds it.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"golang.org/x/sync/semaphore"

	"factmill/adapt"
	"factmill/config"
	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/pipeline"
	"factmill/sinks"
	"factmill/sinks/alert"
	"factmill/sinks/deadletter"
	"factmill/sinks/elastic"
	"factmill/sinks/erasure"
	"factmill/stages"
)

// Model is a stages.Model that knows its labels and where it runs.
type Model interface {
	stages.Model
	Schema() document.Schema
	Device() string
}

// Service runs one job, once.
type Service struct {
	config config.Config
	job    Job
	// schema and passName are the model's.
	schema   document.Schema
	passName string
	registry *prometheus.Registry

	cluster *kafka.Cluster
	// consumer is nil until the sinks are prepared.
	consumer atomic.Pointer[kafka.Consumer]
	runner   *stages.Runner
	// sink is all the sinks as one. indices is the one among them that the service also reads.
	sink     sinks.Sink
	indices  *elastic.Sink
	letters  *deadletter.Sink
	erasures *erasure.Log
	outputs  outputs
	alerts   *alert.Alerts

	// held weighs the bytes of the messages in flight.
	held     *semaphore.Weighted
	skip     atomic.Pointer[skipList]
	tally    *tally
	progress progress
	started  time.Time
	stopping atomic.Bool
}

// Open is New with the pipeline's models, and with the adapted ones that serve beside them.
func Open(cfg config.Config, p *pipeline.Pipeline, job Job) (s *Service, err error) {
	if job.Adapter, err = adapt.Open(cfg, p); err != nil {
		return nil, err
	}
	model := p.Model()
	slog.Info("loaded the model", "version", model.Version(), "device", model.Device(), "relation_types", model.Names())
	return New(cfg, model, job)
}

// New builds a service without contacting any server.
func New(cfg config.Config, model Model, job Job) (*Service, error) {
	if err := checkConfig(cfg); err != nil {
		return nil, err
	}
	s := &Service{config: cfg, job: job, schema: model.Schema(), passName: passName(model), registry: prometheus.NewRegistry(), held: semaphore.NewWeighted(heldBytes), started: time.Now()}
	s.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	s.tally = newTally(s.registry, cfg.Topics.Names())
	s.skip.Store(newSkipList(cfg.Skip))

	var err error
	if s.cluster, err = kafka.NewCluster(cfg.Kafka); err != nil {
		return nil, err
	}
	s.letters = deadletter.New(s.cluster, cfg.Kafka.DeadLetterTopic, cfg.Topics.Names()...)
	s.erasures = erasure.Open(s.cluster, cfg.ErasureTopic())
	s.outputs = newOutputs(s.cluster, cfg)
	s.indices, err = elastic.New(elastic.Options{
		Search: cfg.Search, Schema: model.Schema(), Topics: cfg.Topics, Registerer: s.registry, Follower: s.outputs.follower(),
		Quiet: job.isQuiet(cfg),
		Analyse: func(ctx context.Context, doc *document.Document) error {
			return analyseAlone(ctx, cfg, job.stageOptions(model), doc)
		},
	})
	if err != nil {
		return nil, err
	}
	s.sink = sinks.All(s.indices)
	s.alerts = alert.New(s.indices.Indices().Alerts(), s.indices.Indices().Incident, cfg.Watches, s.registry)
	s.warnOfUnknownTypes(cfg.Watches)
	options := job.stageOptions(model)
	options.Metrics, options.OrderBy = s.registry, (*document.Document).OrderKeys
	// Each batch counts as progress, so that one book-length document is no stall.
	options.Batched = func() { s.progress.advance(0) }
	if job.Adapter != nil {
		s.registry.MustRegister(job.Adapter)
	}
	if s.runner, err = stages.New(cfg, options); err != nil {
		return nil, err
	}
	return s, nil
}

// checkConfig finds the faults that lie between sections.
func checkConfig(cfg config.Config) error {
	if slices.Contains(cfg.Topics.Names(), cfg.Kafka.DeadLetterTopic) {
		return fmt.Errorf("kafka.dead_letter_topic %q is also among the topics, so its letters would circle for ever: name another", cfg.Kafka.DeadLetterTopic)
	}
	if slices.Contains(append(cfg.Topics.Names(), cfg.Kafka.DeadLetterTopic), cfg.ErasureTopic()) {
		return fmt.Errorf("kafka.erasure_topic %q also carries other records: name another", cfg.ErasureTopic())
	}
	return checkOutputs(cfg)
}

// Reload applies the settings that can change while Run runs. The model must have the config's types already.
func (s *Service) Reload(cfg config.Config) {
	s.skip.Store(newSkipList(cfg.Skip))
	s.runner.Forget()
	s.runner.SetBatch(cfg.Batch)
	s.indices.SetBulk(cfg.Search.Bulk)
	s.alerts.SetWatches(cfg.Watches)
	s.warnOfUnknownTypes(cfg.Watches)
}

// Counts returns what has become of the records so far.
func (s *Service) Counts() Counts { return s.tally.counts() }

// Run works until the job is done or ctx ends, and then drains. It waits for
// servers that are down, and fails only on wrong settings, unfit indices or a broken model.
// It does not wait for a call of a stage that outlasts the drain, so the model must stay open.
func (s *Service) Run(ctx context.Context) error {
	defer s.cluster.Close()
	defer s.letters.Close()
	defer s.outputs.close()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	defer context.AfterFunc(ctx, func() { s.stopping.Store(true) })()
	if s.job.Reanalysis != nil {
		if err := s.prepareSinks(ctx); err != nil {
			return err
		}
		return s.whileMerging(ctx, func() error { return s.reanalyse(ctx) })
	}
	consumer, err := s.prepare(ctx)
	if err != nil {
		return err
	}

	// The pipeline outlives ctx, because the consumer needs it in order to drain.
	working, abandon := context.WithCancel(context.WithoutCancel(ctx))
	var steps sync.WaitGroup
	defer steps.Wait()
	defer abandon()

	messages := make(chan *kafka.Message)
	decoded := make(chan stages.Item[*delivery])
	writes := make(chan sinks.Item)
	failures := make(chan failure, failureBatch)
	steps.Go(func() { s.decode(working, messages, decoded, failures) })
	go func() {
		s.route(working, stages.Run(working, s.runner, decoded), writes, failures)
		if s.runner.Err() != nil {
			abort(kafka.ErrAborted)
		}
	}()
	steps.Go(func() { _ = s.sink.Run(working, writes) }) // It fails only by being abandoned.
	steps.Go(func() { s.writeDeadLetters(working, failures) })
	steps.Go(func() { s.erasures.Follow(working, s.runner.Forget) })
	if s.job.Adapter != nil {
		adapting, stop := context.WithCancel(ctx)
		defer stop()
		steps.Go(func() { s.job.Adapter.Run(adapting, s.trainerHost(consumer)) })
	}
	return s.whileMerging(ctx, func() error {
		err := consumer.Run(ctx, messages)
		return cmp.Or(s.runner.Err(), err)
	})
}

// prepare runs before the group is joined, so that a replica that cannot work takes no partitions.
func (s *Service) prepare(ctx context.Context) (*kafka.Consumer, error) {
	if err := s.letters.Prepare(ctx); err != nil {
		return nil, err
	}
	options := s.job.source(s.config)
	options.Metrics = s.registry
	if _, err := s.cluster.Partitions(ctx, options.Topics...); errors.Is(err, kafka.ErrNoTopic) {
		return nil, err // Said before any wait for the search server.
	}
	s.cluster.WarnIfFragile(ctx, s.config.Kafka.DeadLetterTopic, s.config.Topics.Names())
	if err := s.prepareSinks(ctx); err != nil {
		return nil, err
	}
	if s.job.isBackfill(s.config) {
		// Offsets describe one set of indices: if those are deleted and made anew, the backfill starts over.
		incarnation, err := s.indices.Incarnation(ctx)
		if err != nil {
			return nil, err
		}
		options.Group += "." + incarnation
	}
	if err := s.erasures.Load(ctx); err != nil {
		return nil, err
	}
	s.erasures.WarnIfHidden(ctx, options.Group)
	consumer := s.cluster.Consumer(options)
	s.consumer.Store(consumer)
	return consumer, consumer.Prepare(ctx)
}

func (s *Service) prepareSinks(ctx context.Context) error {
	if err := s.outputs.prepare(ctx); err != nil {
		return err
	}
	if err := s.sink.Prepare(ctx); err != nil {
		return err
	}
	s.merger().Prepare(ctx)
	if s.job.Adapter != nil {
		s.job.Adapter.CatchUp(ctx)
	}
	return nil
}

// trainerHost is nil for a job that only follows the live service's versions.
func (s *Service) trainerHost(consumer *kafka.Consumer) *adapt.Host {
	if !s.job.trains(s.config) {
		return nil
	}
	skips := func(doc *document.Document) bool { return s.skip.Load().drops(doc) }
	decode := func(r kafka.Stored) (*document.Document, error) {
		doc, err := s.read(r.Record)
		if err != nil {
			return nil, err
		}
		if doc.Position = r.Position(); !doc.Deleted && s.erasures.Covers(doc) {
			return asDeletion(doc), nil
		}
		return doc, nil
	}
	return &adapt.Host{Cluster: s.cluster, Indices: s.indices.Indices(), Decode: decode, Skips: skips, Lags: consumer.Lags}
}
