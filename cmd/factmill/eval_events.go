package main

import (
	"errors"

	"github.com/spf13/cobra"

	"factmill/stages/spot"
	"factmill/training/eventtypes"
)

func newEvalEventsCommand(a *app) *cobra.Command {
	var corpora, path string
	var tuning bool
	trial := eventtypes.Trial{Types: eventtypes.HeldOut}
	cmd := &cobra.Command{
		Use:   "events --corpora DIR",
		Short: "Score event types from examples, on types that nothing has learned",
		Long: `Defines each held-out type by examples drawn at random from MAVEN, and then from GENEVA,
and looks for it in all the other sentences of that corpus.`,
		Example: "  factmill eval events --corpora data",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if trial.Examples < 1 || trial.Seeds < 1 || trial.Threshold < 0 || trial.Threshold >= 1 {
				return errors.New("--examples and --seeds must be above zero, and --threshold between 0 and 1")
			}
			if tuning {
				trial.Types = eventtypes.Tuning
			}
			weights, err := loadFitted(path, spot.Shipped, spot.Decode)
			if err != nil {
				return err
			}
			return a.withEventReader(func(reader spot.Reader, parse eventtypes.Parse) error {
				return trial.Run(cmd.OutOrStdout(), corpora, parse, spot.Finder{Reader: reader, Weights: weights})
			})
		},
	}
	addModelFlags(cmd)
	cmd.Flags().StringVar(&corpora, "corpora", "", "read the public corpora in `DIR`")
	cmd.Flags().StringVar(&path, "weights", "", "score this `FILE` from train events instead of the shipped one")
	cmd.Flags().BoolVar(&tuning, "tuning", false, "score the types that are kept for choosing constants instead")
	cmd.Flags().IntVar(&trial.Examples, "examples", 10, "define each type by `N` examples")
	cmd.Flags().IntVar(&trial.Seeds, "seeds", 3, "draw the examples `N` times")
	cmd.Flags().Float64Var(&trial.Threshold, "threshold", spot.DefaultThreshold, "count the hits of this `CONFIDENCE` or more")
	cobra.CheckErr(cmd.MarkFlagRequired("corpora"))
	return cmd
}
