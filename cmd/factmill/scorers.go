package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// addFittingFlags are those of each command that fits a small model which the program embeds.
func addFittingFlags(cmd *cobra.Command, corpora, out *string) {
	addModelFlags(cmd)
	cmd.Flags().StringVar(corpora, "corpora", "", "read the public corpora in `DIR`")
	cmd.Flags().StringVar(out, "out", "", "write the weights to `FILE`")
	cobra.CheckErr(cmd.MarkFlagRequired("corpora"))
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
}

// loadFitted reads what such a command wrote, or the shipped weights if path is empty.
func loadFitted[T any](path string, shipped func() (*T, error), decode func([]byte) (*T, error)) (*T, error) {
	if path == "" {
		return shipped()
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	fitted, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return fitted, nil
}
