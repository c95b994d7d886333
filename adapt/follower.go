package adapt

import (
	"context"
	"log/slog"
	"runtime"
	"sync/atomic"
	"time"

	"factmill/adapt/versions"
	"factmill/document"
	"factmill/internal/channels"
	"factmill/models/joint"
	"factmill/stages"
)

const (
	followInterval = time.Second
	// retryAfter is when a version that failed to load is read again, in case the fault was the volume's.
	retryAfter = 5 * time.Minute
)

// version is a loaded model. Documents in flight keep it alive, and the garbage collector then frees its weights.
type version struct {
	stages.Model
	joint *joint.Model
}

func (v *version) Annotate(sentences []*document.Sentence) error {
	defer runtime.KeepAlive(v)
	return v.Model.Annotate(sentences)
}

// follower keeps a domain on the first choice of its store that loads.
type follower struct {
	*Online
	store versions.Store
	// current is nil while the base model serves.
	current atomic.Pointer[version]

	// These belong to the goroutine that calls catchUp.
	failed map[string]time.Time
	unread bool
}

func (f *follower) name() string {
	if current := f.current.Load(); current != nil {
		return current.Version()
	}
	return f.base.Manifest.Version
}

// catchUp leaves the serving model in place while the store cannot be read.
func (f *follower) catchUp() {
	choices, err := f.store.Choices()
	if err != nil && !f.unread {
		slog.Error("cannot read the model versions; keeping the one that serves", "domain", f.store.Domain, "cause", err)
	}
	if f.unread = err != nil; f.unread {
		return
	}
	for _, choice := range choices {
		if choice.Name == f.name() {
			return
		}
		if time.Since(f.failed[choice.Name]) < retryAfter {
			continue
		}
		model, err := f.base.LoadAdapted(choice.Dir)
		if err == nil {
			model.Manifest.Version = choice.Name
			next := &version{f.wrap(model), model}
			runtime.AddCleanup(next, (*joint.Model).Close, model)
			f.swap(next)
			return
		}
		f.failed[choice.Name] = time.Now()
		f.metrics.unusable.WithLabelValues(f.store.Domain).Inc()
		slog.Error("refused a model version", "domain", f.store.Domain, "version", choice.Name, "cause", err)
	}
	if f.current.Load() != nil {
		f.swap(nil)
	}
}

func (f *follower) swap(next *version) {
	before := f.name()
	f.current.Store(next)
	f.metrics.serving.DeleteLabelValues(f.store.Domain, before)
	f.metrics.serving.WithLabelValues(f.store.Domain, f.name()).Set(1)
	slog.Info("serving another model version", "domain", f.store.Domain, "version", f.name(), "before", before)
}

// For returns the adapted model that serves a domain now, or nil if the base model does.
func (o *Online) For(domain string) stages.Model {
	if f := o.followers[domain]; f != nil {
		if current := f.current.Load(); current != nil {
			return current
		}
	}
	return nil
}

// follow swaps in what is published, pinned or rolled back, until ctx ends.
func (o *Online) follow(ctx context.Context) {
	for channels.Sleep(ctx, followInterval) == nil {
		for _, f := range o.followers {
			f.catchUp()
		}
	}
}
