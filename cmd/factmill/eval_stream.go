package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/models/causalgf/pairs"
	"factmill/stages/offline"
	"factmill/stages/relate/trial"
)

// trialFlags are those of `eval causalgf --stream`.
type trialFlags struct {
	stream       string
	shots, mixed int
}

// runTrial scores the relate stage from raw text.
func (a *app) runTrial(cmd *cobra.Command, files []string, flags trialFlags, perType int, seed uint64) error {
	corpus, err := pairs.ReadAll(files)
	if err != nil {
		return err
	}
	var stream []*document.Sentence
	if stream, err = (offline.Source{Paths: []string{flags.stream}, Stdin: cmd.InOrStdin()}).Sentences(); err != nil {
		return err
	}
	drawn, err := trial.New(corpus, flags.shots, perType, stream, flags.mixed, seed)
	if err != nil {
		return err
	}
	a.config.Relations, a.config.CausalGF.Starter = drawn.Types, false
	stage, err := a.openModel()
	if err != nil {
		return err
	}
	defer stage.Close()
	result, err := drawn.Run(cmd.Context(), stage)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), result)
	return err
}
