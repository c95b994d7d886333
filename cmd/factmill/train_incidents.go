package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/pipeline"
	"factmill/stages"
	"factmill/stages/incident"
	"factmill/training/incidents"
)

func newTrainIncidentsCommand(a *app) *cobra.Command {
	var corpora, out string
	cmd := &cobra.Command{
		Use:   "incidents --corpora DIR --out FILE",
		Short: "Train the models that find a document's incidents",
		Long: `Runs the extractor over the labelled documents and the shootings corpus, and learns
from its output. The program embeds the file stages/incident/weights.bin.`,
		Example: "  factmill train incidents --corpora data --out stages/incident/weights.bin",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			lessons, err := incidents.Lessons(corpora, a.analyseUpToIncidents(cmd.Context()))
			if err != nil {
				return err
			}
			if err := os.WriteFile(out, incident.Train(lessons).Encode(), 0o644); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "learned from %d documents: score it with eval incidents --weights %s\n", len(lessons), out)
			return nil
		},
	}
	addFittingFlags(cmd, &corpora, &out)
	return cmd
}

func (a *app) analyseUpToIncidents(ctx context.Context) incidents.Analyse {
	return a.analyseWith(ctx, stages.Options{WithoutIncidents: true})
}

// analyseWith leaves out the relation types from examples too, as no later stage reads them.
func (a *app) analyseWith(ctx context.Context, options stages.Options) func([]*document.Document) error {
	return func(docs []*document.Document) error {
		cfg := a.config
		cfg.Relations, cfg.Events, cfg.CausalGF.Starter = nil, nil, false
		p, err := pipeline.Open(cfg)
		if err != nil {
			return err
		}
		defer p.Close()
		options.Model, options.Device = p.Model(), p.Model().Device()
		runner, err := stages.New(cfg, options)
		if err != nil {
			return err
		}
		each := func(yield func(*document.Document, error) bool) {
			for _, doc := range docs {
				if !yield(doc, nil) {
					return
				}
			}
		}
		return pipeline.Run(ctx, runner, each, func(pipeline.Result) error { return nil })
	}
}
