package main

import (
	"path/filepath"
	"strings"
	"testing"

	"factmill/training/sentences"
)

func TestAdaptNeedsOnlyTextAndWritesAModelThatServes(t *testing.T) {
	out := filepath.Join(t.TempDir(), "model")
	if _, _, err := invoke(t, strings.Repeat("This is the one thing that I say. ", 500), "adapt", "-", "--out", out); err == nil || !strings.Contains(err.Error(), "has 1 distinct") {
		t.Errorf("one repeated sentence gave %v", err)
	}
	sentences, _, err := sentences.Read()
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, sentence := range sentences[:100] {
		text.WriteString(strings.Join(sentence.Words, " ") + " ")
	}
	outputOf(t, text.String(), "adapt", "-", "--out", out, "--name", "mine", "--steps", "2")
	lines, _ := extractedLines(t, outputOf(t, "Police arrested Ana Silva.", "extract", "--model", out))
	if len(lines) != 1 || lines[0].Model != "mine" || len(lines[0].Events) != 1 {
		t.Errorf("got %+v", lines)
	}
}
