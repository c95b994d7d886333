package main

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"factmill/bench"
	"factmill/models/tensor"
	"factmill/pipeline"
)

func newBenchCommand(a *app) *cobra.Command {
	var alone int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "bench FILE...",
		Short: "Measure throughput, latency and memory on your own text",
		Long: `Measure throughput, latency, memory, padding and the time of each stage.

It does all that extract does, at full load, and discards the output. Then it
sends the first documents again one at a time, for the latency at low load.
Give it enough text for ten seconds or more.`,
		Example: "  FACTMILL_BATCH_TOKENS=2048 factmill bench articles.jsonl",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New(`bench needs a file, or "-" for standard input: factmill bench articles.jsonl`)
			}
			report, err := a.bench(cmd, paths, alone)
			if err != nil && !errors.Is(err, pipeline.ErrIncomplete) {
				return err
			}
			if asJSON {
				return errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(report))
			}
			return errors.Join(err, report.WriteText(cmd.OutOrStdout()))
		},
	}
	cmd.AddCommand(newBenchEncoderCommand(a))
	cmd.Flags().IntVar(&alone, "alone", 30, "time the first `N` documents one at a time as well")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the report as JSON")
	addSourceFlags(cmd)
	addModelFlags(cmd)
	addTypeFlags(cmd)
	return cmd
}

func (a *app) bench(cmd *cobra.Command, paths []string, alone int) (bench.Report, error) {
	source, err := a.newSource(cmd, paths)
	if err != nil {
		return bench.Report{}, err
	}
	started := time.Now()
	p, err := pipeline.Open(a.config)
	if err != nil {
		return bench.Report{}, err
	}
	defer p.Close()
	model := p.Model()
	runner, err := p.NewRunner(a.config)
	if err != nil {
		return bench.Report{}, err
	}

	startup := time.Since(started)
	report, err := bench.Run(cmd.Context(), runner, source, alone)
	report.Model, report.Device = model.Version(), model.Device()
	device, _ := tensor.ChooseDevice(model.Device(), a.config.Model.Precision) // the model was loaded on it
	report.Precision = device.Precision.String()
	report.Threads, report.StartupSeconds = a.config.Model.Threads, startup.Seconds()
	return report, err
}
