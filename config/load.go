package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes stops a data file that was passed as --config from being parsed.
const maxFileBytes = 4 * MiB

// Override is a setting that a flag gives.
type Override struct {
	// Flag names the source in errors, such as "--device".
	Flag string
	// Key is the setting's dotted path, such as "model.device".
	Key   string
	Value string
}

// Load reads the file at path, unless path is empty, then the FACTMILL_*
// variables, then the overrides, and validates the result.
func Load(path string, overrides ...Override) (Config, error) {
	cfg := Default()
	d := &decoder{origins: map[string]string{}}
	if path != "" {
		text, err := readText(path)
		if err != nil {
			return Config{}, fmt.Errorf("reading the config: %w", err)
		}
		d.file(path, text, reflect.ValueOf(&cfg).Elem())
	}
	settings := cfg.settings()
	d.variables(settings)
	for _, override := range overrides {
		for _, s := range settings {
			if s.key == override.Key {
				d.text(override.Flag, override.Value, s)
			}
		}
	}
	if err := errors.Join(d.faults...); err != nil {
		return Config{}, err
	}
	for _, keyword := range []*string{&cfg.Model.Device, &cfg.Log.Level, &cfg.Log.Format} {
		*keyword = strings.ToLower(*keyword)
	}
	if err := cfg.Validate(); err != nil {
		return Config{}, d.locate(err)
	}
	if err := cfg.addTypeFiles(); err != nil {
		return Config{}, err
	}
	return cfg, nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	utf8 := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(utf8, int64(maxFileBytes)+1))
	if len(text) > int(maxFileBytes) {
		return "", fmt.Errorf("%s is larger than %s: is it the right file?", path, maxFileBytes)
	}
	return string(text), err
}

// locate puts the file and line, or the variable, before each fault that starts with a key.
func (d *decoder) locate(err error) error {
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		key, _, _ := strings.Cut(line, " ")
		if origin, known := d.origins[strings.TrimSuffix(key, ":")]; known {
			lines[i] = origin + ": " + line
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}
