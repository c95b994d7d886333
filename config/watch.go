package config

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"time"
)

// watchInterval is how often the file is read. Polling, unlike inotify, also
// sees Kubernetes swap a ConfigMap's link, and changes on network volumes.
const watchInterval = time.Second

// reloadable are the keys, or their beginnings, that a running service follows.
var reloadable = []string{"batch.", "skip.", "search.bulk.", "log.level", "watches", "relations", "events", "causalgf.starter", "causalgf.file", "causalgf.max_pairs"}

// Watch calls apply with the new config whenever the file at path, or a file that
// a setting names, changes its meaning from current, until ctx ends. The path may be
// empty. A faulty file is logged once, and the last good config stays in force.
func Watch(ctx context.Context, path string, current Config, apply func(Config), overrides ...Override) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	w := watcher{path: path, overrides: overrides, current: current}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if w.poll() {
				apply(w.current)
			}
		}
	}
}

type watcher struct {
	path      string
	overrides []Override
	current   Config
	// previous is the last poll's reading, and fault the last error logged.
	previous Config
	fault    string
}

// poll reports whether current has changed.
func (w *watcher) poll() bool {
	next, err := Load(w.path, w.overrides...)
	// An editor may empty the file before writing it, and an empty file is
	// valid. So a change counts only when two readings agree.
	settled := reflect.DeepEqual(next, w.previous)
	w.previous = next
	if !settled {
		return false
	}
	if err != nil {
		if err.Error() != w.fault {
			slog.Error("the changed config is faulty; keeping the old one", "cause", err)
		}
		w.fault = err.Error()
		return false
	}
	w.fault = ""
	live, fixed := changedKeys(w.current, next)
	if len(live) > 0 {
		slog.Info("reloaded the config", "changed", live)
	}
	if len(fixed) > 0 {
		slog.Warn("these settings take effect at the next start", "changed", fixed)
	}
	w.current = next
	return len(live)+len(fixed) > 0
}

// changedKeys lists the settings that differ, by whether they reload.
func changedKeys(before, after Config) (live, fixed []string) {
	old := before.settings()
	for i, s := range after.settings() {
		switch {
		case reflect.DeepEqual(s.value.Interface(), old[i].value.Interface()):
		case slices.ContainsFunc(reloadable, func(prefix string) bool { return strings.HasPrefix(s.key, prefix) }):
			live = append(live, s.key)
		default:
			fixed = append(fixed, s.key)
		}
	}
	return live, fixed
}
