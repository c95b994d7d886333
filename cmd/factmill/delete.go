package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"factmill/adapt"
	"factmill/sinks/elastic"
)

func newDeleteCommand(a *app) *cobra.Command {
	var selection elastic.Selection
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "delete",
		Short: "Erase documents and their facts by id, author, site or age",
		Long: `Erase documents and their facts from every index generation and from the adaptation
buffers, and list them.

A document must match each kind of flag that is given, and any one value of a
flag that is repeated. A replay does not bring it back. Its record stays in
Kafka, and among the dead letters if it is there.`,
		Example: `  factmill delete --author kim --site forum.example.com --dry-run
  factmill delete --topic news --id a1 --id a2
  factmill delete --older-than 90d`,
		Args: cobra.NoArgs,
		RunE: a.withIndices(func(cmd *cobra.Command, _ []string, indices *elastic.Indices) error {
			act, summary := indices.Erase, "Erased %s.\n"
			if dryRun {
				act, summary = indices.Find, "Would erase %s; nothing was changed.\n"
			}
			count := 0
			err := act(cmd.Context(), selection, func(m elastic.Match) {
				count++
				// Quoting keeps a document's text from commanding the terminal.
				_, _ = fmt.Fprintf(cmd.OutOrStdout(), "%s\t%q\t%s\t%.80q\n", m.Topic, m.ID, m.Published, m.Title)
			})
			if err != nil {
				return err
			}
			if _, err = fmt.Fprintf(cmd.OutOrStdout(), summary, counted(count, "document")); err != nil || dryRun {
				return err
			}
			if err := adapt.Forget(cmd.Context(), a.config, indices); err != nil {
				return fmt.Errorf("they may still be in an adaptation buffer: %w", err)
			}
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&selection.IDs, "id", nil, "documents with this source `ID`")
	flags.StringArrayVar(&selection.Authors, "author", nil, "documents by the author with exactly this `NAME`")
	flags.StringArrayVar(&selection.Sites, "site", nil, "documents from this `SITE`, such as example.com")
	flags.StringArrayVar(&selection.Topics, "topic", nil, "only those from this `TOPIC`")
	flags.Func("older-than", "documents published more than `DAYS` ago, such as 90d", func(text string) (err error) {
		selection.Before, err = daysAgo(text)
		return err
	})
	flags.Func("before", "documents published before `DATE`, such as 2025-01-31 (UTC)", func(text string) (err error) {
		if selection.Before, err = time.Parse(time.DateOnly, text); err != nil {
			return errors.New("write the date as 2025-01-31")
		}
		return nil
	})
	flags.BoolVar(&dryRun, "dry-run", false, "list what would be erased, and change nothing")
	cmd.MarkFlagsMutuallyExclusive("older-than", "before")
	return cmd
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
