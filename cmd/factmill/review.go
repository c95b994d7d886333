package main

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"factmill/document"
	"factmill/ingest/files"
	"factmill/sinks/elastic"
	"factmill/training/review"
)

type reviewFlags struct {
	out, domain          string
	count, read, threads int
}

func newReviewCommand(a *app) *cobra.Command {
	var flags reviewFlags
	cmd := &cobra.Command{
		Use:   "review [FILE…] --out LABELS.jsonl",
		Short: "Accept or mend the sentences that the model is least sure of",
		Long: `Finds the sentences that the model is least sure of, in files or in the index, and
shows each in the terminal to accept or mend. Each is saved at once, and the same
command goes on where you stopped. train, eval and adapt.target_labels read the result.`,
		Example: "  factmill review posts.jsonl --out forum-labels.jsonl\n  factmill review --domain forum --out forum-labels.jsonl",
		RunE:    func(cmd *cobra.Command, paths []string) error { return a.review(cmd, paths, flags) },
	}
	addSourceFlags(cmd)
	addModelFlags(cmd)
	addThreadsFlag(cmd, &flags.threads)
	cmd.Flags().StringVar(&flags.out, "out", "", "add the labelled sentences to `FILE`")
	cmd.Flags().StringVar(&flags.domain, "domain", "", "take the documents of this `DOMAIN` from the index, in place of files")
	cmd.Flags().IntVar(&flags.count, "count", 200, "offer `N` sentences")
	cmd.Flags().IntVar(&flags.read, "read", 10_000, "choose them among the first `N` sentences")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func (a *app) review(cmd *cobra.Command, paths []string, flags reviewFlags) (err error) {
	if min(flags.count, flags.read) < 1 {
		return errors.New("--count and --read must be 1 or more")
	}
	search := review.Search{Count: min(flags.count, flags.read), Read: flags.read}
	if search.Documents, err = a.documentsToReview(cmd, paths, flags.domain); err != nil {
		return err
	}
	if !isTerminal(cmd.InOrStdin()) || !isTerminal(cmd.OutOrStdout()) {
		return errors.New("review needs a terminal for its input and its output (with docker run or ssh, add -t)")
	}
	file, err := review.Open(flags.out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	model, err := a.loadJoint(flags.threads)
	if err != nil {
		return err
	}
	defer model.Close()
	if err := model.SetThresholds(a.config.Model.Thresholds); err != nil {
		return err
	}
	bar := newBar(cmd, -1, "looking for doubtful sentences")
	search.Progress = func() { _ = bar.Add(1) }
	sentences, err := search.Choose(cmd.Context(), model, file)
	if _ = bar.Finish(); err != nil {
		return err
	}
	if len(sentences) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "every sentence that was read has been reviewed: give other text, or raise --read")
	} else {
		err = review.NewSession(model.Manifest.Schema, sentences, file).Run(cmd.Context(), cmd.InOrStdin().(*os.File), cmd.OutOrStdout().(*os.File))
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s in %s\n", counted(file.Labelled, "labelled sentence"), flags.out)
	return err
}

func (a *app) documentsToReview(cmd *cobra.Command, paths []string, domain string) (iter.Seq2[*document.Document, error], error) {
	switch {
	case (len(paths) == 0) == (domain == ""):
		return nil, errors.New("name either files to review, or with --domain the documents of the index")
	case slices.Contains(paths, files.Stdin):
		return nil, errors.New("review reads its keys from standard input, so put the text in a file")
	case domain == "":
		source, err := a.newSource(cmd, paths)
		return source.Documents, err
	}
	indices, err := elastic.Open(elastic.Options{Search: a.config.Search})
	if err != nil {
		return nil, err
	}
	return indices.Texts(cmd.Context(), domain), nil
}
