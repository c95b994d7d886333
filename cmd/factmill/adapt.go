package main

import (
	"errors"
	"fmt"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"factmill/adapt"
	"factmill/adapt/versions"
	"factmill/ingest/files"
)

type adaptFlags struct {
	out, version, labels string
	source               []string
	seed                 uint64
	threads              int
	force                bool
}

func newAdaptCommand(a *app) *cobra.Command {
	var flags adaptFlags
	cmd := &cobra.Command{
		Use:   "adapt FILE… --out DIR",
		Short: "Adapt the model to the unlabelled text in files",
		Long: `The large model, or --teacher, teaches the default model, or --model, on the documents in
files, as the service does for a target domain. It needs no other data. A model that
cannot be shown better, or fails another gate, is not written.`,
		Example: "  factmill adapt posts.jsonl --out forum-model\n  factmill extract --model forum-model posts.jsonl",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New(`adapt needs a file, or "-" for standard input: factmill adapt posts.jsonl --out DIR`)
			}
			return a.adapt(cmd, paths, flags)
		},
	}
	addSourceFlags(cmd)
	addModelFlags(cmd)
	addThreadsFlag(cmd, &flags.threads)
	addSettingFlag(cmd, "teacher", "adapt.teacher", "learn from the model in `DIR`, or \"large\"")
	addSettingFlag(cmd, "steps", "adapt.method.steps", "train for `N` steps")
	addSettingFlag(cmd, "graph", "adapt.method.graph", "use this `GRAPH` for IrDA: chain, full, pair-task, pair-dom or none")
	cmd.Flags().StringVar(&flags.out, "out", "", "write the model to `DIR`")
	cmd.Flags().StringVar(&flags.version, "name", "", "the model `VERSION` that rows will show (default: from the weights' hash)")
	cmd.Flags().StringArrayVar(&flags.source, "source", nil, "keep the model right on the documents in `FILE` (default: bundled sentences)")
	cmd.Flags().StringVar(&flags.labels, "labels", "", "train on most of the labelled target sentences in `FILE`, and let the rest decide")
	cmd.Flags().Uint64Var(&flags.seed, "seed", 1, "seed for batches and dropout")
	cmd.Flags().BoolVar(&flags.force, "force", false, "write the model even if it fails a gate")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func (a *app) adapt(cmd *cobra.Command, paths []string, flags adaptFlags) error {
	target, err := a.newSource(cmd, paths)
	if err != nil {
		return err
	}
	attempt, sentences, err := adapt.FromFiles(a.config.Adapt, target, files.Source{Paths: flags.source, Stdin: cmd.InOrStdin()})
	if err != nil {
		return err
	}
	attempt.Seed = flags.seed
	_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "adapting to %d sentences in %d steps\n", sentences, attempt.Method.Steps)
	if attempt.Base, err = a.loadJoint(flags.threads); err != nil {
		return err
	}
	defer attempt.Base.Close()
	a.config.Model.Thresholds = nil // The folder keeps the model's own, so the teacher is compared by its own too.
	if attempt.Teacher, err = adapt.ChooseTeacher(a.config, attempt.Base); err != nil {
		return err
	}
	if attempt.SourceLabels, err = adapt.ReadLabels(a.config.Adapt.SourceLabels, attempt.Base); err != nil {
		return err
	}
	if attempt.TargetLabels, err = adapt.ReadLabels(flags.labels, attempt.Base); err != nil {
		return err
	}
	bar := newBar(cmd, attempt.Method.Steps, "adapting")
	attempt.Progress = func() { _ = bar.Add(1) }
	model, verdict, err := attempt.Run(cmd.Context())
	if err != nil {
		return err
	}
	if model != nil {
		defer model.Close()
	}
	if model == nil || verdict.Gate != adapt.Passed && !flags.force {
		return fmt.Errorf("the adapted model fails the gate %s, so it was not written: %s", verdict.Gate, verdict.Reason)
	}
	model.Manifest.Version = flags.version
	if err := model.Save(flags.out); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.ErrOrStderr(), "gates: %s: %s\n%swrote the model: use it with --model %s\n",
		verdict.Gate, verdict.Reason, versions.DescribeChanges(verdict.Changes), flags.out)
	return err
}

// newBar shows progress on a terminal.
func newBar(cmd *cobra.Command, steps int, description string) *progressbar.ProgressBar {
	return progressbar.NewOptions(steps, progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetVisibility(isTerminal(cmd.ErrOrStderr())),
		progressbar.OptionSetDescription(description), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
}
