package bench

import (
	"context"
	"errors"
	"time"

	"factmill/document"
	"factmill/ingest/files"
	"factmill/pipeline"
	"factmill/stages"
)

// maxSampleBytes bounds a sample's memory.
const maxSampleBytes = 64 << 20

// Sample is the first records of a source, in memory, so that trials can be compared on the same text.
type Sample struct {
	source  files.Source
	entries []files.Entry
}

// NewSample takes as many records as the runner gets through in about the given time, which also
// warms the model up. A source that is shorter is repeated. It fails on the first faulty record.
func NewSample(ctx context.Context, runner *stages.Runner, source files.Source, length time.Duration) (Sample, error) {
	s := Sample{source: source}
	var all []files.Entry
	size := 0
	for entry, err := range source.Entries {
		if err != nil {
			return s, err
		}
		if all, size = append(all, entry), size+len(entry.Value); size > maxSampleBytes {
			break
		}
	}
	// The first run pays for loading lazily, so the last one sets the size.
	for count := 1; len(all) > 0; {
		for i := len(s.entries); i < count; i++ {
			s.entries = append(s.entries, all[i%len(all)])
		}
		started := time.Now()
		report, err := s.Measure(ctx, runner)
		if err != nil && (!errors.Is(err, errNoText) || count >= len(all)) {
			return s, err
		}
		share := time.Since(started).Seconds() / length.Seconds()
		if err == nil && share > 0.75 {
			return s, nil
		}
		if count *= 2; report.Words > 0 {
			count = int(float64(len(s.entries))*min(1/share, 16)) + 1
		}
	}
	return s, errNoText
}

// Documents counts the sample's records.
func (s Sample) Documents() int { return len(s.entries) }

// Analyse returns the sample's documents that have English text, with their facts.
func (s Sample) Analyse(ctx context.Context, runner *stages.Runner) (docs []*document.Document, err error) {
	err = pipeline.Run(ctx, runner, func(yield func(*document.Document, error) bool) {
		for _, entry := range s.entries {
			if !yield(s.source.Decode(entry)) {
				return
			}
		}
	}, func(done pipeline.Result) error {
		if wordsOf(done.Document) > 0 {
			docs = append(docs, done.Document)
		}
		return nil
	})
	return docs, err
}

// Measure runs the sample at full load.
func (s Sample) Measure(ctx context.Context, runner *stages.Runner) (Report, error) {
	return fullLoad(ctx, runner, s.source, func(yield func(files.Entry, error) bool) {
		for _, entry := range s.entries {
			if !yield(entry, nil) {
				return
			}
		}
	})
}
