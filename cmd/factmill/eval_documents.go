package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"factmill/config"
	"factmill/stages"
	"factmill/stages/incident"
	"factmill/stages/resolve"
	"factmill/training/documents"
	"factmill/training/labels"
)

func newEvalDocumentsCommand(a *app) *cobra.Command {
	var corpora, weights string
	var showMistakes bool
	cmd := &cobra.Command{
		Use:     "documents --corpora DIR",
		Short:   "Score links, suspects' names, factuality and dates on raw text",
		Example: "  factmill eval documents --corpora data",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			resolver, err := loadResolver(a.config.Resolve, weights)
			if err != nil {
				return err
			}
			finder, err := incident.Shipped()
			if err != nil {
				return err
			}
			mistakes := io.Discard
			if showMistakes {
				mistakes = cmd.OutOrStdout()
			}
			annotate := a.analyseWith(cmd.Context(), stages.Options{WithoutResolve: true})
			for _, split := range []string{labels.Dev, labels.WorldNews} {
				texts, err := labels.Load(corpora, split)
				if err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%s, %d documents\n", split, len(texts))
				if err := documents.Evaluate(cmd.OutOrStdout(), mistakes, texts, annotate, resolver.Document, finder.Document); err != nil {
					return err
				}
			}
			return nil
		},
	}
	addModelFlags(cmd)
	cmd.Flags().StringVar(&corpora, "corpora", "", "read the public corpora in `DIR`")
	cmd.Flags().StringVar(&weights, "weights", "", "score this `FILE` from train links instead of the shipped one")
	cmd.Flags().BoolVar(&showMistakes, "mistakes", false, "show each mistake in its sentence")
	cobra.CheckErr(cmd.MarkFlagRequired("corpora"))
	return cmd
}

func loadResolver(settings config.Resolve, path string) (*resolve.Resolver, error) {
	if path == "" {
		return resolve.New(settings)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	weights, err := resolve.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return resolve.With(settings, weights)
}
