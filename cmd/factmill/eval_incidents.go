package main

import (
	"github.com/spf13/cobra"

	"factmill/stages/incident"
	"factmill/training/incidents"
)

func newEvalIncidentsCommand(a *app) *cobra.Command {
	var corpora, weights string
	cmd := &cobra.Command{
		Use:     "incidents --corpora DIR",
		Short:   "Score the incidents found in raw text",
		Example: "  factmill eval incidents --corpora data",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			finder, err := loadFitted(weights, incident.Shipped, incident.Decode)
			if err != nil {
				return err
			}
			return incidents.Evaluate(cmd.OutOrStdout(), corpora, a.analyseUpToIncidents(cmd.Context()), finder)
		},
	}
	addModelFlags(cmd)
	cmd.Flags().StringVar(&corpora, "corpora", "", "read the public corpora in `DIR`")
	cmd.Flags().StringVar(&weights, "weights", "", "score this `FILE` from train incidents instead of the shipped one")
	cobra.CheckErr(cmd.MarkFlagRequired("corpora"))
	return cmd
}
