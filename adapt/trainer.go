package adapt

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"time"

	"factmill/adapt/buffer"
	"factmill/adapt/versions"
	"factmill/internal/channels"
)

// freshShare of a buffer must be new since the last round, or the next would only repeat it.
const freshShare = 0.1

// runRounds runs the rounds that are due, one at a time, until ctx ends. buffers has one for
// the source and for each target. No step starts while lagging reports true.
func (o *Online) runRounds(ctx context.Context, buffers map[string]*buffer.Buffer, lagging func() bool) {
	// This keeps a round whose record cannot be written from repeating at once.
	tried := map[string]time.Time{}
	for channels.Sleep(ctx, followInterval) == nil {
		for domain, f := range o.followers {
			if lagging() || !o.isDue(f.store, buffers[domain], tried[domain]) {
				continue
			}
			tried[domain] = time.Now()
			o.round(ctx, f, buffers, &pacer{duty: o.duty, lagging: lagging, worked: o.metrics.seconds.Add, resumed: time.Now()})
		}
	}
}

func (o *Online) isDue(store versions.Store, target *buffer.Buffer, last time.Time) bool {
	if recorded := store.LastRound().Started; recorded.After(last) {
		last = recorded
	}
	pin, err := store.Pinned()
	size := target.Count(time.Time{})
	return err == nil && pin == "" && time.Since(last) >= o.settings.Interval &&
		size >= o.settings.Buffer.Least && float64(target.Count(last)) >= freshShare*float64(size)
}

func (o *Online) round(ctx context.Context, f *follower, buffers map[string]*buffer.Buffer, pace *pacer) {
	domain, record := f.store.Domain, versions.Round{Started: time.Now()}
	slog.Info("adapting", "domain", domain, "sentences", buffers[domain].Count(time.Time{}))
	attempt := Attempt{
		Method: o.settings.Method, Base: o.base, Source: buffers[o.settings.Source].Entries(), Target: buffers[domain].Entries(),
		SourceLabels: o.sourceLabels, TargetLabels: o.targetLabels[domain], Seed: uint64(record.Started.Unix()), Pause: pace.pause,
	}
	serving := f.current.Load()
	defer runtime.KeepAlive(serving)
	if serving != nil {
		attempt.Serving = serving.joint
	}
	verdict, err := o.attempt(ctx, attempt, f.store, &record)
	switch {
	case ctx.Err() != nil && record.Promoted == "":
		slog.Info("left a round unfinished", "domain", domain)
		return
	case err != nil:
		verdict = Verdict{Gate: failed, Reason: err.Error()}
		slog.Error("a round of adaptation failed", "domain", domain, "cause", err)
	case verdict.Gate == Passed:
		slog.Info("promoted a candidate", "domain", domain, "version", record.Promoted, "reason", verdict.Reason)
	default:
		slog.Warn("refused a candidate", "domain", domain, "gate", verdict.Gate, "reason", verdict.Reason)
	}
	o.metrics.round(domain, verdict.Gate).Inc()
	record.Reason = verdict.Reason
	for _, err := range []error{f.store.Record(record), f.store.Prune(o.settings.Keep)} {
		if err != nil {
			slog.Error("cannot update the adaptation state", "domain", domain, "cause", err)
		}
	}
}

// attempt publishes a candidate that passes. A fault in training must never take serving down with it.
func (o *Online) attempt(ctx context.Context, attempt Attempt, store versions.Store, record *versions.Round) (verdict Verdict, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the trainer crashed, which is a bug in factmill: %v", cause)
		}
	}()
	candidate, verdict, err := attempt.run(ctx, o.learn)
	if candidate == nil {
		return verdict, err
	}
	defer candidate.Close()
	if verdict.Gate == Passed {
		record.Promoted, err = store.Publish(func(dir, name string) error {
			candidate.Manifest.Version = name
			return candidate.Save(dir)
		})
	}
	return verdict, err
}
