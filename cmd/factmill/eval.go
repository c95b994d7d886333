package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"factmill/models/corpus"
	"factmill/models/joint"
	"factmill/models/recipe"
	"factmill/models/score"
	"factmill/models/weights"
)

type evalFlags struct {
	corpora                     string
	only                        []string
	perLabel, lowerCase, record bool
	threads                     int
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
			device, err := a.wholeDevice(flags.threads)
			if err != nil {
				return err
			}
			model, err := joint.Load(a.config.Model.Dir, a.config.Model.Encoder, device)
			if err != nil {
				return err
			}
			defer model.Close()
			model.Manifest.Scores = map[string]map[string]float64{}
			for _, set := range sets {
				tally, err := score.Evaluate(cmd.Context(), model, set.examples)
				if err != nil {
					return err
				}
				tally.Report(cmd.OutOrStdout(), set.name, flags.perLabel)
				model.Manifest.Scores[set.name] = tally.F1s()
			}
			if flags.record {
				return weights.WriteManifest(a.config.Model.Dir, model.Manifest)
			}
			return nil
		},
	}
	cmd.AddCommand(newEvalCausalGFCommand(a))
	addModelFlags(cmd)
	addThreadsFlag(cmd, &flags.threads)
	cmd.Flags().StringVar(&flags.corpora, "corpora", "", "score the dev splits of the recipe's corpora in `DIR`")
	cmd.Flags().StringSliceVar(&flags.only, "only", recipe.Scored, "the `CORPORA` to score; a+b scores two as one")
	cmd.Flags().BoolVar(&flags.perLabel, "per-label", false, "show each label's scores too")
	cmd.Flags().BoolVar(&flags.lowerCase, "lower-case", false, "lower-case the text first")
	cmd.Flags().BoolVar(&flags.record, "record", false, "write the scores into the model's manifest")
	return cmd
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
