// Package sentences holds the bundled sentences, which need no data folder.
// A language model wrote and labelled them for this project.
package sentences

import (
	"bytes"
	"embed"
	"io/fs"

	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

//go:embed *.txt judged
var folder embed.FS

// Read returns the sentences, with a tenth set aside for scoring.
func Read() (train, dev []labelled.Example, err error) {
	examples, err := readAll("*.txt")
	if err != nil {
		return nil, nil, err
	}
	for _, example := range examples {
		if corpus.EveryTenth(example.Words) {
			dev = append(dev, example)
		} else {
			train = append(train, example)
		}
	}
	// The sentences say nothing about a label that none of them has.
	known := labelled.SchemaOf(train)
	marked := labelled.Coverage{Names: known.Entities, Others: known.Entities, Relations: known.Relations, Roles: known.Roles()}
	for _, event := range known.Events {
		marked.Events = append(marked.Events, event.Name)
	}
	for _, split := range [][]labelled.Example{train, dev} {
		for i := range split {
			split[i].Marked = marked
		}
	}
	return train, dev, nil
}

// Judged returns the sentences that have every label of the default model. They show what real text has too little of.
func Judged() ([]labelled.Example, error) { return readAll("judged/*.txt") }

func readAll(pattern string) (all []labelled.Example, err error) {
	names, err := fs.Glob(folder, pattern)
	for _, name := range names {
		text, err := folder.ReadFile(name)
		if err != nil {
			return nil, err
		}
		examples, err := corpus.ReadMarkup(bytes.NewReader(text), name)
		if err != nil {
			return nil, err
		}
		for _, example := range examples {
			labels.SetStatusesApart(&example)
			corpus.Settle(&example)
			all = append(all, example)
		}
	}
	return all, err
}
