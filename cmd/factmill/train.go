package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"factmill/adapt"
	"factmill/ingest/files"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/models/weights"
	"factmill/training/corpus"
	"factmill/training/labels"
	"factmill/training/recipe"
	"factmill/training/score"
	"factmill/training/train"
)

type trainFlags struct {
	out, version, corpora, settings, encoder string
	recipe, teacher                          string
	target                                   []string
	graph, schema                            string
	passes, lambda                           float64
	seed                                     uint64
	threads                                  int
}

func newTrainCommand(a *app) *cobra.Command {
	var flags trainFlags
	cmd := &cobra.Command{
		Use:   "train [FILE…] --out DIR",
		Short: "Train the parser and the extractor",
		Long: `Trains on CoNLL-U (.conllu), OneIE JSON Lines (.jsonl) and inline markup (.txt),
starting from the shipped model, --model or a pretrained --encoder. With --corpora
it follows the default model's recipe. The same command resumes a stopped run.

A trained model keeps its labels, gains the new ones in your files, and rehearses
what it knew. Forty sentences in which only a new type is marked are enough.`,
		Example: "  factmill train recalls.txt --out with-recalls\n  factmill train ace/train.oneie.jsonl --schema replace --out ace-model\n  factmill train --corpora data --out base",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := a.train(cmd, paths, flags); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "wrote the model: use it with --model %s\n", flags.out)
			return nil
		},
	}
	cmd.AddCommand(newTrainCausalGFCommand(a), newTrainEventsCommand(a), newTrainIncidentsCommand(a), newTrainLinksCommand(a), newTrainMergingCommand(a), newTrainScreenCommand(a))
	addModelFlags(cmd)
	addThreadsFlag(cmd, &flags.threads)
	cmd.Flags().StringVar(&flags.out, "out", "", "write the checkpoint and the model to `DIR`")
	cmd.Flags().StringVar(&flags.version, "name", "", "the model `VERSION` that rows will show (default: from the weights' hash)")
	cmd.Flags().StringVar(&flags.corpora, "corpora", "", "follow the default recipe on the public corpora in `DIR`")
	cmd.Flags().StringVar(&flags.recipe, "recipe", recipe.Base, "with --corpora, train this `MODEL`: base or large")
	cmd.Flags().StringVar(&flags.teacher, "teacher", "", "learn from the model in `DIR` (default: train the large one first, in the folder large of --out)")
	cmd.Flags().StringVar(&flags.settings, "settings", "", "read rates and phases from this YAML `FILE`")
	cmd.Flags().StringVar(&flags.encoder, "encoder", "", "start from this pretrained BERT: a Hugging Face `NAME` or a folder")
	cmd.Flags().Float64Var(&flags.passes, "passes", 8, "how often to read each FILE; unless this is given, small files are read more often")
	cmd.Flags().StringVar(&flags.schema, "schema", train.AutoLabels, "`HOW` the files' labels meet the model's: add, replace, or auto to add unless they rename many")
	cmd.Flags().StringArrayVar(&flags.target, "target", nil, "align with the unlabelled documents in `FILE` by IrDA, in the last phase")
	cmd.Flags().StringVar(&flags.graph, "graph", da4jie.Chain, "IrDA's graph: "+strings.Join(da4jie.Graphs(), ", "))
	cmd.Flags().Float64Var(&flags.lambda, "lambda", train.DefaultLambda, "the weight that IrDA rises to")
	cmd.Flags().Uint64Var(&flags.seed, "seed", 1, "seed for starting weights, order and dropout")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func (a *app) train(cmd *cobra.Command, paths []string, flags trainFlags) error {
	run, err := flags.run(paths)
	if err != nil {
		return err
	}
	if run.IsTaught() && flags.teacher == "" {
		run.Teacher.Dir = filepath.Join(flags.out, recipe.Large)
		teacher := trainFlags{out: run.Teacher.Dir, recipe: recipe.Large, corpora: flags.corpora, seed: flags.seed, threads: flags.threads}
		if suffix, named := strings.CutPrefix(flags.version, recipe.Base); named {
			teacher.version = recipe.Large + suffix
		}
		if err := a.train(cmd, nil, teacher); err != nil {
			return err
		}
	}
	if run.Target, err = adapt.Sentences(a.config.Adapt, files.Source{Paths: flags.target, Stdin: cmd.InOrStdin()}); err != nil {
		return err
	}
	if run.Device, err = a.wholeDevice(flags.threads); err != nil {
		return err
	}
	if !cmd.Flags().Changed("passes") {
		run.LeastSteps = train.DefaultLeastSteps
	}
	run.From, run.EncoderDir, run.Progress = a.config.Model.Dir, a.config.Model.Encoder, cmd.ErrOrStderr()
	if err := run.Run(cmd.Context()); err != nil || flags.corpora == "" || flags.settings != "" {
		return err
	}
	return calibrate(cmd, run, flags.corpora)
}

