package service

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"factmill/adapt"
	"factmill/config"
	"factmill/ingest/kafka"
	"factmill/stages"
)

// Job says what to read. The zero Job is the live service.
type Job struct {
	// Since starts a backfill with the records from that time on.
	Since time.Time
	// UntilEnd stops at the end that the topics had at the start.
	UntilEnd bool
	// Replay reads the dead letters that have not been replayed, instead of the topics.
	Replay bool
	// Reanalysis, unless it is nil, reads the stored documents instead.
	Reanalysis *Reanalysis
	// Adapter, unless it is nil, gives domains their own models.
	Adapter *adapt.Online
}

func (j Job) stageOptions(model Model) stages.Options {
	options := stages.Options{Model: model, Device: model.Device()}
	if j.Adapter != nil {
		options.Adapted = j.Adapter.For
	}
	return options
}

// trains is true of the live service alone. Other jobs only follow its versions.
func (j Job) trains(cfg config.Config) bool {
	return j.Adapter != nil && !j.Replay && !j.UntilEnd && !j.isBackfill(cfg)
}

func (j Job) isBackfill(cfg config.Config) bool {
	return !j.Replay && (cfg.Search.Generation != "" || !j.Since.IsZero())
}

// isQuiet is true of the jobs that bring no news, and so raise no alerts.
func (j Job) isQuiet(cfg config.Config) bool { return j.isBackfill(cfg) || j.Reanalysis != nil }

// source gives the configured group to the live service only, so that no other
// job takes its partitions or moves its offsets. The same job gets the same
// group again, and so resumes.
func (j Job) source(cfg config.Config) kafka.Options {
	source := kafka.Options{Group: cfg.Kafka.Group, Topics: cfg.Topics.Names(), Since: j.Since, UntilEnd: j.UntilEnd}
	if j.Replay {
		source = kafka.Options{Group: source.Group + ".replay", Topics: []string{cfg.Kafka.DeadLetterTopic}, UntilEnd: true}
	}
	if cfg.Search.Generation != "" {
		source.Group += ".into-" + cfg.Search.Generation
	}
	if !j.Since.IsZero() {
		source.Group += ".since-" + j.Since.UTC().Format("20060102T150405.999")
	}
	source.Latest = cfg.Kafka.StartsAtLatest() && source.Group == cfg.Kafka.Group
	source.Destination = destination(cfg)
	return source
}

// destination must be the same for all replicas in a group.
func destination(cfg config.Config) string { return cfg.Search.Prefix + "-*" }

// ParseSince reads a date, a time, or an age such as 36h or 7d. A time without a zone is UTC.
func ParseSince(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	since, ok := parseTime(strings.TrimSpace(text), now)
	switch {
	case !ok:
		return since, fmt.Errorf("--since %q is no time: write it as 2026-03-01, 2026-03-01T09:00:00Z, 36h or 7d", text)
	case since.After(now):
		return since, fmt.Errorf("--since %q is in the future: give a time at which the topics had records", text)
	}
	return since, nil
}

func parseTime(text string, now time.Time) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.Parse(layout, strings.ToUpper(strings.Replace(text, " ", "T", 1))); err == nil {
			return at, true
		}
	}
	text = strings.ToLower(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		days, err := strconv.ParseUint(count, 10, 16)
		return now.AddDate(0, 0, -int(days)), err == nil
	}
	age, err := time.ParseDuration(text)
	return now.Add(-age), err == nil
}
