package main

import (
	"context"
	"errors"
	"log/slog"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"factmill/config"
	"factmill/pipeline"
	"factmill/service"
)

func newRunCommand(a *app) *cobra.Command {
	var job service.Job
	var since string
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Consume the Kafka topics and index their facts",
		Long: `Consume the Kafka topics and index their facts, until SIGTERM or Ctrl-C.

The indices and the dead-letter topic are created if they are missing. With
--since or --generation this is a backfill: it has a consumer group of its own,
and resumes if it is started again with the same generation and date.`,
		Example: `  factmill run
  factmill run --generation 2 --since 2026-03-01 --until-end`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if job.Since, err = service.ParseSince(since, time.Now()); err != nil {
				return err
			}
			return a.serve(cmd.Context(), job)
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "start with the records from `TIME` on: 2026-03-01, 2026-03-01T09:00:00Z, 36h or 7d")
	cmd.Flags().BoolVar(&job.UntilEnd, "until-end", false, "stop at the end that the topics have now")
	addSettingFlag(cmd, "generation", "search.generation", "write into the index generation `NAME` instead of the live one")
	addSettingFlag(cmd, "listen", "service.listen", "serve /healthz, /readyz and /metrics on `ADDRESS`")
	addModelFlags(cmd)
	addTypeFlags(cmd)
	return cmd
}

func (a *app) serve(ctx context.Context, job service.Job) error {
	signal.Ignore(syscall.SIGHUP) // Operators send it to reload, which happens by itself.
	p, err := pipeline.Open(a.config)
	if err != nil {
		return err
	}
	model := p.Model()
	s, err := service.Open(a.config, p, job)
	if err != nil {
		return err
	}
	address, stop, err := s.Serve()
	if err != nil {
		return err
	}
	defer stop()
	go model.Warm()
	a.watchConfig(ctx, func(changed config.Config) {
		if err := model.Configure(changed); err != nil {
			slog.Error("some changed types are faulty; keeping the old list of those", "cause", err)
		}
		s.Reload(changed)
		model.Warm()
		slog.Info("relation types in force", "types", model.Names())
		slog.Info("event types from examples in force", "types", model.Events.Names())
	})
	slog.Info("started", "topics", a.config.Topics.Names(), "listen", address)

	if err := s.Run(ctx); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	slog.Info("stopped", "records", s.Counts())
	if job.UntilEnd {
		return ctx.Err() // A script must not take an interrupted backfill for a whole one.
	}
	return nil
}
