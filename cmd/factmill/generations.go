package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"factmill/config"
	"factmill/service"
	"factmill/sinks/elastic"
)

// withIndices opens the configured indices for a command.
func (a *app) withIndices(run func(*cobra.Command, []string, *elastic.Indices) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		indices, err := elastic.Open(elastic.Options{Search: a.config.Search})
		if err != nil {
			return err
		}
		return run(cmd, args, indices)
	}
}

func newGenerationsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generations",
		Short: "List, promote and drop generations of the indices",
		Example: `  factmill run --generation 2 --until-end
  factmill generations promote 2
  factmill generations drop 1`,
		Args: cobra.NoArgs,
		RunE: a.withIndices(func(cmd *cobra.Command, _ []string, indices *elastic.Indices) error {
			list, err := indices.Generations(cmd.Context())
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			_, _ = fmt.Fprintln(table, "GENERATION\tLIVE\tDOCUMENTS\tSIZE")
			for _, g := range list {
				live := map[bool]string{true: "yes", false: "no"}[g.Live]
				_, _ = fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", g.Name, live, g.Documents, config.Size(g.Bytes))
			}
			return table.Flush()
		}),
	}
	cmd.AddCommand(newPromoteCommand(a), &cobra.Command{
		Use:   "drop NAME",
		Short: "Delete the indices of a generation that is not live",
		Args:  cobra.ExactArgs(1),
		RunE: a.withIndices(func(cmd *cobra.Command, args []string, indices *elastic.Indices) error {
			if err := indices.Drop(cmd.Context(), args[0]); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Dropped generation %s.\n", args[0])
			return err
		}),
	})
	return cmd
}

func newPromoteCommand(a *app) *cobra.Command {
	var promotion elastic.Promotion
	cmd := &cobra.Command{
		Use:   "promote NAME",
		Short: "Make a generation live, with the deletions and documents that it lacks",
		Long: `Make a generation live. It first gets the live generation's deletions, and copies
of the documents that it lacks or has an older version of. Running services
follow the swap. Promote the earlier generation to go back.`,
		Args: cobra.ExactArgs(1),
		RunE: a.withIndices(func(cmd *cobra.Command, args []string, indices *elastic.Indices) error {
			bar := progressbar.DefaultSilent(-1)
			if isTerminal(cmd.ErrOrStderr()) {
				bar = progressbar.Default(-1, "comparing documents")
			}
			promotion.Generation, promotion.Progress = args[0], func(rows int) { _ = bar.Add(rows) }
			promoted, err := service.Promote(cmd.Context(), a.config, indices, promotion)
			_ = bar.Exit()
			if err != nil {
				return err
			}
			return reportPromotion(cmd.OutOrStdout(), args[0], promoted, a.config.Output.Topic)
		}),
	}
	cmd.Flags().BoolVar(&promotion.DropMissing, "drop-missing", false, "copy no documents, only deletions")
	cmd.Flags().StringVar(&promotion.From, "from", "", "catch up with generation `NAME`, to finish a promotion that was interrupted")
	return cmd
}

func reportPromotion(out io.Writer, name string, p elastic.Promoted, outputTopic string) error {
	report := fmt.Sprintf("Generation %s is live.", name)
	if p.From != "" {
		report += fmt.Sprintf(" It got %s and %s from generation %s.", counted(p.Deletions, "deletion"), counted(p.Copied, "document"), p.From)
	}
	if p.Missing > 0 {
		report += fmt.Sprintf(" Not copied: %s.", counted(p.Missing, "document"))
	}
	if p.From != "" && outputTopic != "" {
		report += fmt.Sprintf(" Topic %s keeps the documents' earlier facts until you run `factmill reanalyse`.", outputTopic)
	}
	_, err := fmt.Fprintln(out, report)
	return err
}
