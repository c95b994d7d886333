// Command factmill turns streams of English news and forum text into
// searchable entities, relations and events.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// commands lists the subcommands in the order that help shows them.
func commands(a *app) []*cobra.Command {
	return []*cobra.Command{
		newRunCommand(a),
		newFeedCommand(a),
		newCheckCommand(a),
		newConfigCommand(a),
		newSetupCommand(a),
		newReplayCommand(a),
		newReanalyseCommand(a),
		newDeleteCommand(a),
		newGenerationsCommand(a),
		newIncidentsCommand(a),
		newExtractCommand(a),
		newWatchesCommand(a),
		newRelationsCommand(a),
		newEventsCommand(a),
		newReviewCommand(a),
		newTrainCommand(a),
		newEvalCommand(a),
		newAdaptCommand(a),
		newModelsCommand(a),
		newBenchCommand(a),
		newTuneCommand(a),
	}
}

// version may be set with -ldflags "-X main.version=…".
var version string

// exitInterrupted is the shell's status for a program that SIGINT ended.
const exitInterrupted = 130

func main() {
	// The first signal ends the command's context, so that it can drain. The second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)

	err := newRootCommand().ExecuteContext(ctx)
	switch {
	case err == nil:
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		os.Exit(exitInterrupted)
	default:
		fmt.Fprintln(os.Stderr, "factmill:", err)
		os.Exit(1)
	}
}

func newRootCommand() *cobra.Command {
	a := &app{}
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:               "factmill",
		Short:             "Turn streams of news and forum text into searchable entities, relations and events",
		Version:           buildVersion(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.load(cmd) },
	}
	root.PersistentFlags().StringVar(&a.configPath, "config", "", "read settings from this YAML `FILE` (default $FACTMILL_CONFIG)")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	root.AddCommand(commands(a)...)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
