package pipeline

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"factmill/ingest/files"
	"factmill/stages/stagestest"
)

func TestBadRecordsAreLoggedWithTheirPlaceAndTheRestGoOn(t *testing.T) {
	var logs bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&logs, nil)))
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.jsonl", []byte(stagestest.Line("a", "It rained.")+`{"id": "b", "text": `+"\n"+stagestest.Line("c", "It is poison.")+stagestest.Line("d", "Fine.")), 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		var ids []string
		source := files.Source{Paths: []string{"a.jsonl", "gone.jsonl", "-"}, Stdin: strings.NewReader(stagestest.Line("e", "It snowed."))}
		err := Run(t.Context(), stagestest.SlowRunner(t), source.Documents, func(done Result) error {
			ids = append(ids, done.Document.ID)
			return nil
		})
		if !slices.Equal(ids, []string{"a", "d", "e"}) || !errors.Is(err, ErrIncomplete) || !strings.HasPrefix(err.Error(), "3 of 6 records") {
			t.Errorf("got %q and %v", ids, err)
		}
	})
	for _, want := range []string{`"a.jsonl:2: `, `"a.jsonl:3: sentence 1: the model stage failed: poisoned"`, `"open gone.jsonl: no such file`} {
		if !strings.Contains(logs.String(), want) {
			t.Errorf("want %s in:\n%s", want, &logs)
		}
	}
}

func TestADocumentIsWrittenBeforeTheNextArrivesAndAWriteErrorEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input, feed := io.Pipe()
		defer feed.Close()
		send := func(id string) { go func() { _, _ = io.WriteString(feed, stagestest.Line(id, "It rained.")) }() }
		full := errors.New("the disk is full")
		send("first")
		err := Run(t.Context(), stagestest.SlowRunner(t), files.Source{Paths: []string{"-"}, Stdin: input}.Documents, func(done Result) error {
			if done.Document.ID == "second" {
				return full
			}
			send("second")
			return nil
		})
		if !errors.Is(err, full) {
			t.Errorf("got %v", err)
		}
	})
}
