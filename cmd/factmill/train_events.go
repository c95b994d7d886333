package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/pipeline"
	"factmill/stages/byexample"
	"factmill/stages/spot"
	"factmill/training/eventtypes"
)

func newTrainEventsCommand(a *app) *cobra.Command {
	var corpora, out string
	cmd := &cobra.Command{
		Use:   "events --corpora DIR --out FILE",
		Short: "Train the models that compare a word with an event type's examples",
		Long: `Parses MAVEN, GENEVA and PropBank, and learns from episodes of their types. A type of
your own needs none of this. The program embeds the file stages/spot/weights.bin.`,
		Example: "  factmill train events --corpora data --out stages/spot/weights.bin",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withEventReader(func(reader spot.Reader, parse eventtypes.Parse) error {
				lessons, err := eventtypes.Training(corpora, parse)
				if err != nil {
					return err
				}
				weights, err := spot.Train(reader, lessons)
				if err != nil {
					return err
				}
				data, err := weights.Encode()
				if err == nil {
					err = os.WriteFile(out, data, 0o644)
				}
				if err == nil {
					fmt.Fprintln(cmd.ErrOrStderr(), "score it with eval events --weights", out)
				}
				return err
			})
		},
	}
	addFittingFlags(cmd, &corpora, &out)
	return cmd
}

// withEventReader lends what event types from examples stand on: their encoder, and the extractor alone.
func (a *app) withEventReader(work func(spot.Reader, eventtypes.Parse) error) error {
	cfg := a.config
	cfg.Relations, cfg.Events, cfg.CausalGF.Starter = nil, nil, false
	p, err := pipeline.Open(cfg)
	if err != nil {
		return err
	}
	defer p.Close()
	reader, err := spot.OpenReader(p.Model(), cfg.Model)
	if err != nil {
		return err
	}
	defer reader.Close()
	return work(reader, func(sentences []*document.Sentence) error { return byexample.Annotate(p.Model(), sentences) })
}
