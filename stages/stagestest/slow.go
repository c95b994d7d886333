// Package stagestest has a runner without weights, for tests of what surrounds the stages.
package stagestest

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/stages"
)

type slowModel struct{}

func (slowModel) Version() string { return "slow-1" }

func (slowModel) Cost(s *document.Sentence) int { return len(s.Tokens) }

func (slowModel) Annotate(sentences []*document.Sentence) error {
	time.Sleep(time.Second)
	for _, s := range sentences {
		if slices.Contains(s.Words(), "poison") {
			return errors.New("poisoned")
		}
		s.Tokens[0].Head = document.Root
	}
	return nil
}

// SlowRunner has one worker, whose model takes a second for each batch and fails on the word "poison".
func SlowRunner(t *testing.T) *stages.Runner {
	t.Helper()
	cfg := config.Default()
	cfg.Model.Workers = 1
	runner, err := stages.New(cfg, stages.Options{Model: slowModel{}})
	if err != nil {
		t.Fatal(err)
	}
	return runner
}

// Line is a record of JSON Lines.
func Line(id, text string) string { return fmt.Sprintf(`{"id": %q, "text": %q}`+"\n", id, text) }
