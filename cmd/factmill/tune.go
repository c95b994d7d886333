package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"factmill/bench"
	"factmill/bench/tune"
	"factmill/config"
	"factmill/document"
	"factmill/models/tensor"
	"factmill/pipeline"
	"factmill/sinks/elastic"
	"factmill/stages"
)

func newTuneCommand(a *app) *cobra.Command {
	var sweep tune.Sweep
	var length, bulkLatency time.Duration
	cmd := &cobra.Command{
		Use:   "tune FILE...",
		Short: "Find the batch settings with the most throughput within a latency",
		Long: `Tries workers, threads, batch sizes, queue sizes and waits on the first documents
of your files, at full load, and prints the best as YAML. The latency is a
document's time in the stages at p99; indexing comes on top. Run it on a host
like those that serve, with nothing else at work.

With --bulk it goes on to search.bulk. For that it writes copies of those
documents to scratch indices on the search server, which it then deletes.`,
		Example: "  factmill tune articles.jsonl --latency 500ms --bulk 200ms > tuned.yaml",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New(`tune needs a file, or "-" for standard input: factmill tune articles.jsonl --latency 500ms`)
			}
			if sweep.Latency <= 0 || length <= 0 || bulkLatency < 0 {
				return errors.New("--latency, --trial and --bulk must be above zero, such as 500ms")
			}
			return a.tune(cmd, paths, sweep, length, bulkLatency)
		},
	}
	cmd.Flags().DurationVar(&sweep.Latency, "latency", time.Second, "the most `TIME` that a document may take, at p99")
	cmd.Flags().DurationVar(&length, "trial", 4*time.Second, "try each setting for about this `TIME`")
	cmd.Flags().BoolVar(&sweep.Full, "full", false, "try every combination, which takes about five times as long")
	cmd.Flags().DurationVar(&bulkLatency, "bulk", 0, "also try the bulk settings, for writes within this `TIME` at p99")
	addSourceFlags(cmd)
	addModelFlags(cmd)
	addTypeFlags(cmd)
	return cmd
}

func (a *app) tune(cmd *cobra.Command, paths []string, sweep tune.Sweep, length, bulkLatency time.Duration) error {
	source, err := a.newSource(cmd, paths)
	if err != nil {
		return err
	}
	p, err := pipeline.Open(a.config)
	if err != nil {
		return err
	}
	defer p.Close()
	sweep.Grid = tune.NewGrid(p.Model().Device() != tensor.CPU.String(), runtime.GOMAXPROCS(0), sweep.Latency)
	runnerFor := func(s tune.Settings) (*stages.Runner, error) {
		tensor.SetThreads(s.Threads)
		return p.NewRunner(s.Apply(a.config))
	}
	runner, err := runnerFor(sweep.Start())
	if err != nil {
		return err
	}
	sample, err := bench.NewSample(cmd.Context(), runner, source, length)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "up to %d trials on %s\n", sweep.MostTrials(), counted(sample.Documents(), "document"))
	done := 0
	sweep.Measure = func(ctx context.Context, s tune.Settings) (trial tune.Trial, err error) {
		if runner, err = runnerFor(s); err != nil {
			return trial, err
		}
		report, err := sample.Measure(ctx, runner)
		trial = tune.Trial{Settings: s, WordsPerSecond: report.WordsPerSecond, P99: time.Duration(report.Loaded.P99 * float64(time.Second))}
		if done++; err == nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "%3d  %s\n", done, trial)
		}
		return trial, err
	}
	trials, err := sweep.Run(cmd.Context())
	if err != nil {
		return err
	}
	if _, err := io.WriteString(cmd.OutOrStdout(), tune.Report(trials, sweep.Latency)); err != nil || bulkLatency == 0 {
		return err
	}
	docs, err := sample.Analyse(cmd.Context(), runner)
	if err != nil {
		return err
	}
	options := elastic.Options{Search: a.config.Search, Schema: p.Model().Schema()}
	return elastic.WithScratch(cmd.Context(), options, func(sink *elastic.Sink) error {
		return tuneBulk(cmd, tune.BulkSweep{Latency: bulkLatency, Pace: trials[0].WordsPerSecond}, sink, docs, length)
	})
}

func tuneBulk(cmd *cobra.Command, sweep tune.BulkSweep, sink *elastic.Sink, docs []*document.Document, length time.Duration) error {
	// The first writes warm the server up.
	if _, err := bench.Write(cmd.Context(), sink, docs, 0, length); err != nil {
		return err
	}
	sweep.Measure = func(ctx context.Context, bulk config.Bulk, pace float64) (tune.BulkTrial, error) {
		sink.SetBulk(bulk)
		writes, err := bench.Write(ctx, sink, docs, pace, length)
		trial := tune.BulkTrial{Bulk: bulk, WordsPerSecond: writes.WordsPerSecond, P99: time.Duration(writes.Latency.P99 * float64(time.Second))}
		if err == nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "     %s\n", trial)
		}
		return trial, err
	}
	choice, err := sweep.Run(cmd.Context())
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), sweep.Report(choice))
	}
	return err
}
