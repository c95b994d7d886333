package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/incidents"
	"factmill/pipeline"
	"factmill/sinks/brief"
	"factmill/sinks/terminal"
)

const briefFormats = "text, jsonl, csv, geojson or html"

type incidentsFlags struct {
	format, since, until string
	types, countries     []string
	all                  bool
}

func newIncidentsCommand(a *app) *cobra.Command {
	var flags incidentsFlags
	cmd := &cobra.Command{
		Use:   "incidents [FILE...]",
		Short: "Tell what happened, where, when, and how many died, from files or standard input",
		Long: `Merge what the documents report into one record for each incident, and print a brief with the gravest first.

It reads whatever extract reads. A record that cannot be used is reported with its
file and line, the brief is made of the rest, and the exit status is then 1.`,
		Example: `  factmill incidents samples/week.jsonl
  factmill incidents --type attack --since 7d feeds/*.xml
  factmill incidents --country Mali,NE --format html articles.jsonl.gz > sahel.html`,
		RunE: func(cmd *cobra.Command, paths []string) error { return a.incidents(cmd, paths, flags) },
	}
	cmd.Flags().StringVarP(&flags.format, "format", "f", "text", "write `FORMAT`: "+briefFormats)
	cmd.Flags().StringVar(&flags.since, "since", "", "keep what happened from `DAY` on: a date such as 2026-03-02, or an age such as 7d")
	cmd.Flags().StringVar(&flags.until, "until", "", "keep what happened up to the end of `DAY`")
	cmd.Flags().StringSliceVar(&flags.types, "type", nil, "keep these `TYPES` or subtypes, such as Attack,flood")
	cmd.Flags().StringSliceVar(&flags.countries, "country", nil, "keep these `COUNTRIES`, by name or two-letter code")
	cmd.Flags().BoolVar(&flags.all, "all", false, "list every incident in the text, as the other formats do")
	addSourceFlags(cmd)
	addModelFlags(cmd)
	return cmd
}

func (a *app) incidents(cmd *cobra.Command, paths []string, flags incidentsFlags) error {
	write, err := flags.writer()
	if err != nil {
		return err
	}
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
	filter, err := flags.filter(p.Model().Schema())
	if err != nil {
		return err
	}

	var latest incidents.Latest
	unread := 0
	incomplete := analyse(cmd, p, source, true, func(doc *document.Document) error {
		if latest.Add(doc); doc.Foreign {
			unread++
		}
		return nil
	})
	if incomplete != nil && !errors.Is(incomplete, pipeline.ErrIncomplete) {
		return incomplete
	}
	reports, documents := latest.Reports()
	b := brief.New(matcher.Merge(reports), documents, filter)
	leftOut := func(count int, what string) {
		if count > 0 {
			slog.Warn("left out "+what, "count", count)
		}
	}
	leftOut(unread, "documents that are not in English")
	leftOut(latest.Replaced, "records that another with the same id replaces")
	leftOut(b.Undated, "incidents that have no date, in documents that have none")
	return errors.Join(incomplete, write(b, cmd.OutOrStdout()))
}

func (f incidentsFlags) writer() (func(brief.Brief, io.Writer) error, error) {
	switch strings.ToLower(f.format) {
	case "text":
		return func(b brief.Brief, w io.Writer) error { return terminal.WriteBrief(w, b, terminalOptions(w), f.all) }, nil
	case "jsonl":
		return brief.Brief.WriteJSONL, nil
	case "csv":
		return brief.Brief.WriteCSV, nil
	case "geojson":
		return brief.Brief.WriteGeoJSON, nil
	case "html":
		return brief.Brief.WriteHTML, nil
	}
	return nil, fmt.Errorf("there is no format %q: use %s", f.format, briefFormats)
}

func (f incidentsFlags) filter(schema document.Schema) (filter brief.Filter, err error) {
	if f.since != "" {
		if filter.Since, _, err = brief.ParseDays(f.since, time.Now()); err != nil {
			return filter, fmt.Errorf("--since: %w", err)
		}
	}
	if f.until != "" {
		if _, filter.Until, err = brief.ParseDays(f.until, time.Now()); err != nil {
			return filter, fmt.Errorf("--until: %w", err)
		}
		if filter.Until.Before(filter.Since) {
			return filter, fmt.Errorf("--until %s is before --since %s", f.until, f.since)
		}
	}
	for _, text := range f.types {
		name, err := brief.ParseType(text, schema)
		if err != nil {
			return filter, fmt.Errorf("--type: %w", err)
		}
		filter.Types = append(filter.Types, name)
	}
	for _, text := range f.countries {
		code, err := brief.ParseCountry(text)
		if err != nil {
			return filter, fmt.Errorf("--country: %w", err)
		}
		filter.Countries = append(filter.Countries, code)
	}
	return filter, nil
}

// openForIncidents leaves out the relation types from examples, which incidents do not read.
func (a *app) openForIncidents() (*pipeline.Pipeline, error) {
	cfg := a.config
	cfg.Relations, cfg.CausalGF.Starter = nil, false
	return pipeline.Open(cfg)
}
