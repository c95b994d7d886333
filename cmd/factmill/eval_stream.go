package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/ingest/files"
	"factmill/pipeline"
	"factmill/training/pairs"
	"factmill/training/trial"
)

// trialFlags are those of `eval causalgf --stream`.
type trialFlags struct {
	stream       string
	shots, mixed int
}

// runTrial scores the relate stage from raw text.
func (a *app) runTrial(cmd *cobra.Command, paths []string, flags trialFlags, perType int, seed uint64) error {
	corpus, err := pairs.ReadAll(paths)
	if err != nil {
		return err
	}
	var stream []*document.Sentence
	if stream, err = pipeline.Sentences(files.Source{Paths: []string{flags.stream}, Stdin: cmd.InOrStdin()}.Documents); err != nil {
		return err
	}
	drawn, err := trial.New(corpus, flags.shots, perType, stream, flags.mixed, seed)
	if err != nil {
		return err
	}
	a.config.Relations, a.config.CausalGF.Starter = drawn.Types, false
	p, err := pipeline.Open(a.config)
	if err != nil {
		return err
	}
	defer p.Close()
	result, err := drawn.Run(cmd.Context(), p.Model().Stage)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), result)
	return err
}
