package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/incidents"
	"factmill/pipeline"
	"factmill/sinks/alert"
	"factmill/sinks/elastic"
)

func newWatchesCommand(a *app) *cobra.Command {
	test := &cobra.Command{
		Use:   "test [FILE...]",
		Short: "Show what the watches would have fired, and send nothing",
		Long: `Show what the watches would have fired. Nothing is sent or stored.

With files (- for standard input), their documents arrive in the order of their
publication, so rising tolls show too. With none, it lists the indexed incidents
that match as they stand.`,
		Example: `  factmill watches test --config factmill.yaml articles.jsonl
  factmill watches test --config factmill.yaml`,
		RunE: a.testWatches,
	}
	addSourceFlags(test)
	addModelFlags(test)
	cmd := &cobra.Command{Use: "watches", Short: "Try out the watches that raise alerts", Args: cobra.NoArgs}
	cmd.AddCommand(test)
	return cmd
}

func (a *app) testWatches(cmd *cobra.Command, paths []string) error {
	if len(a.config.Watches) == 0 {
		return errors.New("the config has no watches: add some as docs/alerts.md shows, and name the file with --config")
	}
	out, fired := cmd.OutOrStdout(), map[string]int{}
	show := func(messages []alert.Message) {
		for _, m := range messages {
			fired[m.Watch]++
			_, _ = fmt.Fprintf(out, "%s\n\n", strings.ReplaceAll(m.Text(), "\n", "\n    "))
		}
	}
	rehearse := a.rehearseOnFiles
	if len(paths) == 0 {
		rehearse = a.rehearseOnIndex
	}
	err := rehearse(cmd, paths, show)
	if err != nil && !errors.Is(err, pipeline.ErrIncomplete) {
		return err
	}
	for _, w := range a.config.Watches {
		_, _ = fmt.Fprintf(out, "%s: %s would have fired.\n", w.Name, counted(fired[w.Name], "alert"))
	}
	return err
}

func (a *app) rehearseOnIndex(cmd *cobra.Command, _ []string, show func([]alert.Message)) error {
	indices, err := elastic.Open(elastic.Options{Search: a.config.Search})
	if err != nil {
		return err
	}
	return indices.Incidents(cmd.Context(), func(i *incidents.Incident) error {
		show(alert.NewRehearsal(a.config.Watches).Observe(alert.Change{Incident: *i}))
		return nil
	})
}

func (a *app) rehearseOnFiles(cmd *cobra.Command, paths []string, show func([]alert.Message)) error {
	source, err := a.newSource(cmd, paths)
	if err != nil {
		return err
	}
	matcher, err := incidents.Shipped()
	if err != nil {
		return err
	}
	p, err := a.openForIncidents()
	if err != nil {
		return err
	}
	defer p.Close()
	if err := alert.CheckTypes(a.config.Watches, p.Model().Schema()); err != nil {
		return err
	}
	var latest incidents.Latest
	err = analyse(cmd, p, source, true, func(doc *document.Document) error {
		latest.Add(doc)
		return nil
	})
	if err == nil || errors.Is(err, pipeline.ErrIncomplete) {
		reports, _ := latest.Reports()
		show(alert.NewRehearsal(a.config.Watches).Reports(matcher, reports))
	}
	return err
}
