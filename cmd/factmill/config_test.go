package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestConfigShowsSettingsThatLoadAgain(t *testing.T) {
	t.Setenv("FACTMILL_BATCH_MAX_WAIT", "75ms")
	shown := outputOf(t, "", "config")
	path := filepath.Join(t.TempDir(), "shown.yaml")
	if err := os.WriteFile(path, []byte(shown), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("FACTMILL_BATCH_MAX_WAIT", "")
	t.Setenv("FACTMILL_CONFIG", path)
	if again := outputOf(t, "", "config"); again != shown || !strings.Contains(shown, "max_wait: 75ms") {
		t.Errorf("got\n%s\nand then\n%s", shown, again)
	}

	t.Setenv("FACTMILL_SEARCH_API_KEY", "hunter2")
	if shown := outputOf(t, "", "config"); strings.Contains(shown, "hunter2") || !strings.Contains(shown, "[hidden]") {
		t.Errorf("got\n%s", shown)
	}
}
