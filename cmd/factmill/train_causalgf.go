package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"factmill/models/causalgf"
	"factmill/stages/relate"
	"factmill/training/episodes"
	"factmill/training/pairs"
	"factmill/training/proposals"
)

func newTrainCausalGFCommand(a *app) *cobra.Command {
	var (
		run            episodes.Training
		shape          episodes.Shape
		corpora        string
		steps, threads int
		pullBack       float64
	)
	cmd := &cobra.Command{
		Use:   "causalgf [FILE…] --out DIR",
		Short: "Train the model that finds relation types from examples",
		Long: `Trains CausalGF on episodes from FewRel or CrossRE files, starting from the shipped
weights, --from or a pretrained --encoder. With --corpora it follows the recipe of the
shipped weights. The same command resumes a stopped run. A new type needs no training.`,
		Example: "  factmill train causalgf ai-train.json --out ai\n  factmill train causalgf --corpora data --out causalgf",
		RunE: func(cmd *cobra.Command, files []string) (err error) {
			switch {
			case (corpora == "") == (len(files) == 0):
				return errors.New("name FewRel or CrossRE files, or else --corpora DIR")
			case steps < 1 || shape.Ways < 2 || shape.Pairs < 2 || run.Rate <= 0:
				return errors.New("--steps and --rate must be above zero, and --ways and --pairs at least 2")
			case pullBack < 0 || pullBack >= 1:
				return errors.New("--pull-back must be at least 0 and below 1")
			case corpora != "":
				run.Encoder = cmp.Or(run.Encoder, episodes.DefaultEncoder)
				err = a.withProposals(corpora, func(stage *relate.Stage, c proposals.Corpora) error {
					labelled, err := c.Real.WithFalseHits(cmd.Context(), stage)
					run.Phases = episodes.Recipe(c.Wikipedia.Corpus, c.Patterns.Corpus, labelled)
					return err
				})
			default:
				var corpus pairs.Corpus
				corpus, err = pairs.ReadAll(files)
				run.Phases = episodes.OnOne(episodes.Source{Corpus: &corpus, Shape: shape}, steps, pullBack)
			}
			if err != nil {
				return err
			}
			if run.Device, err = a.wholeDevice(threads); err != nil {
				return err
			}
			run.EncoderDir, run.Progress = a.config.Model.Encoder, cmd.ErrOrStderr()
			if err := run.Run(cmd.Context()); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "wrote the model: use it with causalgf.dir: %s\n", run.Out)
			return nil
		},
	}
	addThreadsFlag(cmd, &threads)
	addModelFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&run.Out, "out", "", "write the checkpoint and the model to `DIR`")
	flags.StringVar(&run.Version, "name", "", "the model's `VERSION` (default: from the weights' hash)")
	flags.StringVar(&corpora, "corpora", "", "follow the default recipe on the public corpora in `DIR`")
	flags.StringVar(&run.From, "from", "", "start from the CausalGF model in `DIR`")
	flags.StringVar(&run.Encoder, "encoder", "", "start from this pretrained BERT: a Hugging Face `NAME` or a folder")
	flags.StringVar(&run.Variant, "variant", causalgf.Full, "the method or an ablation: "+strings.Join(causalgf.Variants(), ", "))
	flags.IntVar(&steps, "steps", 1000, "episodes to draw from the files")
	flags.IntVar(&shape.Ways, "ways", 8, "types in each of those episodes")
	flags.IntVar(&shape.Pairs, "pairs", 3, "pairs of each type in each of those episodes")
	flags.Float64Var(&run.Rate, "rate", 1.5e-4, "the encoder's highest learning rate")
	flags.Float64Var(&pullBack, "pull-back", episodes.DefaultPullBack, "at the end, move the encoder this share of the way back to the pretrained one")
	flags.Uint64Var(&run.Seed, "seed", 1, "seed for starting weights and episodes")
	cmd.MarkFlagsMutuallyExclusive("from", "encoder")
	cmd.MarkFlagsMutuallyExclusive("from", "corpora")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
