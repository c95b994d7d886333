package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

const password = "hunter2"

func TestASecretComesFromAVariableOrAFile(t *testing.T) {
	path := inFile(t, t.TempDir()+"/key", password+"\r\n")
	for name, c := range map[string]struct{ text, variable, value string }{
		"its variable":      {"", "FACTMILL_SEARCH_API_KEY", password},
		"its file variable": {"", "FACTMILL_SEARCH_API_KEY_FILE", path},
		"another variable":  {"search:\n  api_key: ${KEY}\n", "KEY", password},
		"a file":            {"search:\n  api_key: {file: " + path + "}\n", "UNUSED", ""},
		"the config itself": {"search:\n  api_key: " + password + "\n", "UNUSED", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			if cfg, err := loadText(t, c.text); err != nil || cfg.Search.APIKey.Reveal() != password {
				t.Errorf("got %q, %v", cfg.Search.APIKey.Reveal(), err)
			}
		})
	}
}

func TestNoDumpShowsASecret(t *testing.T) {
	cfg := Default()
	cfg.Search.Password = NewSecret(password)
	var dump bytes.Buffer
	for _, value := range []any{cfg, &cfg, cfg.Search.Password, struct{ private Search }{cfg.Search}} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
			fmt.Fprintf(&dump, verb, value)
		}
		slog.New(slog.NewTextHandler(&dump, nil)).Info("", "value", value)
		slog.New(slog.NewJSONHandler(&dump, nil)).Info("", "value", value)
		if err := json.NewEncoder(&dump).Encode(value); err != nil {
			t.Error(err)
		}
		if err := yaml.NewEncoder(&dump).Encode(value); err != nil {
			t.Error(err)
		}
	}
	if strings.Contains(dump.String(), password) || !strings.Contains(dump.String(), redacted) {
		t.Error(dump.String())
	}
}

func TestNoErrorShowsASecret(t *testing.T) {
	for _, lines := range []string{
		"  password: %s\n  shards: many",
		"  password: %s\n   username: misaligned",
		"  pasword: %s",
		"  username: a\n  password:%s",
		"  password:%s: x",
		"  timeout: %s",
		"  password: \"%s",
		"  password: *%s",
		"  password: !%s",
		"  password: &%s",
		"  password: @%s",
		"  password: |%s",
		"  password: >%s",
		"  password: %%%s",
		"  password: {%s}",
		"  password: [%s",
		"  password: %s: more",
		"  password: \"\\%s\"",
	} {
		text := "search:\n" + fmt.Sprintf(lines, password) + "\n"
		if _, err := loadText(t, text); err == nil || strings.Contains(err.Error(), password[1:]) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
