package adapt

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"factmill/adapt/versions"
	"factmill/document"
	"factmill/models/joint"
	"factmill/stages"
)

const (
	followInterval, restAfterFault = time.Second, 5 * time.Second
	// retryAfter is when a version that failed to load is read again, in case the fault has passed.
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

	// state is the last one that current has followed, and nil until the search cluster has given one.
	state atomic.Pointer[versions.State]

	// These belong to the trainer. unrecorded keeps a round whose record cannot be written from repeating at once.
	labels     labelFile
	unrecorded versions.Round

	// mu guards the rest.
	mu sync.Mutex
	// format1 is the folder's state until it is carried over.
	format1 versions.State
	failed  map[string]time.Time
	// lastFault and lastLogged are zero while the store can be read.
	lastFault, lastLogged time.Time
}

func (f *follower) name() string {
	if current := f.current.Load(); current != nil {
		return current.Version()
	}
	return f.base.Manifest.Version
}

// start serves the state of a folder of format 1, which may have to wait for an index to be carried over to.
func (f *follower) start() {
	var err error
	if f.format1, err = f.store.Format1(); err == nil {
		err = f.serve(context.Background(), f.format1)
	}
	if err != nil {
		slog.Error("cannot read the model versions in adapt.dir", "domain", f.store.Domain, "cause", err)
	}
}

// catchUp leaves the serving model in place while the store cannot be read.
func (f *follower) catchUp(ctx context.Context) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.lastFault) < restAfterFault {
		return
	}
	err := f.followStore(ctx)
	if err == nil || ctx.Err() != nil {
		f.lastFault, f.lastLogged = time.Time{}, time.Time{}
	} else if f.lastFault = time.Now(); time.Since(f.lastLogged) > retryAfter {
		f.lastLogged = time.Now()
		slog.Error("cannot follow the model versions; keeping the one that serves", "domain", f.store.Domain, "version", f.name(), "cause", err)
	}
}

func (f *follower) followStore(ctx context.Context) error {
	if f.format1.Format != 0 {
		if err := f.store.Carry(ctx, f.format1); err != nil {
			return err
		}
		slog.Info("the model versions of adapt.dir are in the search cluster", "domain", f.store.Domain, "versions", len(f.format1.Versions))
		f.store.Retire()
		f.format1 = versions.State{}
	}
	state, err := f.store.Read(ctx)
	if err == nil {
		err = f.serve(ctx, state)
	}
	if err != nil {
		return err
	}
	if before := f.state.Swap(&state); !reflect.DeepEqual(before, &state) {
		if err := f.store.PruneCache(state); err != nil {
			slog.Warn("cannot delete an old copy of a model version", "domain", f.store.Domain, "cause", err)
		}
	}
	return nil
}

// serve fails only if a version cannot be fetched just now.
func (f *follower) serve(ctx context.Context, state versions.State) error {
	for _, choice := range state.Choices(f.store.Base) {
		if choice.Name == f.name() {
			return nil
		}
		if time.Since(f.failed[choice.Name]) < retryAfter {
			continue
		}
		next, err := f.load(ctx, choice)
		if errors.Is(err, versions.ErrUnreachable) {
			return err
		} else if err == nil {
			f.swap(next)
			return nil
		}
		f.failed[choice.Name] = time.Now()
		f.metrics.unusable.WithLabelValues(f.store.Domain).Inc()
		slog.Error("refused a model version", "domain", f.store.Domain, "version", choice.Name, "cause", err)
	}
	if f.current.Load() != nil {
		f.swap(nil)
	}
	return nil
}

func (f *follower) load(ctx context.Context, v versions.Version) (*version, error) {
	manifest, file, err := f.store.Load(ctx, v)
	if err != nil {
		return nil, err
	}
	manifest.Version = v.Name
	model, err := f.base.Adapted(manifest, file)
	if err != nil {
		return nil, err
	}
	loaded := &version{f.wrap(model), model}
	runtime.AddCleanup(loaded, (*joint.Model).Close, model)
	return loaded, nil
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

// CatchUp swaps in what is published, pinned or rolled back. Call it before the first document. A fault is only logged.
func (o *Online) CatchUp(ctx context.Context) {
	for _, f := range o.followers {
		f.catchUp(ctx)
	}
}
