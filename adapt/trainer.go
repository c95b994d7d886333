package adapt

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"time"

	"factmill/adapt/buffer"
	"factmill/adapt/versions"
	"factmill/internal/channels"
	"factmill/models/tensor"
)

// freshShare of a buffer must be new since the last round, or the next would only repeat it.
const freshShare = 0.1

// runRounds runs the rounds that are due, one at a time, until ctx ends. No step starts while the host lags.
func (l leader) runRounds(ctx context.Context, buffers map[string]*buffer.Buffer) {
	for channels.Sleep(ctx, followInterval) == nil {
		for domain, f := range l.followers {
			if l.lagging() || !f.isDue(buffers[domain]) {
				continue
			}
			// A round must not learn what was withdrawn, and is of no use if its version cannot be shared.
			err := errors.Join(l.sweep(ctx, buffers[domain], true), l.sweep(ctx, buffers[l.settings.Source], true), l.shared.Ensure(ctx))
			if err != nil && ctx.Err() == nil {
				slog.Warn("a round of adaptation waits for the search cluster", "domain", domain, "cause", err, "next_try_in", retryAfter)
				_ = channels.Sleep(ctx, retryAfter)
			} else if err == nil && f.isDue(buffers[domain]) {
				f.round(ctx, buffers, &pacer{duty: l.duty, lagging: l.lagging, worked: l.metrics.seconds.Add, resumed: time.Now()})
			}
		}
	}
}

func (f *follower) isDue(target *buffer.Buffer) bool {
	state := f.state.Load()
	if state == nil || state.Pin != "" {
		return false
	}
	last, size := state.LastRound(f.store.Base), target.Count(time.Time{})
	if f.unrecorded.Started.After(last.Started) {
		last = f.unrecorded
	}
	if time.Since(last.Started) < f.settings.Interval || size < f.settings.Buffer.Least {
		return false
	}
	f.labels.refresh(f.base)
	return canShowGain(f.teacher, f.labels.examples) == nil &&
		(float64(target.Count(last.Started)) >= freshShare*float64(size) || f.labels.hash != last.Labels)
}

func (f *follower) round(ctx context.Context, buffers map[string]*buffer.Buffer, pace *pacer) {
	domain, record := f.store.Domain, versions.Round{Started: time.Now(), Labels: f.labels.hash}
	slog.Info("adapting", "domain", domain, "sentences", buffers[domain].Count(time.Time{}), "teacher", f.teacher.Name, "labelled", len(f.labels.examples))
	attempt := Attempt{
		Method: f.settings.Method, Base: f.base, Teacher: f.teacher, Source: buffers[f.settings.Source].Entries(), Target: buffers[domain].Entries(),
		SourceLabels: f.sourceLabels, TargetLabels: f.labels.examples, Seed: uint64(record.Started.Unix()), Pause: pace.pause,
	}
	// The state is read first, and stored last: if the two disagree, it is the older, and the candidate is overtaken.
	from, serving := *f.state.Load(), f.current.Load()
	defer runtime.KeepAlive(serving)
	defer tensor.Trim() // The next round is hours away.
	if serving != nil {
		attempt.Serving = serving.joint
	}
	verdict, err := f.attempt(ctx, attempt, from, &record)
	switch {
	case ctx.Err() != nil && record.Promoted == "" || errors.Is(err, versions.ErrOvertaken):
		slog.Info("left a round unfinished", "domain", domain, "cause", err)
		f.catchUp(ctx)
		return
	case err != nil:
		verdict = Verdict{Gate: failed, Reason: err.Error()}
		slog.Error("a round of adaptation failed", "domain", domain, "cause", err)
	case verdict.Gate == Passed:
		slog.Info("promoted a candidate", "domain", domain, "version", record.Promoted, "reason", verdict.Reason)
	default:
		slog.Warn("refused a candidate", "domain", domain, "gate", verdict.Gate, "reason", verdict.Reason)
	}
	f.metrics.round(domain, verdict.Gate).Inc()
	record.Reason, f.unrecorded = verdict.Reason, versions.Round{}
	if err := f.store.Record(ctx, record, f.settings.Keep); err != nil {
		slog.Error("cannot update the adaptation state", "domain", domain, "cause", err)
		f.unrecorded = record
	}
	f.catchUp(ctx)
}

// attempt publishes a candidate that passes. A fault in training must never take serving down with it.
func (f *follower) attempt(ctx context.Context, attempt Attempt, from versions.State, record *versions.Round) (verdict Verdict, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the trainer crashed, which is a bug in factmill: %v", cause)
		}
	}()
	candidate, verdict, err := attempt.run(ctx, f.learn)
	if candidate == nil {
		return verdict, err
	}
	defer candidate.Close()
	if verdict.Gate == Passed {
		record.Promoted, err = f.store.Publish(ctx, from, verdict.Evidence, func(dir, name string) error {
			candidate.Manifest.Version = name
			return candidate.Save(dir)
		})
	}
	return verdict, err
}
