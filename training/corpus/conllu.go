package corpus

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
)

// The columns of a CoNLL-U word line.
const (
	columnID = iota
	columnForm
	_ // lemma
	columnUPOS
	columnXPOS
	_ // features
	columnHead
	columnDep
	_ // enhanced dependencies
	_ // miscellany
	columnCount
)

// ReadCoNLLU reads a treebank. Its examples have trees and mark nothing else.
// The name stands for the file in errors, and for the document until the first "# newdoc id".
func ReadCoNLLU(reader io.Reader, name string) ([]labelled.Example, error) {
	file := source{reader: reader, name: name}
	var examples []labelled.Example
	current, start, broken := labelled.Example{Document: name}, 0, false
	finish := func() {
		if len(current.Words) > 0 && !broken {
			if err := checkTree(current.Tree); err != nil {
				file.faultAt(start, err)
			}
			examples = append(examples, current)
		}
		current, broken = labelled.Example{Document: current.Document}, false
	}
	for line := range file.lines() {
		switch {
		case strings.TrimSpace(line) == "":
			finish()
		case line[0] == '#':
			if key, id, _ := strings.Cut(line[1:], "="); strings.TrimSpace(key) == "newdoc id" {
				current.Document = strings.TrimSpace(id)
			}
		case !broken:
			if len(current.Words) == 0 {
				start = file.line
			}
			if err := addWordLine(&current, line); err != nil {
				file.fault(err)
				broken = true
			}
		}
	}
	finish()
	return file.result(examples)
}

func addWordLine(e *labelled.Example, line string) error {
	columns := strings.Split(line, "\t")
	if len(columns) < columnCount {
		return fmt.Errorf("a word line needs %d columns separated by tabs, and this has %d", columnCount, len(columns))
	}
	if strings.ContainsAny(columns[columnID], "-.") {
		return nil // a multiword range or an empty node
	}
	if want := strconv.Itoa(len(e.Words) + 1); columns[columnID] != want {
		return fmt.Errorf("word id is %q where %s is due (is a blank line missing before it?)", columns[columnID], want)
	}
	if columns[columnForm] == "" {
		return errors.New("the word is empty")
	}
	head, err := strconv.Atoi(columns[columnHead])
	if err != nil || head < 0 {
		return fmt.Errorf("head %q is not a word id or 0", columns[columnHead])
	}
	e.Words = append(e.Words, columns[columnForm])
	e.Tree = append(e.Tree, document.Arc{Head: head - 1, Dep: columns[columnDep], POS: columns[columnUPOS], Tag: columns[columnXPOS]})
	return nil
}

func checkTree(tree []document.Arc) error {
	roots := 0
	for i, arc := range tree {
		if arc.Head >= len(tree) {
			return fmt.Errorf("word %d has head %d in a sentence of %d words", i+1, arc.Head+1, len(tree))
		}
		if arc.Head == document.Root {
			roots++
		}
	}
	if roots != 1 {
		return fmt.Errorf("the sentence has %d words with head 0, and needs exactly one", roots)
	}
	// Each walk towards the root stops at the first word that some walk has passed.
	walk := make([]int, len(tree))
	for i := range tree {
		at := i
		for ; at != document.Root && walk[at] == 0; at = tree[at].Head {
			walk[at] = i + 1
		}
		if at != document.Root && walk[at] == i+1 {
			return fmt.Errorf("the heads of word %d lead back to it", at+1)
		}
	}
	return nil
}
