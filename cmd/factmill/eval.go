package main

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"factmill/models/corpus"
	"factmill/models/joint"
	"factmill/models/recipe"
	"factmill/models/score"
	"factmill/models/weights"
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
			if flags.record && (a.config.Model.Dir == "" || flags.lowerCase) {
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
			if err := flags.score(cmd, model, sets); err != nil || !flags.record {
				return err
			}
			return weights.WriteManifest(a.config.Model.Dir, model.Manifest)
		},
	}
	cmd.AddCommand(newEvalCausalGFCommand(a))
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

// score prints each set's scores, and puts them in the model's manifest.
func (f evalFlags) score(cmd *cobra.Command, model *joint.Model, sets []evalSet) error {
	var gold []corpus.Example
	for _, set := range sets {
		gold = append(gold, set.examples...)
		for _, example := range set.examples {
			if err := example.Check(model.Manifest.Schema); err != nil {
				slog.Warn("labels that the model lacks count as missed; train on them first", "set", set.name, "first", err)
				break
			}
		}
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "scoring %d sentences\n", len(gold))
	raw, err := score.Predict(cmd.Context(), model, gold)
	if err != nil {
		return err
	}
	manifest := &model.Manifest
	if f.calibrate {
		manifest.Confidence = score.Calibrate(gold, raw)
	}
	manifest.Scores = map[string]map[string]float64{}
	rest := raw
	for _, set := range sets {
		tally := score.Count(set.examples, rest, manifest.Confidence)
		tally.Report(cmd.OutOrStdout(), set.name, f.perLabel)
		manifest.Scores[set.name], rest = tally.F1s(), rest[len(set.examples):]
	}
	if len(sets) > 1 {
		score.Count(gold, raw, manifest.Confidence).Report(cmd.OutOrStdout(), "all together", false)
	}
	return nil
}

type evalSet struct {
	name     string
	examples []corpus.Example
}

func (f evalFlags) sets(files []string) ([]evalSet, error) {
	var sets []evalSet
	for _, file := range files {
		examples, err := corpus.Read(file)
		if err != nil {
			return nil, err
		}
		sets = append(sets, evalSet{file, examples})
	}
	for _, names := range f.only {
		if f.corpora == "" {
			break
		}
		set := evalSet{name: names + " dev"}
		for name := range strings.SplitSeq(names, "+") {
			_, dev, err := recipe.Load(f.corpora, name)
			if err != nil {
				return nil, err
			}
			if len(dev) == 0 {
				return nil, fmt.Errorf("corpus %s has no dev split", name)
			}
			set.examples = append(set.examples, dev...)
		}
		sets = append(sets, set)
	}
	if len(sets) == 0 {
		return nil, errors.New("nothing to score: name labelled files, or --corpora DIR")
	}
	for _, set := range sets {
		for _, example := range set.examples {
			for i := 0; f.lowerCase && i < len(example.Words); i++ {
				example.Words[i] = strings.ToLower(example.Words[i])
			}
		}
	}
	return sets, nil
}
