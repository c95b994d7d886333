// Command sheets chooses documents to label, and reads the answers. docs/labelling.md has both formats.
//
//	sheets draw CORPORA WORK     writes WORK/SPLIT-NN.sheet, with the drafts beside each
//	sheets check ANSWER...       reports the faults in WORK/SPLIT-NN.answer
//	sheets store ANSWER...       prints their labels as JSON Lines
//	sheets agree CORPORA         scores the two labellings of the dev set against each other
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"factmill/training/labels"
	"factmill/training/score"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 3 && args[0] == "draw":
		return draw(args[1], args[2])
	case len(args) == 2 && args[0] == "agree":
		first, noFirst := labels.Load(args[1], labels.DevA)
		second, noSecond := labels.Load(args[1], labels.DevB)
		if err := cmp.Or(noFirst, noSecond); err != nil {
			return err
		}
		score.Agreement(labels.Examples(first), labels.Examples(second)).Report(os.Stdout, "dev-b against dev-a", false)
		return nil
	case len(args) > 1 && (args[0] == "check" || args[0] == "store"):
		var faults []error
		for _, path := range args[1:] {
			docs, err := readAnswer(path)
			faults = append(faults, err)
			for i := 0; args[0] == "store" && i < len(docs); i++ {
				faults = append(faults, json.NewEncoder(os.Stdout).Encode(docs[i]))
			}
		}
		return errors.Join(faults...)
	}
	return errors.New("usage: sheets draw CORPORA WORK | check ANSWER... | store ANSWER... | agree CORPORA")
}

func readAnswer(path string) ([]labels.Document, error) {
	answer, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	stored, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".drafts")
	if err != nil {
		return nil, err
	}
	var drafts []draft
	if err := json.Unmarshal(stored, &drafts); err != nil {
		return nil, err
	}
	return parseAnswer(path, string(answer), drafts)
}
