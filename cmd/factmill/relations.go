package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/ingest/files"
	"factmill/pipeline"
	"factmill/stages/relate"
)

// addRelationsFlag adds --relations.
func addRelationsFlag(cmd *cobra.Command) {
	addSettingFlag(cmd, "relations", "causalgf.file", "add the relation types that the YAML `FILE` defines by examples")
}

func newRelationsCommand(a *app) *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		p, err := pipeline.Open(a.config)
		if err != nil {
			return err
		}
		defer p.Close()
		_, err = fmt.Fprint(cmd.OutOrStdout(), relate.List(p.Model().Types()))
		return err
	}
	root := &cobra.Command{Use: "relations", Short: "List, check and preview relation types that are defined by examples", Args: cobra.NoArgs, RunE: list}
	check := &cobra.Command{
		Use:     "check",
		Short:   "Test whether each example is found from the others",
		Example: "  factmill relations check --relations draft.yaml",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.reportTypes(cmd, nil, nil) },
	}
	var hits relate.Preview
	preview := &cobra.Command{
		Use:   "preview [FILE...]",
		Short: "Show what types would find in files or standard input",
		Long: `Check each type's examples, and show its hits in files or standard input.

Hits are written as examples. Paste a wrong one under the type's counterexamples,
and it goes away together with its like.`,
		Example: "  factmill relations preview --relations draft.yaml articles.jsonl",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if hits.Limit < 1 {
				return errors.New("--limit must be above zero")
			}
			source, err := a.newSource(cmd, paths)
			if err != nil {
				return err
			}
			return a.reportTypes(cmd, &source, &hits)
		},
	}
	preview.Flags().IntVar(&hits.Limit, "limit", 50, "show at most `N` hits of each type")
	addSourceFlags(preview)
	for _, cmd := range []*cobra.Command{check, preview} {
		cmd.Flags().StringSlice("type", nil, "show these `TYPES` (default: your own, or else the starter types)")
	}
	root.AddCommand(&cobra.Command{Use: "list", Short: "List the types in force", Args: cobra.NoArgs, RunE: list}, check, preview)
	for _, cmd := range append(slices.Clone(root.Commands()), root) {
		addModelFlags(cmd)
		addRelationsFlag(cmd)
	}
	return root
}

// reportTypes prints each chosen type's check and, if there is a source, its hits there.
func (a *app) reportTypes(cmd *cobra.Command, source *files.Source, hits *relate.Preview) error {
	p, err := pipeline.Open(a.config)
	if err != nil {
		return err
	}
	defer p.Close()
	names, _ := cmd.Flags().GetStringSlice("type")
	types, err := chooseTypes(p.Model().Types(), names)
	if err != nil {
		return err
	}
	var incomplete error
	if source != nil {
		incomplete = p.Analyse(cmd.Context(), source.Documents, func(doc *document.Document) error { hits.Add(doc); return nil })
		if incomplete != nil && !errors.Is(incomplete, pipeline.ErrIncomplete) {
			return incomplete
		}
	}
	for _, t := range types {
		report, err := t.CheckReport()
		if err != nil {
			return err
		}
		if source != nil {
			report += hits.Report(t)
		}
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), report); err != nil {
			return err
		}
	}
	return incomplete
}

func chooseTypes(types []*relate.Type, names []string) ([]*relate.Type, error) {
	if len(types) == 0 {
		return nil, errors.New("there are no relation types: name a file with --relations, or switch causalgf.starter on")
	}
	var chosen []*relate.Type
	for _, name := range names {
		at := slices.IndexFunc(types, func(t *relate.Type) bool { return strings.EqualFold(t.Name, name) })
		if at < 0 {
			return nil, fmt.Errorf("there is no relation type %q: `factmill relations` lists them", name)
		}
		chosen = append(chosen, types[at])
	}
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(slices.Clone(types), func(t *relate.Type) bool { return t.Starter })
	}
	if len(chosen) == 0 {
		return types, nil
	}
	return chosen, nil
}
