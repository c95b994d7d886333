package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"factmill/config"
)

// app is what the commands share. Its config is loaded before any RunE starts.
type app struct {
	config     config.Config
	configPath string
	overrides  []config.Override
	logLevel   slog.LevelVar
}

// settingAnnotation marks a flag with the key of the setting that it overrides.
const settingAnnotation = "setting"

// addSettingFlag adds a flag that overrides one setting, such as "model.device".
func addSettingFlag(cmd *cobra.Command, name, key, usage string) {
	cmd.Flags().String(name, "", usage)
	cmd.Flags().Lookup(name).Annotations = map[string][]string{settingAnnotation: {key}}
}

// addModelFlags adds --model, --device and --precision.
func addModelFlags(cmd *cobra.Command) {
	addSettingFlag(cmd, "model", "model.dir", "use the weights in `DIR`, or \"large\" for the slower shipped model of 12 layers")
	addDeviceFlags(cmd)
}

func addDeviceFlags(cmd *cobra.Command) {
	addSettingFlag(cmd, "device", "model.device", "run the model on `DEVICE`: auto, cpu or cuda:N")
	addSettingFlag(cmd, "precision", "model.precision", "multiply matrices in this `PRECISION`: auto, float32, int8 or half")
}

// load reads the config and sets up logging.
func (a *app) load(cmd *cobra.Command) (err error) {
	a.configPath = cmp.Or(a.configPath, os.Getenv(config.FileVariable))
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		for _, key := range flag.Annotations[settingAnnotation] {
			a.overrides = append(a.overrides, config.Override{Flag: "--" + flag.Name, Key: key, Value: flag.Value.String()})
		}
	})
	if a.config, err = config.Load(a.configPath, a.overrides...); err != nil {
		return err
	}

	a.logLevel.Set(a.config.Log.SlogLevel())
	options := &slog.HandlerOptions{Level: &a.logLevel}
	var handler slog.Handler = slog.NewTextHandler(cmd.ErrOrStderr(), options)
	if a.config.Log.Format == "json" {
		handler = slog.NewJSONHandler(cmd.ErrOrStderr(), options)
	}
	slog.SetDefault(slog.New(handler))
	return nil
}

// watchConfig calls apply, on another goroutine, with each valid change of the
// config file until ctx ends. a.config stays as it was at the start.
func (a *app) watchConfig(ctx context.Context, apply func(config.Config)) {
	go config.Watch(ctx, a.configPath, a.config, func(changed config.Config) {
		a.logLevel.Set(changed.Log.SlogLevel())
		apply(changed)
	}, a.overrides...)
}
