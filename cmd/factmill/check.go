package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"factmill/adapt"
	"factmill/pipeline"
	"factmill/service"
)

func newCheckCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Test the config, the model, the topics, the indices and the permissions",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			open := func() (service.Model, error) {
				p, err := pipeline.Open(a.config)
				if err != nil {
					return nil, err
				}
				_, err = adapt.Open(a.config, p)
				return p.Model(), err
			}
			total, failed := 0, 0
			for finding := range service.Check(cmd.Context(), a.config, open) {
				verdict, detail := "ok", finding.Found
				if total++; finding.Err != nil {
					verdict, detail = "FAILED", finding.Err.Error()
					failed++
				}
				if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%-6s %s: %s\n", verdict, finding.Subject, detail); err != nil {
					return err
				}
			}
			if failed > 0 {
				return fmt.Errorf("%d of %d checks failed", failed, total)
			}
			return nil
		},
	}
	addModelFlags(cmd)
	addTypeFlags(cmd)
	return cmd
}
