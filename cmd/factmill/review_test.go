package main

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"factmill/models/labelled"
	"factmill/training/corpus"
)

// reviewInTerminal runs review on a pseudo-terminal. A step is some text to wait for, and then keys to press.
func reviewInTerminal(t *testing.T, args []string, steps ...[2]string) {
	t.Helper()
	defer slog.SetDefault(slog.Default())
	screen, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	root, ended := newRootCommand(), make(chan error, 1)
	root.SetArgs(append([]string{"review", "--threads", "1"}, args...))
	root.SetIn(tty)
	root.SetOut(tty)
	root.SetErr(tty)
	const end = "the command has ended"
	go func() {
		ended <- root.ExecuteContext(t.Context())
		_, _ = io.WriteString(tty, end)
		_ = tty.Close()
	}()
	shown, chunk := "", make([]byte, 4096)
	for _, step := range append(steps, [2]string{end, ""}) {
		for !strings.Contains(shown, step[0]) {
			count, err := screen.Read(chunk)
			if shown += string(chunk[:count]); !strings.Contains(shown, step[0]) && (err != nil || strings.Contains(shown, end)) {
				t.Fatalf("review ended with %v, without showing %q:\n%q", <-ended, step[0], shown)
			}
		}
		_, shown, _ = strings.Cut(shown, step[0])
		_, _ = screen.WriteString(step[1])
	}
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
}

func TestReviewSavesGoesOnAndFeedsTraining(t *testing.T) {
	out := filepath.Join(t.TempDir(), "labels.jsonl")
	args := []string{"../../samples/forum.jsonl", "--out", out, "--read", "60", "--count", "4"}
	reviewInTerminal(t, args,
		[2]string{"Sentence 1 of 4", "?"}, [2]string{"Press any key", " m"}, [2]string{"Type of", "wea\r\r"},
		[2]string{"Sentence 2 of 4", "s"}, [2]string{"Sentence 3 of 4", "\r"}, [2]string{"Sentence 4 of 4", "u"},
		[2]string{"Sentence 3 of 4", "\x03"}, [2]string{"1 labelled sentence in", ""})
	reviewInTerminal(t, args, [2]string{"Sentence 1 of 4", "\r\r\r\r"}, [2]string{"last sentence", "q"}, [2]string{"5 labelled sentences in", ""})

	saved, err := corpus.Read(out)
	texts := map[string]bool{}
	for _, example := range saved {
		texts[corpus.TextKey(example.Words)] = true
	}
	if err != nil || len(saved) != 6 || len(texts) != 6 || saved[1].HasFacts() {
		t.Fatalf("saved %+v: %v", saved, err)
	}
	if !slices.ContainsFunc(saved[0].Entities, func(e labelled.Entity) bool { return e.First == 0 && e.Types[0] == "WEA" }) {
		t.Errorf("the first sentence lacks its correction: %+v", saved[0])
	}
	model := t.TempDir()
	outputOf(t, "", "train", out, "--out", model, "--passes", "1", "--threads", "1")
	if scores := outputOf(t, "", "eval", out, "--model", model, "--threads", "1"); !strings.Contains(scores, "entities") {
		t.Errorf("eval printed %q", scores)
	}
}

func TestReviewRefusesWhatCannotWork(t *testing.T) {
	out := filepath.Join(t.TempDir(), "labels.jsonl")
	for line, says := range map[string]string{
		"": "name either files", "-": "put the text in a file", "missing.jsonl": "cannot read", "../../samples/forum.jsonl": "needs a terminal",
	} {
		_, _, err := invoke(t, "", append([]string{"review", "--out", out}, strings.Fields(line)...)...)
		if _, missing := os.Stat(out); err == nil || !strings.Contains(err.Error(), says) || missing == nil {
			t.Errorf("review %s gave %v, want %q and no file", line, err, says)
		}
	}
}
