package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"factmill/pipeline"

	"github.com/spf13/cobra"
)

func newBenchEncoderCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "encoder FILE...",
		Short: "Measure the encoder alone on one worker, and the matrix products that limit it",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			source, err := a.newSource(cmd, paths)
			if err != nil {
				return err
			}
			found, err := pipeline.Sentences(source.Documents)
			if err != nil {
				return err
			} else if len(found) == 0 {
				return errors.New("the input has no English text to measure on")
			}
			sentences := make([][]string, len(found))
			for i, sentence := range found {
				sentences[i] = sentence.Words()
			}
			model, err := a.loadJoint(a.config.Model.Threads)
			if err != nil {
				return err
			}
			defer model.Close()
			speed, err := model.TimeEncoder(sentences, a.config.Batch.For(model.Device.IsGPU(), 1).Tokens)
			if err != nil {
				return err
			} else if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(speed)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "encoder   %.0f word pieces/s on %s in %s, which is %.0f GOPS\nproducts  %.0f GOPS alone, and %.0f in float32\n",
				speed.PiecesPerSecond, model.Device, model.Device.Precision, speed.Achieved, speed.Limit, speed.Float32Limit)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the figures as JSON")
	addSourceFlags(cmd)
	addModelFlags(cmd)
	return cmd
}
