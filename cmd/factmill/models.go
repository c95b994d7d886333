package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"factmill/adapt/versions"
	"factmill/sinks/elastic"
)

func newModelsCommand(a *app) *cobra.Command {
	var domain string
	with := func(run func(c versions.Catalog, ctx context.Context, out io.Writer, args []string) error) func(*cobra.Command, []string) error {
		return a.withIndices(func(cmd *cobra.Command, args []string, indices *elastic.Indices) error {
			catalog, err := versions.OpenCatalog(cmd.Context(), a.config, indices, domain)
			if err != nil {
				return err
			}
			return run(catalog, cmd.Context(), cmd.OutOrStdout(), args)
		})
	}
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List, pin and roll back the adapted model versions",
		Long: `List the versions with their measured gains and some sentences that each changed, or pin,
roll back or delete them. They are in the search cluster, and running replicas follow within seconds.`,
		Example: `  factmill models
  factmill models rollback
  factmill models pin forum-20260304T090000Z
  factmill models pin base --domain forum`,
		Args: cobra.NoArgs, RunE: with(versions.Catalog.List),
	}
	cmd.PersistentFlags().StringVar(&domain, "domain", "", "act on the target domain `NAME`, where there are several")
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the versions", Args: cobra.NoArgs, RunE: with(versions.Catalog.List)},
		&cobra.Command{Use: "pin VERSION", Short: "Serve this version, or base, and stop training", Args: cobra.ExactArgs(1), RunE: with(versions.Catalog.Pin)},
		&cobra.Command{Use: "unpin [DOMAIN]", Short: "Serve the newest version, and train again", Args: cobra.MaximumNArgs(1), RunE: with(versions.Catalog.Unpin)},
		&cobra.Command{Use: "rollback [DOMAIN]", Short: "Withdraw the serving version, and serve the one before", Args: cobra.MaximumNArgs(1), RunE: with(versions.Catalog.RollBack)},
		&cobra.Command{Use: "reset [DOMAIN]", Short: "Delete every version, with all that it learned of erased text", Args: cobra.MaximumNArgs(1), RunE: with(versions.Catalog.Reset)},
	)
	return cmd
}
