package main

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/ingest/files"
	"factmill/pipeline"
)

func newExtractCommand(a *app) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "extract [FILE...]",
		Short: "Extract the facts from files or standard input",
		Long: `Extract entities, relations and events from files or standard input, in input order.

It reads JSON Lines, JSON arrays and API pages, CSV, RSS, Atom, text and HTML,
gzipped or not. A record that cannot be used is reported with its file and line,
the rest go on, and the exit status is then 1.`,
		Example: `  echo "Police arrested Ana Silva in Porto on Monday." | factmill extract
  factmill extract articles.jsonl.gz > facts.jsonl
  factmill extract --format html samples/news.jsonl > news.html`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			out, err := newOutput(format, cmd.OutOrStdout())
			if err != nil {
				return err
			}
			return a.extract(cmd, paths, out)
		},
	}
	cmd.Flags().StringVarP(&format, "format", "f", "", "write `FORMAT`: "+formatNames+" (default text on a terminal, else jsonl)")
	addSourceFlags(cmd)
	addModelFlags(cmd)
	addTypeFlags(cmd)
	return cmd
}

func (a *app) extract(cmd *cobra.Command, paths []string, out output) error {
	source, err := a.newSource(cmd, paths)
	if err != nil {
		return err
	}
	p, err := pipeline.Open(a.config)
	if err != nil {
		return err
	}
	defer p.Close()
	// Progress would break into results on the same screen, which show progress anyway.
	return errors.Join(analyse(cmd, p, source, isRegularFile(cmd.OutOrStdout()), out.write), out.close())
}

// analyse passes each of a source's documents to use, and may count them on a terminal.
func analyse(cmd *cobra.Command, p *pipeline.Pipeline, source files.Source, showProgress bool, use func(*document.Document) error) error {
	if len(cmd.Flags().Args()) == 0 && isTerminal(cmd.InOrStdin()) {
		slog.Info("reading standard input: type some text and end it with Ctrl-D")
	}
	progress := progressbar.NewOptions(-1, progressbar.OptionSetWriter(cmd.ErrOrStderr()),
		progressbar.OptionSetVisibility(isTerminal(cmd.ErrOrStderr()) && showProgress),
		progressbar.OptionSetDescription("documents"), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionClearOnFinish())
	defer func() { _ = progress.Finish() }()

	return p.Analyse(cmd.Context(), source.Documents, func(doc *document.Document) error {
		_ = progress.Add(1)
		return use(doc)
	})
}

func addSourceFlags(cmd *cobra.Command) {
	cmd.Flags().String("topic", "", "read records with the field mapping that the config gives topic `NAME`")
}

// newSource names the input of a command that has addSourceFlags.
func (a *app) newSource(cmd *cobra.Command, paths []string) (files.Source, error) {
	if len(paths) == 0 {
		paths = []string{files.Stdin}
	}
	source := files.Source{Paths: paths, Stdin: cmd.InOrStdin()}
	if name := cmd.Flag("topic").Value.String(); name != "" {
		names := a.config.Topics.Names()
		if !slices.Contains(names, name) {
			return source, fmt.Errorf("the config has no topic %q (topics there: %s)", name, strings.Join(names, ", "))
		}
		source.Topic = a.config.Topics.Named(name)
	}
	return source, source.Check()
}
