package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"factmill/stages"
	"factmill/stages/resolve"
	"factmill/training/documents"
)

func newTrainLinksCommand(a *app) *cobra.Command {
	var corpora, out string
	cmd := &cobra.Command{
		Use:   "links --corpora DIR --out FILE",
		Short: "Train the models that link pronouns, nouns and short names to names",
		Long: `Runs the extractor over the labelled documents, and learns from its output. The file also
has the scorers of factuality and time for extractors without those heads. The program embeds
stages/resolve/weights.bin. Incidents are learned from resolved text, so train them afterwards.`,
		Example: "  factmill train links --corpora data --out stages/resolve/weights.bin",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			lessons, err := documents.Lessons(corpora, a.analyseWith(cmd.Context(), stages.Options{WithoutResolve: true}))
			if err != nil {
				return err
			}
			weights, err := resolve.Train(lessons)
			if err != nil {
				return err
			}
			data, err := weights.Encode()
			if err != nil {
				return err
			}
			if err := os.WriteFile(out, data, 0o644); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "learned from %d texts: score it with eval documents --weights %s\n", len(lessons), out)
			return nil
		},
	}
	addFittingFlags(cmd, &corpora, &out)
	return cmd
}
