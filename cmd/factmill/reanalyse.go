package main

import (
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"factmill/pipeline"
	"factmill/service"
	"factmill/sinks/elastic"
)

func newReanalyseCommand(a *app) *cobra.Command {
	var job service.Reanalysis
	cmd := &cobra.Command{
		Use:     "reanalyse",
		Aliases: []string{"reanalyze"},
		Short:   "Analyse the indexed documents again, from their stored text",
		Long: `Analyse the indexed documents again with the present model, from their stored
text, and replace their facts. It needs none of their records in Kafka.

It can run beside the service: a document that is edited or erased meanwhile is
left alone. It sends no alerts. If it is interrupted, the same command resumes.`,
		Args: cobra.NoArgs,
		RunE: a.withIndices(func(cmd *cobra.Command, _ []string, indices *elastic.Indices) error {
			if err := indices.CheckExists(cmd.Context()); err != nil {
				return err
			}
			p, err := pipeline.Open(a.config)
			if err != nil {
				return err
			}
			var end func()
			job.Progress, end = showProgress(cmd.ErrOrStderr())
			s, err := service.Open(a.config, p, service.Job{Reanalysis: &job})
			if err != nil {
				return err
			}
			err = s.Run(cmd.Context())
			end()
			counts := s.Counts()
			_, _ = fmt.Fprintf(cmd.OutOrStdout(), "Analysed %s again.\n", counted(counts[service.Indexed], "document"))
			if failed := counts[service.Failed]; failed > 0 && err == nil {
				err = fmt.Errorf("%s failed, and kept the stored text: the log has the cause of each", counted(failed, "document"))
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&job.Restart, "restart", false, "start with the first document, however far an earlier run got")
	addSettingFlag(cmd, "generation", "search.generation", "work on the index generation `NAME` instead of the live one")
	addModelFlags(cmd)
	addTypeFlags(cmd)
	return cmd
}

// showProgress draws a bar on a terminal, and otherwise logs a line now and then.
func showProgress(out io.Writer) (show func(done, total int), end func()) {
	if isTerminal(out) {
		bar := progressbar.Default(1, "documents")
		return func(done, total int) {
			bar.ChangeMax(max(1, total))
			_ = bar.Set(done)
		}, func() { _ = bar.Exit() }
	}
	var logged time.Time
	return func(done, total int) {
		if time.Since(logged) >= 10*time.Second {
			logged = time.Now()
			slog.Info("progress", "done", done, "of", total)
		}
	}, func() {}
}
