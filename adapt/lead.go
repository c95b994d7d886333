package adapt

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factmill/adapt/buffer"
	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/internal/channels"
	"factmill/sinks/elastic"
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

// sample bounds what the trainer reads of each topic. A burst is about what it takes to fill an empty buffer.
var sample = kafka.Sample{BytesPerSecond: 64 << 10, Burst: 32 << 20}

// Host is what the trainer needs of the service that it runs in.
type Host struct {
	Cluster *kafka.Cluster
	Indices *elastic.Indices
	// Decode reads a record as serving does, and Skips applies the skip list.
	Decode func(kafka.Stored) (*document.Document, error)
	Skips  func(*document.Document) bool
	// Lags reports whether a record has been in this replica for longer than age.
	Lags func(age time.Duration) bool
}

// leader feeds the buffers and runs the trainer, on the one replica that its consumer group picks.
type leader struct {
	*Online
	Host
	messages  chan *kafka.Message
	leading   prometheus.Gauge
	sentences *prometheus.GaugeVec
}

// standForElection runs until ctx ends. No fault in it stops serving.
func (o *Online) standForElection(ctx context.Context, host Host) {
	if o.teacher.Name == "" && len(o.settings.TargetLabels) == 0 {
		return // No round could run, so no text is kept.
	}
	err := CheckWritable(o.dir)
	if err != nil {
		slog.Warn("this replica will not train; set adapt.dir to a folder that it can write, or adapt.enabled to false", "cause", err)
		return
	}
	with := promauto.With(o.registry)
	l := leader{
		Online: o, Host: host, messages: make(chan *kafka.Message),
		leading: with.NewGauge(prometheus.GaugeOpts{Name: "factmill_adapt_trainer", Help: "1 on the replica that trains."}),
		sentences: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "factmill_adapt_buffer_sentences", Help: "Sentences in each buffer when it was last saved, on the replica that trains.",
		}, []string{"domain"}),
	}
	options := kafka.Options{Group: o.config.Kafka.Group + adaptGroup, Latest: o.config.Kafka.StartsAtLatest(), Lead: l.lead, Sample: sample}
	for _, domain := range l.domains() {
		options.Topics = append(options.Topics, o.config.Topics.Of(domain).Names()...)
	}
	consumer := host.Cluster.Consumer(options)
	if err = consumer.Prepare(ctx); err == nil {
		err = consumer.Run(ctx, l.messages)
	}
	for errors.Is(err, kafka.ErrCannotLead) {
		slog.Error("this replica cannot read a buffer, and leaves the training to another", "cause", err, "next_try_in", retryAfter)
		if err = channels.Sleep(ctx, retryAfter); err == nil {
			err = consumer.Run(ctx, l.messages)
		}
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("this replica will not train; let it use the group, or set adapt.enabled to false", "group", options.Group, "cause", err)
	}
}

func (l leader) domains() []string { return append(l.config.AdaptedDomains(), l.config.Adapt.Source) }

// lead starts a term as the trainer, from where the buffers were saved.
func (l leader) lead() (from map[kafka.Partition]int64, term func(context.Context), err error) {
	from, buffers := map[kafka.Partition]int64{}, map[string]*buffer.Buffer{}
	limits := buffer.StreamLimits(l.config.Adapt.Buffer)
	for _, domain := range l.domains() {
		b, err := buffer.Load(buffer.Path(l.dir, domain), limits)
		if errors.Is(err, buffer.ErrDamaged) {
			slog.Warn("starting with an empty buffer", "cause", err)
			b = buffer.New(limits)
		} else if err != nil {
			return nil, nil, err
		}
		buffers[domain] = b
		for _, topic := range l.config.Topics.Of(domain).Names() {
			for partition, next := range b.Offsets(topic) {
				from[kafka.Partition{Topic: topic, ID: partition}] = next
			}
		}
	}
	return from, func(ctx context.Context) { l.serveTerm(ctx, buffers) }, nil
}

func (l leader) serveTerm(ctx context.Context, buffers map[string]*buffer.Buffer) {
	slog.Info("this replica trains", "domains", l.config.AdaptedDomains(), "dir", l.dir)
	l.leading.Set(1)
	defer l.leading.Set(0)
	defer l.sentences.Reset()
	l.tidy(ctx, buffers, false)

	var work sync.WaitGroup
	work.Go(func() { l.fill(ctx, buffers) })
	work.Go(func() { l.runRounds(ctx, buffers) })
	for turn := 1; channels.Sleep(ctx, l.tidyEvery) == nil; turn++ {
		l.tidy(ctx, buffers, turn%editsEvery == 0)
	}
	work.Wait()
	last, stop := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
	defer stop()
	l.tidy(last, buffers, false)
}

func (l leader) lagging() bool { return l.Lags(lagAge) }

func (l leader) fill(ctx context.Context, buffers map[string]*buffer.Buffer) {
	rest := time.NewTicker(lagAge / 4)
	defer rest.Stop()
	for message := range channels.Receive(ctx, l.messages) {
		b := buffers[l.config.Topics.Named(message.Topic).Domain]
		// Serving makes a dead letter of a record that cannot be read.
		if doc, err := l.Decode(message.Stored); err == nil && !l.Skips(doc) {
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

// tidy sweeps the buffers and saves them.
func (l leader) tidy(ctx context.Context, buffers map[string]*buffer.Buffer, edits bool) {
	ctx, stop := context.WithTimeout(ctx, tidyInterval)
	defer stop()
	for domain, b := range buffers {
		if err := l.sweep(ctx, b, edits); err != nil && ctx.Err() == nil {
			slog.Warn("cannot check the buffer for erased documents", "domain", domain, "cause", err)
		}
		if err := b.Save(buffer.Path(l.dir, domain)); err != nil {
			slog.Error("cannot save the buffer", "domain", domain, "cause", err)
		}
		l.sentences.WithLabelValues(domain).Set(float64(b.Count(time.Time{})))
	}
}
