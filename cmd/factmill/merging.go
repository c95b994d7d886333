package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/incidents"
	"factmill/stages/incident"
	"factmill/training/merging"
)

func newTrainMergingCommand(a *app) *cobra.Command {
	var corpora, out string
	cmd := &cobra.Command{
		Use:   "merging --corpora DIR --out FILE",
		Short: "Train the model that merges incidents across documents",
		Long: `Finds the incidents in the shootings corpus and in labelled series of world news, and learns
which belong together. The program embeds the file incidents/weights.bin.`,
		Example: "  factmill train merging --corpora data --out incidents/weights.bin",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			matcher, err := merging.Train(corpora, a.analyseWithIncidents(cmd.Context()))
			if err != nil {
				return err
			}
			if err := os.WriteFile(out, matcher.Encode(), 0o644); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "score it with eval merging --weights %s\n", out)
			return nil
		},
	}
	addFittingFlags(cmd, &corpora, &out)
	return cmd
}

func newEvalMergingCommand(a *app) *cobra.Command {
	var corpora, weights string
	cmd := &cobra.Command{
		Use:     "merging --corpora DIR",
		Short:   "Score the merging of incidents across documents, from raw text",
		Example: "  factmill eval merging --corpora data",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			matcher, err := loadFitted(weights, incidents.Shipped, incidents.Decode)
			if err != nil {
				return err
			}
			return merging.Evaluate(cmd.OutOrStdout(), corpora, a.analyseWithIncidents(cmd.Context()), matcher)
		},
	}
	addModelFlags(cmd)
	cmd.Flags().StringVar(&corpora, "corpora", "", "read the public corpora in `DIR`")
	cmd.Flags().StringVar(&weights, "weights", "", "score this `FILE` from train merging instead of the shipped one")
	cobra.CheckErr(cmd.MarkFlagRequired("corpora"))
	return cmd
}

func (a *app) analyseWithIncidents(ctx context.Context) merging.Analyse {
	return func(docs []*document.Document) error {
		finder, err := incident.Shipped()
		if err != nil {
			return err
		}
		if err := a.analyseUpToIncidents(ctx)(docs); err != nil {
			return err
		}
		for _, doc := range docs {
			finder.Document(doc)
		}
		return nil
	}
}
