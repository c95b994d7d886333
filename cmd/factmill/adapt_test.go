package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"factmill/adapt/adapttest"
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
	for _, sentence := range sentences[:adapttest.Sentences] {
		text.WriteString(strings.Join(sentence.Words, " ") + " ")
	}
	pupil, teacher := adapttest.PupilAndTeacher(t)
	if _, _, err := invoke(t, text.String(), "adapt", "-", "--model", pupil, "--out", out); err == nil || !strings.Contains(err.Error(), "nothing to learn from") {
		t.Errorf("a user's own model without a teacher gave %v", err)
	}
	outputOf(t, text.String(), "adapt", "-", "--model", pupil, "--teacher", teacher, "--out", out, "--name", "mine", "--steps", fmt.Sprint(adapttest.Steps))
	lines, _ := extractedLines(t, outputOf(t, "Police arrested Ana Silva.", "extract", "--model", out))
	if len(lines) != 1 || lines[0].Model != "mine" || len(lines[0].Events) != 1 {
		t.Errorf("got %+v", lines)
	}
}
