package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"factmill/models/weights"
	"factmill/sinks/elastic"
	"factmill/sinks/kibana"
)

func newSetupCommand(a *app) *cobra.Command {
	var export string
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Create the indices and their templates, and import the Kibana dashboard",
		Long: `Create the indices and their templates, and import the Kibana data views, saved
searches and dashboard. It is safe to repeat; the import replaces its earlier
objects, so save your changes to them under another name.

Kibana is the one at search.kibana.address or, beside a local cluster, one that
answers on ` + kibana.UsualAddress + `.`,
		Example: `  factmill setup
  factmill setup --kibana https://kibana.example.com
  factmill setup --export dashboard.ndjson`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("export") {
				return exportKibana(a.config.Search.Prefix, export, cmd.OutOrStdout())
			}
			if err := a.setUpIndices(cmd.Context(), cmd.OutOrStdout()); err != nil {
				return err
			}
			return a.setUpKibana(cmd.Context(), cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&export, "export", "", "only write the Kibana objects to `FILE` (- for standard output), and contact no server")
	addSettingFlag(cmd, "kibana", "search.kibana.address", "import into the Kibana at `ADDRESS`")
	addSettingFlag(cmd, "generation", "search.generation", "create the index generation `NAME` instead of the live one")
	addSettingFlag(cmd, "model", "model.dir", "take the event roles from the weights in `DIR` instead of the shipped ones")
	return cmd
}

func (a *app) setUpIndices(ctx context.Context, out io.Writer) error {
	manifest, err := weights.ReadManifest(a.config.Model.Dir)
	if err != nil {
		return err
	}
	indices, err := elastic.Open(elastic.Options{Search: a.config.Search, Schema: manifest.Schema, Topics: a.config.Topics})
	if err != nil {
		return err
	}
	generation, err := indices.Setup(ctx)
	if err != nil {
		return err
	}
	// These are made even if nothing uses them yet, so that the first watch or version needs no further privilege.
	if err := errors.Join(indices.Alerts().Ensure(ctx), indices.Models().Ensure(ctx)); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Generation %s of %s-documents, -entities, -relations, -events and -incidents is ready.\n", generation, a.config.Search.Prefix)
	return err
}

func (a *app) setUpKibana(ctx context.Context, out io.Writer) error {
	address := kibana.Find(ctx, a.config.Search, kibana.UsualAddress)
	if address == "" {
		_, err := fmt.Fprintln(out, "No Kibana was found, so no dashboard was imported. Name one with --kibana, or write a file with --export.")
		return err
	}
	dashboard, err := kibana.Import(ctx, a.config.Search, address)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, "The dashboard is at", dashboard)
	return err
}

func exportKibana(prefix, path string, stdout io.Writer) error {
	objects, err := kibana.Export(prefix)
	if err != nil {
		return err
	}
	if path == "-" {
		_, err = stdout.Write(objects)
		return err
	}
	return os.WriteFile(path, objects, 0o666)
}
