// Package bench measures throughput, latency and memory on the user's own text.
package bench

import (
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"factmill/document"
	"factmill/ingest/files"
	"factmill/pipeline"
	"factmill/sinks/jsonl"
	"factmill/stages"
)

// Run measures what extract does, from reading to JSON, on a runner that has
// not been used before. It runs the source at full load, and then its first
// records again one at a time, up to alone of them, for the latency at low load.
// If some records failed, it returns a report on the rest and pipeline.ErrIncomplete.
func Run(ctx context.Context, runner *stages.Runner, source files.Source, alone int) (Report, error) {
	var first []files.Entry
	entries := func(yield func(files.Entry, error) bool) {
		for entry, err := range source.Entries {
			if err == nil && len(first) < alone {
				first = append(first, entry)
			}
			if !yield(entry, err) {
				return
			}
		}
	}

	report, outcome := fullLoad(ctx, runner, source, entries)
	if outcome != nil && !errors.Is(outcome, pipeline.ErrIncomplete) {
		return Report{}, outcome
	}
	report.Alone = latencyOf(oneAtATime(ctx, runner, source, first))
	report.PeakMemoryBytes = peakMemory()
	if ctx.Err() != nil {
		return Report{}, ctx.Err()
	}
	return report, outcome
}

var errNoText = errors.New("the input has no English text to measure on")

func fullLoad(ctx context.Context, runner *stages.Runner, source files.Source, entries iter.Seq2[files.Entry, error]) (report Report, err error) {
	// Reuse would flatter the rate, above all on a sample that is repeated.
	settings := runner.Batch()
	settings.Reuse = 0
	runner.SetBatch(settings)

	var latencies []time.Duration
	var writing time.Duration
	var decoding atomic.Int64
	writer := jsonl.NewWriter(io.Discard)
	started, cpuBefore := time.Now(), cpuTime()
	docs := func(yield func(*document.Document, error) bool) {
		for entry, err := range entries {
			var doc *document.Document
			if received := time.Now(); err == nil {
				doc, err = source.Decode(entry)
				decoding.Add(int64(time.Since(received)))
			}
			if !yield(doc, err) {
				return
			}
		}
	}
	err = pipeline.Run(ctx, runner, docs, func(done pipeline.Result) error {
		report.Documents, report.Words = report.Documents+1, report.Words+wordsOf(done.Document)
		received := time.Now()
		err := writer.Write(done.Document)
		writing += time.Since(received)
		latencies = append(latencies, time.Since(done.Admitted))
		return err
	})
	if err != nil && !errors.Is(err, pipeline.ErrIncomplete) {
		return Report{}, err
	}
	if report.Words == 0 {
		return Report{}, errNoText
	}
	report.setRates(time.Since(started), cpuTime()-cpuBefore)
	report.setStages(runner, time.Duration(decoding.Load()), writing)
	report.Loaded = latencyOf(latencies)
	return report, err
}

// wordsOf counts only the words that the model analysed, so that foreign text cannot flatter a rate.
func wordsOf(doc *document.Document) (words int) {
	if len(doc.Sentences) > 0 {
		for range strings.FieldsSeq(doc.Text) {
			words++
		}
	}
	return words
}

// oneAtATime keeps the input open, so each document waits for its batch to fill as it would in the service.
func oneAtATime(ctx context.Context, runner *stages.Runner, source files.Source, entries []files.Entry) []time.Duration {
	in := make(chan pipeline.Result, 1)
	out := stages.Run(ctx, runner, in)
	var latencies []time.Duration
	for _, entry := range entries {
		doc, err := source.Decode(entry)
		in <- pipeline.Result{Document: doc, Err: err}
		done, open := <-out
		if !open {
			break
		}
		if done.Err == nil {
			latencies = append(latencies, time.Since(done.Admitted))
		}
	}
	close(in)
	<-out
	return latencies
}

// latencyOf takes percentiles by nearest rank.
func latencyOf(samples []time.Duration) Latency {
	if len(samples) == 0 {
		return Latency{}
	}
	slices.Sort(samples)
	percentile := func(p float64) float64 { return samples[int(math.Ceil(p*float64(len(samples))/100))-1].Seconds() }
	return Latency{Documents: len(samples), P50: percentile(50), P99: percentile(99)}
}

func usage() (usage syscall.Rusage) {
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return usage
}

func cpuTime() time.Duration {
	u := usage()
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

// peakMemory is the process's largest resident size, libtorch's memory included.
func peakMemory() int64 {
	if runtime.GOOS == "darwin" {
		return usage().Maxrss
	}
	return usage().Maxrss * 1024
}
