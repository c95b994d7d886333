package main

import (
	"os"

	"github.com/spf13/cobra"

	"factmill/pipeline"
	"factmill/stages/relate"
	"factmill/training/proposals"
)

func newTrainScreenCommand(a *app) *cobra.Command {
	var dir, out string
	cmd := &cobra.Command{
		Use:   "screen --corpora DIR --out FILE",
		Short: "Train the model that picks the pairs for CausalGF to judge",
		Long: `Makes relation types of a few labelled sentences each, and learns from what they propose
in others. A type of your own needs none of this. The program embeds the file stages/relate/screen.bin.`,
		Example: "  factmill train screen --corpora data --out stages/relate/screen.bin",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withProposals(dir, func(stage *relate.Stage, c proposals.Corpora) error {
				model, err := proposals.Screen(cmd.Context(), stage, []proposals.Source{c.Wikipedia, c.Patterns, c.Real})
				if err != nil {
					return err
				}
				return os.WriteFile(out, model.Encode(), 0o644)
			})
		},
	}
	addFittingFlags(cmd, &dir, &out)
	return cmd
}

// withProposals lends the stage that proposes pairs, and the corpora in dir to run it on.
func (a *app) withProposals(dir string, work func(*relate.Stage, proposals.Corpora) error) error {
	corpora, err := proposals.Read(dir)
	if err != nil {
		return err
	}
	cfg := a.config
	cfg.Relations, cfg.Events, cfg.CausalGF.Starter = nil, nil, true // without a type, CausalGF is not loaded
	p, err := pipeline.Open(cfg)
	if err != nil {
		return err
	}
	defer p.Close()
	return work(p.Model().Stage, corpora)
}
