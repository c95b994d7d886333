package service

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/stages"
	"factmill/stages/adapt/buffer"
)

const (
	// adaptGroup ends the name of the consumer group that picks the trainer.
	adaptGroup = ".adapt"
	// tidyInterval is how often the buffers lose erased documents and are saved.
	tidyInterval = 30 * time.Second
	// tidyTimeout keeps a search server that is down from holding up a rebalance or a shutdown.
	tidyTimeout = 3 * time.Second
	// lagAge is how long a record may be in this replica before that counts as lag.
	lagAge = time.Second
)

// Adapter is the side of online adaptation that holds models.
type Adapter interface {
	prometheus.Collector
	// For returns the model that serves a domain now, or nil for the base model. It does not block.
	For(domain string) stages.Model
	// Follow keeps For up to date until ctx ends.
	Follow(ctx context.Context)
	// Train runs rounds on the buffers until ctx ends, and yields while lagging reports true.
	Train(ctx context.Context, buffers map[string]*buffer.Buffer, lagging func() bool)
}

// learner feeds the buffers and runs the trainer, on the one replica that its consumer group picks.
type learner struct {
	*Service
	dir       string
	messages  chan *kafka.Message
	leading   prometheus.Gauge
	sentences *prometheus.GaugeVec
}

// learn runs until ctx ends. No fault in it stops serving.
func (s *Service) learn(ctx context.Context) {
	dir, err := s.config.AdaptDir()
	if err == nil {
		err = checkWritable(dir)
	}
	if err != nil {
		slog.Warn("this replica will not train; set adapt.dir to a folder that it can write, or adapt.enabled to false", "cause", err)
		return
	}
	with := promauto.With(s.registry)
	l := learner{
		Service: s, dir: dir, messages: make(chan *kafka.Message),
		leading: with.NewGauge(prometheus.GaugeOpts{Name: "factmill_adapt_trainer", Help: "1 on the replica that trains."}),
		sentences: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "factmill_adapt_buffer_sentences", Help: "Sentences in each buffer when it was last saved, on the replica that trains.",
		}, []string{"domain"}),
	}
	options := kafka.Options{Group: s.config.Kafka.Group + adaptGroup, Latest: s.config.Kafka.StartsAtLatest(), Lead: l.lead}
	for _, domain := range l.domains() {
		options.Topics = append(options.Topics, s.config.Topics.Of(domain).Names()...)
	}
	consumer := s.cluster.Consumer(options)
	if err = consumer.Prepare(ctx); err == nil {
		err = consumer.Run(ctx, l.messages)
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("this replica will not train; let it use the group, or set adapt.enabled to false", "group", options.Group, "cause", err)
	}
}

func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(dir, ".probe-")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

func (l learner) domains() []string { return append(l.config.AdaptedDomains(), l.config.Adapt.Source) }

// lead starts a term as the trainer, from where the buffers were saved.
func (l learner) lead() (from map[kafka.Partition]int64, term func(context.Context)) {
	from, buffers := map[kafka.Partition]int64{}, map[string]*buffer.Buffer{}
	limits := buffer.StreamLimits(l.config.Adapt.Buffer)
	for _, domain := range l.domains() {
		b, err := buffer.Load(buffer.Path(l.dir, domain), limits)
		if errors.Is(err, buffer.ErrDamaged) {
			slog.Warn("starting with an empty buffer", "cause", err)
			b = buffer.New(limits)
		} else if err != nil {
			slog.Error("cannot train until the buffer can be read and the replica is restarted", "cause", err)
			return nil, func(context.Context) {}
		}
		buffers[domain] = b
		for _, topic := range l.config.Topics.Of(domain).Names() {
			for partition, next := range b.Offsets(topic) {
				from[kafka.Partition{Topic: topic, ID: partition}] = next
			}
		}
	}
	return from, func(ctx context.Context) { l.serveTerm(ctx, buffers) }
}

func (l learner) serveTerm(ctx context.Context, buffers map[string]*buffer.Buffer) {
	slog.Info("this replica trains", "domains", l.config.AdaptedDomains(), "dir", l.dir)
	l.leading.Set(1)
	defer l.leading.Set(0)
	defer l.sentences.Reset()
	l.tidy(ctx, buffers)

	var work sync.WaitGroup
	work.Go(func() { l.fill(ctx, buffers) })
	work.Go(func() { l.job.Adapter.Train(ctx, buffers, l.lagging) })
	ticker := time.NewTicker(tidyInterval)
	defer ticker.Stop()
	for range receive(ctx, ticker.C) {
		l.tidy(ctx, buffers)
	}
	work.Wait()
	last, stop := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
	defer stop()
	l.tidy(last, buffers)
}

func (l learner) lagging() bool { return l.consumer.Load().Lags(lagAge) }

func (l learner) fill(ctx context.Context, buffers map[string]*buffer.Buffer) {
	rest := time.NewTicker(lagAge / 4)
	defer rest.Stop()
	for message := range receive(ctx, l.messages) {
		b := buffers[l.config.Topics.Named(message.Topic).Domain]
		// Serving makes a dead letter of a record that cannot be read.
		if doc, err := l.read(message.Record); err == nil && !l.skip.Load().drops(doc) {
			offer(b, doc)
		}
		b.Advance(message.Topic, message.Partition, message.Offset+1)
		message.Done()
		for ctx.Err() == nil && l.lagging() {
			<-rest.C
		}
	}
}

func offer(b *buffer.Buffer, doc *document.Document) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Debug("left a document out of the buffer", "topic", doc.Topic, "cause", fault)
		}
	}()
	b.Offer(doc)
}

// tidy drops what was erased or is now on the skip list, and saves the buffers.
func (l learner) tidy(ctx context.Context, buffers map[string]*buffer.Buffer) {
	ctx, stop := context.WithTimeout(ctx, tidyInterval)
	defer stop()
	for domain, b := range buffers {
		b.DropIf(func(e buffer.Entry) bool {
			return l.skip.Load().drops(&document.Document{Author: e.Author, Site: e.Site})
		})
		if err := dropErased(ctx, b, l.indices.Indices()); err != nil && ctx.Err() == nil {
			slog.Warn("cannot check the buffer for erased documents", "domain", domain, "cause", err)
		}
		if err := b.Save(buffer.Path(l.dir, domain)); err != nil {
			slog.Error("cannot save the buffer", "domain", domain, "cause", err)
		}
		l.sentences.WithLabelValues(domain).Set(float64(b.Count(time.Time{})))
	}
}
