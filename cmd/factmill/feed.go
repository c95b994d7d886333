package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"factmill/ingest/feed"
	"factmill/ingest/kafka"
)

func newFeedCommand(a *app) *cobra.Command {
	var create bool
	cmd := &cobra.Command{
		Use:   "feed TOPIC FILE...",
		Short: "Put the documents in files on a Kafka topic",
		Long: `Put the documents in files on a Kafka topic, keyed by their ids.

It reads every format that extract does; "-" is standard input. A topic that the
config lists is created if it is missing.`,
		Example: "  factmill feed news samples/news.jsonl",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New(`feed needs a topic and a file, or "-" for standard input: factmill feed news articles.jsonl`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, topic := cmd.Context(), args[0]
			cluster, err := kafka.NewCluster(a.config.Kafka)
			if err != nil {
				return err
			}
			defer cluster.Close()
			if create || slices.Contains(a.config.Topics.Names(), topic) {
				err = cluster.EnsureTopic(ctx, topic, nil)
			} else if _, err = cluster.Partitions(ctx, topic); errors.Is(err, kafka.ErrNoTopic) {
				err = fmt.Errorf("%w; --create makes it", err)
			}
			if err != nil {
				return err
			}
			counts, err := feed.Files(ctx, cluster, a.config.Topics.Named(topic), args[1:])
			_, _ = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", topic, counts)
			if err == nil && counts.Failed > 0 {
				err = errors.New("some input was not sent: the log has the place and cause of each")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&create, "create", false, "create the topic if it is missing")
	return cmd
}
