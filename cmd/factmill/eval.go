package main

import (
	"errors"

	"github.com/spf13/cobra"

	"factmill/models/weights"
	"factmill/training/corpus"
	"factmill/training/recipe"
	"factmill/training/score"
)

type evalFlags struct {
	corpora                                string
	only                                   []string
	perLabel, lowerCase, calibrate, record bool
	threads                                int
}

func newEvalCommand(a *app) *cobra.Command {
	var flags evalFlags
	cmd := &cobra.Command{
		Use:     "eval [FILE…]",
		Short:   "Score the parser and the extractor on labelled sentences",
		Example: "  factmill eval en_ewt-ud-dev.conllu\n  factmill eval --corpora data --only wikievents,re3d+redocred",
		RunE: func(cmd *cobra.Command, files []string) error {
			sets, err := flags.sets(files)
			if err != nil {
				return err
			}
			if flags.record && (weights.IsShipped(a.config.Model.Dir) || flags.lowerCase) {
				return errors.New("--record needs --model DIR, and text in its own case")
			}
			model, err := a.loadJoint(flags.threads)
			if err != nil {
				return err
			}
			defer model.Close()
			if err := model.SetThresholds(a.config.Model.Thresholds); err != nil {
				return err
			}
			evaluation := score.Evaluation{PerLabel: flags.perLabel, Calibrate: flags.calibrate, Out: cmd.OutOrStdout(), Progress: cmd.ErrOrStderr()}
			if err := evaluation.Run(cmd.Context(), model, sets); err != nil || !flags.record {
				return err
			}
			return weights.WriteManifest(a.config.Model.Dir, model.Manifest)
		},
	}
	cmd.AddCommand(newEvalCausalGFCommand(a), newEvalEventsCommand(a), newEvalDocumentsCommand(a), newEvalIncidentsCommand(a), newEvalMergingCommand(a), newEvalPlacesCommand(a))
	addModelFlags(cmd)
	addThreadsFlag(cmd, &flags.threads)
	cmd.Flags().StringVar(&flags.corpora, "corpora", "", "score the dev splits of the recipe's corpora in `DIR`")
	cmd.Flags().StringSliceVar(&flags.only, "only", recipe.Scored, "the `CORPORA` to score; a+b scores two as one")
	cmd.Flags().BoolVar(&flags.perLabel, "per-label", false, "show each label's scores too")
	cmd.Flags().BoolVar(&flags.lowerCase, "lower-case", false, "lower-case the text first")
	cmd.Flags().BoolVar(&flags.calibrate, "calibrate", false, "first fit confidences and thresholds to all these sentences")
	cmd.Flags().BoolVar(&flags.record, "record", false, "write the scores and the calibration into the model's manifest")
	return cmd
}

func (f evalFlags) sets(files []string) ([]score.Set, error) {
	var sets []score.Set
	for _, file := range files {
		examples, err := corpus.Read(file)
		if err != nil {
			return nil, err
		}
		sets = append(sets, score.Set{Name: file, Examples: examples})
	}
	for _, names := range f.only {
		if f.corpora == "" {
			break
		}
		dev, err := recipe.Dev(f.corpora, names)
		if err != nil {
			return nil, err
		}
		sets = append(sets, score.Set{Name: names + " dev", Examples: dev})
	}
	if len(sets) == 0 {
		return nil, errors.New("nothing to score: name labelled files, or --corpora DIR")
	}
	for _, set := range sets {
		if f.lowerCase {
			set.LowerCase()
		}
	}
	return sets, nil
}
