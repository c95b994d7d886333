package offline

import (
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"factmill/ingest/files"
	"factmill/sinks/jsonl"
	"factmill/stages"
)

// Bench measures what extract does, from reading to JSON, on a runner that has
// not been used before. It runs the source at full load, and then its first
// records again one at a time, up to alone of them, for the latency at low load.
// If some records failed, it returns a report on the rest and ErrIncomplete.
func Bench(ctx context.Context, runner *stages.Runner, source Source, alone int) (Report, error) {
	var first []files.Entry
	entries := func(yield func(files.Entry, error) bool) {
		for entry, err := range source.entries {
			if err == nil && len(first) < alone {
				first = append(first, entry)
			}
			if !yield(entry, err) {
				return
			}
		}
	}

	report, outcome := fullLoad(ctx, runner, source, entries)
	if outcome != nil && !errors.Is(outcome, ErrIncomplete) {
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

func fullLoad(ctx context.Context, runner *stages.Runner, source Source, entries iter.Seq2[files.Entry, error]) (report Report, err error) {
	var latencies []time.Duration
	var decoding, writing time.Duration
	writer := jsonl.NewWriter(io.Discard)
	started, cpuBefore := time.Now(), cpuTime()
	err = analyse(ctx, runner, source, entries, func(done item) error {
		report.count(done)
		received := time.Now()
		err := writer.Write(done.Document)
		decoding, writing = decoding+done.Ack.decoding, writing+time.Since(received)
		latencies = append(latencies, time.Since(done.Admitted))
		return err
	})
	if err != nil && !errors.Is(err, ErrIncomplete) {
		return Report{}, err
	}
	if report.Words == 0 {
		return Report{}, errNoText
	}
	report.setRates(time.Since(started), cpuTime()-cpuBefore)
	report.setStages(runner, decoding, writing)
	report.Loaded = latencyOf(latencies)
	return report, err
}

// count takes in only the words that the model analysed, so that foreign text cannot flatter the rate.
func (r *Report) count(done item) {
	r.Documents++
	if len(done.Document.Sentences) > 0 {
		for range strings.FieldsSeq(done.Document.Text) {
			r.Words++
		}
	}
}

// oneAtATime keeps the input open, so each document waits for its batch to fill as it would in the service.
func oneAtATime(ctx context.Context, runner *stages.Runner, source Source, entries []files.Entry) []time.Duration {
	in := make(chan item, 1)
	out := stages.Run(ctx, runner, in)
	var latencies []time.Duration
	for _, entry := range entries {
		in <- source.item(entry, nil)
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