// calibrate is the recipe's last step.
func calibrate(cmd *cobra.Command, run train.Joint, corpora string) error {
	examples, err := recipe.Dev(corpora, recipe.Calibrating)
	if err != nil {
		return err
	}
	model, err := joint.Load(run.Out, run.EncoderDir, run.Device)
	if err != nil {
		return err
	}
	defer model.Close()
	evaluation := score.Evaluation{Calibrate: true, Out: cmd.ErrOrStderr(), Progress: cmd.ErrOrStderr()}
	if err := evaluation.Run(cmd.Context(), model, []score.Set{{Name: recipe.Calibrating, Examples: examples}}); err != nil {
		return err
	}
	return weights.WriteManifest(run.Out, model.Manifest)
}

func addThreadsFlag(cmd *cobra.Command, threads *int) {
	cmd.Flags().IntVar(threads, "threads", runtime.GOMAXPROCS(0), "CPU threads to use")
}

// wholeDevice prepares the configured device for one batch at a time.
func (a *app) wholeDevice(threads int) (tensor.Device, error) {
	tensor.SetThreads(threads)
	return tensor.ChooseDevice(a.config.Model.Device, a.config.Model.Precision)
}

// run reads the settings and the data that the flags name.
func (f trainFlags) run(files []string) (train.Joint, error) {
	run := train.Joint{Settings: train.DefaultSettings(), Data: map[string][]labelled.Example{}, Out: f.out, Version: f.version, Seed: f.seed, Graph: f.graph, Lambda: f.lambda}
	if len(files) == 0 && f.corpora == "" {
		return run, errors.New("nothing to train on: name labelled files, or --corpora DIR")
	}
	if run.Labels = strings.ToLower(f.schema); run.Labels != "" && !slices.Contains(train.LabelChoices, run.Labels) {
		return run, fmt.Errorf("--schema cannot be %q: use %s", f.schema, strings.Join(train.LabelChoices, ", "))
	}
	var err error
	if run.Settings, err = f.readSettings(); err != nil {
		return run, err
	}
	if f.corpora != "" {
		run.Schema = &labels.Schema
	}
	if run.Teacher.Dir = f.teacher; run.IsTaught() {
		if run.Teacher.Text, err = recipe.TeachingText(f.corpora); err != nil {
			return run, fmt.Errorf("lessons need the texts in --corpora: %w", err)
		}
	}
	for _, name := range run.Corpora() {
		if run.Data[name], _, err = recipe.Load(f.corpora, name); err != nil {
			return run, err
		}
	}
	for _, file := range files {
		examples, err := corpus.Read(file)
		if err != nil {
			return run, err
		}
		if err := run.Add(filepath.Base(file), examples, f.passes); err != nil {
			return run, fmt.Errorf("%s: %w", file, err)
		}
	}
	return run, nil
}

func (f trainFlags) readSettings() (settings train.Settings, err error) {
	text := []byte("{}")
	if f.settings != "" {
		if text, err = os.ReadFile(f.settings); err != nil {
			return settings, err
		}
	} else if f.corpora != "" {
		if text, err = recipe.Settings(f.recipe); err != nil {
			return settings, err
		}
	}
	if settings, err = train.ParseSettings(text); err != nil {
		return settings, fmt.Errorf("%s: %w", f.settings, err)
	}
	if f.encoder != "" {
		settings.Encoder = f.encoder
	}
	return settings, nil
}
