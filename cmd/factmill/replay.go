package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"factmill/pipeline"
	"factmill/service"
	"factmill/sinks/deadletter"
)

func newReplayCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Send the dead letters through the pipeline again",
		Long: `Send the dead letters through the pipeline again, under the present config.

Each letter is taken once. A record that fails again gets a new letter with the
new cause, for the next replay. Nothing is written to the original topics.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if dryRun {
				return a.listDeadLetters(cmd)
			}
			p, err := pipeline.Open(a.config)
			if err != nil {
				return err
			}
			s, err := service.Open(a.config, p, service.Job{Replay: true})
			if err != nil {
				return err
			}
			if err := s.Run(cmd.Context()); err != nil {
				return err
			}
			counts := s.Counts()
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "indexed %d, deleted %d, skipped %d, failed again %d\n",
				counts[service.Indexed], counts[service.Deleted], counts[service.Skipped], counts[service.DeadLetter])
			if unreadable := counts[service.Unreadable]; unreadable > 0 {
				err = fmt.Errorf("left %d records of topic %q alone: the log has the place and cause of each", unreadable, a.config.Kafka.DeadLetterTopic)
			}
			return cmp.Or(err, cmd.Context().Err())
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the letters that are waiting, as JSON Lines, and change nothing")
	addModelFlags(cmd)
	addTypeFlags(cmd)
	return cmd
}

func (a *app) listDeadLetters(cmd *cobra.Command) error {
	return service.Waiting(cmd.Context(), a.config, func(letter deadletter.Letter) error {
		line, err := letter.Encode()
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", line)
		}
		return err
	})
}
