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
	"factmill/stages/byexample"
)

// addTypeFlags adds --relations and --events.
func addTypeFlags(cmd *cobra.Command) {
	addSettingFlag(cmd, "relations", "causalgf.file", "add the relation types that the YAML `FILE` defines by examples")
	addSettingFlag(cmd, "events", "events_file", "add the event types that the YAML `FILE` defines by examples")
}

// typeKind is what the commands `relations` and `events` differ in.
type typeKind struct {
	// noun is "relation" or "event".
	noun string
	// list returns a table of the types in force, and types each of them.
	list  func(pipeline.Model) string
	types func(pipeline.Model) []exampleType
	hits  func(*document.Document) []byexample.Hit
	// none says how to get some types.
	none string
}

type exampleType struct {
	name    string
	starter bool
	check   func() (string, error)
}

func newTypesCommand(a *app, kind typeKind) *cobra.Command {
	name := kind.noun + "s"
	list := func(cmd *cobra.Command, _ []string) error {
		p, err := pipeline.Open(a.config)
		if err != nil {
			return err
		}
		defer p.Close()
		_, err = fmt.Fprint(cmd.OutOrStdout(), kind.list(p.Model()))
		return err
	}
	root := &cobra.Command{Use: name, Short: "List, check and preview " + kind.noun + " types that are defined by examples", Args: cobra.NoArgs, RunE: list}
	check := &cobra.Command{
		Use:     "check",
		Short:   "Test whether each example is found from the others",
		Example: fmt.Sprintf("  factmill %s check --%[1]s draft.yaml", name),
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.reportTypes(cmd, kind, nil, nil) },
	}
	var hits byexample.Preview
	preview := &cobra.Command{
		Use:   "preview [FILE...]",
		Short: "Show what types would find in files or standard input",
		Long: `Check each type's examples, and show its hits in files or standard input.

Hits are written as examples. Paste a wrong one under the type's counterexamples,
and it goes away together with its like.`,
		Example: fmt.Sprintf("  factmill %s preview --%[1]s draft.yaml articles.jsonl", name),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if hits.Limit < 1 {
				return errors.New("--limit must be above zero")
			}
			source, err := a.newSource(cmd, paths)
			if err != nil {
				return err
			}
			return a.reportTypes(cmd, kind, &source, &hits)
		},
	}
	preview.Flags().IntVar(&hits.Limit, "limit", 50, "show at most `N` hits of each type")
	addSourceFlags(preview)
	for _, cmd := range []*cobra.Command{check, preview} {
		cmd.Flags().StringSlice("type", nil, "show these `TYPES` (default: your own, or else any starter types)")
	}
	root.AddCommand(&cobra.Command{Use: "list", Short: "List the types in force", Args: cobra.NoArgs, RunE: list}, check, preview)
	for _, cmd := range append(slices.Clone(root.Commands()), root) {
		addModelFlags(cmd)
		addTypeFlags(cmd)
	}
	return root
}

// reportTypes prints each chosen type's check and, if there is a source, its hits there.
func (a *app) reportTypes(cmd *cobra.Command, kind typeKind, source *files.Source, hits *byexample.Preview) error {
	p, err := pipeline.Open(a.config)
	if err != nil {
		return err
	}
	defer p.Close()
	names, _ := cmd.Flags().GetStringSlice("type")
	types, err := kind.choose(kind.types(p.Model()), names)
	if err != nil {
		return err
	}
	var incomplete error
	if source != nil {
		incomplete = p.Analyse(cmd.Context(), source.Documents, func(doc *document.Document) error { hits.Add(doc, kind.hits(doc)); return nil })
		if incomplete != nil && !errors.Is(incomplete, pipeline.ErrIncomplete) {
			return incomplete
		}
	}
	for _, t := range types {
		report, err := t.check()
		if err != nil {
			return err
		}
		if source != nil {
			report += hits.Report(t.name)
		}
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), report); err != nil {
			return err
		}
	}
	return incomplete
}

func (k typeKind) choose(types []exampleType, names []string) ([]exampleType, error) {
	if len(types) == 0 {
		return nil, errors.New(k.none)
	}
	var chosen []exampleType
	for _, name := range names {
		at := slices.IndexFunc(types, func(t exampleType) bool { return strings.EqualFold(t.name, name) })
		if at < 0 {
			return nil, fmt.Errorf("there is no %s type %q: `factmill %[1]ss` lists them", k.noun, name)
		}
		chosen = append(chosen, types[at])
	}
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(slices.Clone(types), func(t exampleType) bool { return t.starter })
	}
	if len(chosen) == 0 {
		return types, nil
	}
	return chosen, nil
}
