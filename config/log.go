package config

import "log/slog"

// Log configures what goes to standard error.
type Log struct {
	// Level is debug, info, warn or error.
	Level string `yaml:"level"`
	// Format is text or json.
	Format string `yaml:"format"`
}

func defaultLog() Log { return Log{Level: "info", Format: "text"} }

var logLevels = map[string]slog.Level{"debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError}

// SlogLevel returns Level as package slog has it.
func (l Log) SlogLevel() slog.Level { return logLevels[l.Level] }

func (l Log) validate() error {
	_, knownLevel := logLevels[l.Level]
	return brokenRules([]settingRule{
		{"log.level", knownLevel, "must be debug, info, warn or error"},
		{"log.format", l.Format == "text" || l.Format == "json", "must be text or json"},
	})
}
