package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"factmill/models/causalgf"
	"factmill/training/episodes"
	"factmill/training/pairs"
)

func newEvalCausalGFCommand(a *app) *cobra.Command {
	var (
		count, perType, threads int
		seed                    uint64
		trial                   trialFlags
	)
	cmd := &cobra.Command{
		Use:     "causalgf FILE…",
		Short:   "Score few-shot episodes from FewRel or CrossRE files",
		Example: "  factmill eval causalgf val_wiki.json val_pubmed.json\n  factmill eval causalgf music-dev.json --from ai\n  factmill eval causalgf val_wiki.json --stream news.jsonl",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if count < 1 || trial.shots < 1 || perType < 0 || trial.mixed < 0 {
				return errors.New("--episodes and --shots must be above zero, and --per-type and --mixed not below it")
			}
			if trial.stream != "" {
				a.config.Model.Threads = threads
				return a.runTrial(cmd, files, trial, cmp.Or(perType, 50), seed)
			}
			device, err := a.wholeDevice(threads)
			if err != nil {
				return err
			}
			model, err := causalgf.Load(a.config.CausalGF.Dir, a.config.Model.Encoder, device)
			if err != nil {
				return err
			}
			defer model.Close()
			fmt.Fprintf(cmd.OutOrStdout(), "%s weighs context, structure, entities and label as %.2f\n", model.Manifest.Version, model.Weights())
			for _, file := range files {
				corpus, err := pairs.Read(file)
				if err != nil {
					return err
				}
				pool, err := episodes.NewPool(cmd.Context(), model, corpus, perType, seed)
				if err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%s, %d episodes from %d pairs\n", corpus.Name, count, pool.Size())
				pool.Report(cmd.OutOrStdout(), count, seed)
			}
			return nil
		},
	}
	addThreadsFlag(cmd, &threads)
	addSettingFlag(cmd, "from", "causalgf.dir", "score the CausalGF model in `DIR` instead of the shipped one")
	addModelFlags(cmd)
	cmd.Flags().StringVar(&trial.stream, "stream", "", "score from raw text instead, with sentences of `FILE` mixed in")
	cmd.Flags().IntVar(&trial.mixed, "mixed", 1000, "sentences to take from the stream")
	cmd.Flags().IntVar(&trial.shots, "shots", 5, "examples of each type, with --stream")
	cmd.Flags().IntVar(&count, "episodes", 1000, "episodes of each task")
	cmd.Flags().IntVar(&perType, "per-type", 0, "draw them from a sample of this many pairs of each type (default: all, or 50 with --stream)")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "seed for the sample and the episodes")
	return cmd
}
