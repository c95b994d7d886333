package config

import (
	"bytes"
	"log/slog"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchFollowsGoodChangesAndOutlivesBadOnes(t *testing.T) {
	var logs bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&logs, nil)))
	flag := Override{"--device", "model.device", "cpu"}
	first, err := loadText(t, "batch: {tokens: 64}\n", flag)
	if err != nil {
		t.Fatal(err)
	}

	synctest.Test(t, func(t *testing.T) {
		applied := make(chan Config, 10)
		go Watch(t.Context(), "c.yaml", first, func(cfg Config) { applied <- cfg }, flag)
		time.Sleep(watchInterval / 2)
		save := func(text string, polls time.Duration) {
			inFile(t, "c.yaml", text)
			time.Sleep(polls * watchInterval)
		}

		save("batch: {tokens: 64} # only a comment\n", 5)
		save("", 1) // caught in the middle of being written
		save("batch: {tokns: 128}\n", 5)
		if err := os.Remove("c.yaml"); err != nil {
			t.Fatal(err)
		}
		time.Sleep(5 * watchInterval)
		if len(applied) != 0 {
			t.Fatalf("applied %+v", <-applied)
		}

		save("batch: {tokens: 128}\nskip: {sites: [spam.example]}\nsearch: {bulk: {documents: 5}}\nkafka: {group: other}\n", 5)
		if cfg := <-applied; len(applied) != 0 || cfg.Batch.Tokens != 128 || cfg.Model.Device != "cpu" {
			t.Errorf("applied %+v and %d more", cfg, len(applied))
		}
	})
	for _, want := range []string{
		"did you mean", "no such file",
		`reloaded the config" changed="[search.bulk.documents skip.sites batch.tokens]"`, `next start" changed=[kafka.group]`,
	} {
		if strings.Count(logs.String(), want) != 1 {
			t.Errorf("want %s once in:\n%s", want, &logs)
		}
	}
}

func TestWatchFollowsARelationsFileWithoutAConfigFile(t *testing.T) {
	t.Chdir(t.TempDir())
	save := func(name string) {
		inFile(t, "types.yaml", "relations:\n  - name: "+name+"\n    examples: ['[Ana](head) coaches [Porto](tail).']\n")
	}
	save("coaches")
	flag := Override{"--relations", "causalgf.file", "types.yaml"}
	first, err := Load("", flag)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		applied := make(chan Config, 10)
		go Watch(t.Context(), "", first, func(cfg Config) { applied <- cfg }, flag)
		save("trains")
		time.Sleep(5 * watchInterval)
		if len(applied) != 1 || (<-applied).Relations[0].Name != "trains" {
			t.Error("the changed type was not applied once")
		}
	})
}
