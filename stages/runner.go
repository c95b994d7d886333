// Package stages runs documents through clean, segment, batch, the model,
// resolve and incident. Files and Kafka use the same Runner. It builds without libtorch.
package stages

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"factmill/config"
	"factmill/document"
	"factmill/stages/batch"
	"factmill/stages/reuse"
)

// Model annotates sentences. All its methods are safe for concurrent use.
type Model interface {
	// Version is recorded in every document that the model analyses.
	Version() string
	// Cost returns a sentence's length in word pieces.
	Cost(*document.Sentence) int
	// Annotate fills in the tokens' POS, Tag, Head and Dep, and the Mentions,
	// Relations and Events, windowing long sentences itself. After an error or
	// a panic it is called again with parts of the batch, and must overwrite
	// what the failed call left. A sentence's result may depend only on its words.
	Annotate([]*document.Sentence) error
}

// Item is a document and the acknowledgement that travels beside it.
type Item[A any] struct {
	Document *document.Document
	Ack      A
	// Err says why the document could not be analysed; its annotations must
	// then not be used. An item that goes in with Err set, or without a
	// Document, comes out untouched and in its place.
	Err error
	// Admitted is when the runner took the item in. The runner sets it.
	Admitted time.Time
}

// Options are what a Runner needs besides the config.
type Options struct {
	Model Model
	// Adapted, if set, returns the model for a domain's next document, or nil for Model. It must not block.
	Adapted func(domain string) Model
	// OrderBy, if set, lets a document pass the earlier ones with which it shares none of these keys.
	OrderBy func(*document.Document) []string
	// Batched, if set, is called after each batch.
	Batched func()
	// Device is where the model runs, "cpu" or "cuda:N". It selects the defaults.
	Device string
	// Metrics receives the runner's metrics; it may be nil.
	Metrics prometheus.Registerer
	// WithoutIncidents leaves the last stage out, for those who train or score it.
	WithoutIncidents bool
	// WithoutResolve likewise leaves out all that follows the model.
	WithoutResolve bool
}

// Runner holds the stages, their settings and their metrics. Run uses it.
type Runner struct {
	options Options
	gpu     bool
	workers int
	// prepare runs before the model and finish after it.
	prepare, finish []textStage
	metrics         *metrics
	activity        activity
	recent          reuse.Cache
	broken          atomic.Pointer[error]

	mu    sync.Mutex
	batch config.Batch
	// reconfigure passes new settings to the Run in progress, if any.
	reconfigure func(config.Batch)
}

// New builds a runner from the config's model, batch and resolve sections.
func New(cfg config.Config, options Options) (*Runner, error) {
	prepare, finish, err := textStages(cfg, options)
	if err != nil {
		return nil, err
	}
	r := &Runner{
		options: options,
		gpu:     strings.HasPrefix(options.Device, "cuda"),
		prepare: prepare,
		finish:  finish,
		metrics: newMetrics(options.Device, options.Model.Version()),
	}
	r.workers = cfg.Model.WorkersFor(r.gpu)
	r.SetBatch(cfg.Batch)
	if options.Metrics != nil {
		if err := r.metrics.register(options.Metrics); err != nil {
			return nil, fmt.Errorf("registering the runner's metrics: %w", err)
		}
	}
	return r, nil
}

// modelFor is asked once per document, so that a swap falls between documents.
func (r *Runner) modelFor(doc *document.Document) Model {
	if r.options.Adapted == nil {
		return r.options.Model
	}
	return cmp.Or(r.options.Adapted(doc.Domain), r.options.Model)
}

// Workers returns the number of batches that run at once.
func (r *Runner) Workers() int { return r.workers }

// Batch returns the batch settings in force, with the device's defaults filled in.
func (r *Runner) Batch() config.Batch {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.batch
}

// SetBatch changes the batch and queue settings, also during a Run.
func (r *Runner) SetBatch(settings config.Batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.batch = settings.For(r.gpu, r.workers)
	r.recent.SetLimit(int(settings.Reuse))
	if r.reconfigure != nil {
		r.reconfigure(r.batch)
	}
}

// Forget drops the results that were kept for reuse. Call it after an erasure, and after
// the model's types have changed. A deletion that passes through the runner does so itself.
func (r *Runner) Forget() { r.recent.Clear() }

// follow calls apply with the settings in force, and again at every change.
func (r *Runner) follow(apply func(config.Batch)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reconfigure = apply
	apply(r.batch)
}

// Err says why the last Run ended early, if that was because the model broke.
func (r *Runner) Err() error {
	if err := r.broken.Load(); err != nil {
		return *err
	}
	return nil
}

// Stalled returns an error if one call of a stage has been running for longer than limit.
// An idle runner, or one whose output is not being read, is not stalled.
func (r *Runner) Stalled(limit time.Duration) error {
	if stage, age := r.activity.oldest(); age > limit {
		return fmt.Errorf("the %s stage has been stuck in one call for %s; restart the service", stage, age.Round(time.Second))
	}
	return nil
}

func limitsOf(settings config.Batch) batch.Limits {
	return batch.Limits{Tokens: settings.Tokens, Sentences: settings.Sentences, MaxWait: settings.MaxWait}
}
