package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"factmill/adapt"
	"factmill/ingest/selection"
	"factmill/service"
	"factmill/sinks/elastic"
)

func newDeleteCommand(a *app) *cobra.Command {
	var chosen selection.Selection
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "delete",
		Short: "Erase documents and their facts by id, URL, author, site or age",
		Long: `Erase documents and their facts from every index generation, their incidents, the
dead letters and the adaptation buffers, and list them.

A document must match each kind of flag that is given, and any one value of a
flag that is repeated. Its record stays in its topic. The erasure is kept in Kafka
too, so that no backfill or replay brings it back, even into new indices.`,
		Example: `  factmill delete --author kim --site forum.example.com --dry-run
  factmill delete --topic news --id a1 --id a2
  factmill delete --older-than 90d`,
		Args: cobra.NoArgs,
		RunE: a.withIndices(func(cmd *cobra.Command, _ []string, indices *elastic.Indices) error {
			return erase(cmd.Context(), cmd.OutOrStdout(), &service.Eraser{Config: a.config, Indices: indices, Selection: chosen, DryRun: dryRun})
		}),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&chosen.IDs, "id", nil, "documents with this source `ID`")
	flags.StringArrayVar(&chosen.URLs, "url", nil, "documents at this `URL`, however it is spelled")
	flags.StringArrayVar(&chosen.Authors, "author", nil, "documents by the author with this `NAME`, in any letter case")
	flags.StringArrayVar(&chosen.Sites, "site", nil, "documents from this `SITE` or its subdomains, such as example.com")
	flags.StringArrayVar(&chosen.Topics, "topic", nil, "only those from this `TOPIC`")
	flags.Func("older-than", "documents published more than `DAYS` ago, such as 90d", func(text string) (err error) {
		chosen.Before, err = daysAgo(text)
		return err
	})
	flags.Func("before", "documents published before `DATE`, such as 2025-01-31 (UTC)", func(text string) (err error) {
		if chosen.Before, err = time.Parse(time.DateOnly, text); err != nil {
			return errors.New("write the date as 2025-01-31")
		}
		return nil
	})
	flags.BoolVar(&dryRun, "dry-run", false, "list what would be erased, and change nothing")
	cmd.MarkFlagsMutuallyExclusive("older-than", "before")
	return cmd
}

func erase(ctx context.Context, out io.Writer, eraser *service.Eraser) error {
	documents := 0
	err := eraser.Documents(ctx, func(m elastic.Match) {
		documents++
		// Quoting keeps a document's text from commanding the terminal.
		_, _ = fmt.Fprintf(out, "%s\t%q\t%s\t%.80q\n", m.Topic, m.ID, m.Published.UTC().Format(time.RFC3339Nano), m.Title)
	})
	if err != nil {
		return err
	}
	forDocuments, forLetters := "Erased %s.\n", "Removed %s.\n"
	if eraser.DryRun {
		forDocuments, forLetters = "Would erase %s; nothing was changed.\n", "Would remove %s.\n"
	}
	_, _ = fmt.Fprintf(out, forDocuments, counted(documents, "document"))

	letters, err := eraser.Records(ctx)
	switch {
	case err != nil && eraser.DryRun:
		return fmt.Errorf("the dead letters were not searched: %w", err)
	case err != nil:
		err = fmt.Errorf("the erasure is unfinished in Kafka, so dead letters or a backfill may still have them; run this command again: %w", err)
	case letters > 0:
		_, _ = fmt.Fprintf(out, forLetters, counted(letters, "dead letter"))
	}
	if eraser.DryRun {
		return nil
	}
	if failed := eraser.Incidents(ctx); failed != nil {
		err = errors.Join(err, fmt.Errorf("the incidents may still have their words; run this command again: %w", failed))
	}
	if failed := adapt.Forget(ctx, eraser.Config, eraser.Indices); failed != nil {
		return errors.Join(err, fmt.Errorf("they may still be in an adaptation buffer: %w", failed))
	}
	return err
}

// daysAgo takes no other unit: "6m" meant as months and read as minutes would erase everything.
func daysAgo(text string) (time.Time, error) {
	number, inDays := strings.CutSuffix(strings.ToLower(text), "d")
	days, err := strconv.ParseUint(number, 10, 16)
	if err != nil || !inDays || days == 0 {
		return time.Time{}, errors.New("write the age as one or more days, such as 90d")
	}
	return time.Now().AddDate(0, 0, -int(days)), nil
}

func counted(count int, thing string) string { return english.Plural(count, thing, "") }
