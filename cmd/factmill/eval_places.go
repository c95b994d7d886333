package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"factmill/pipeline"
	"factmill/training/geoparsing"
)

func newEvalPlacesCommand(a *app) *cobra.Command {
	var corpora string
	cmd := &cobra.Command{
		Use:     "places --corpora DIR",
		Short:   "Score the places found in raw text against LGL, GeoWebNews and GeoVirus",
		Example: "  factmill eval places --corpora data",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if corpora == "" {
				return errors.New("nothing to score: give --corpora DIR, with the corpora in DIR/geoparsing")
			}
			a.config.Relations, a.config.CausalGF.Starter = nil, false
			p, err := pipeline.Open(a.config)
			if err != nil {
				return err
			}
			defer p.Close()
			rows, err := geoparsing.Evaluate(cmd.Context(), filepath.Join(corpora, "geoparsing"), p.Analyse)
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "corpus\ttowns\tright %\tof placed %\tall names\tright %\tof placed %")
			for _, row := range rows {
				fmt.Fprintf(table, "%s\t%d\t%.1f\t%.1f\t%d\t%.1f\t%.1f\n", row.Name,
					row.Towns.Labelled, row.Towns.Recall(), row.Towns.Precision(), row.All.Labelled, row.All.Recall(), row.All.Precision())
			}
			return table.Flush()
		},
	}
	addModelFlags(cmd)
	cmd.Flags().StringVar(&corpora, "corpora", "", "score the corpora in `DIR`/geoparsing")
	return cmd
}
