// Package sentences holds the bundled sentences, which need no data folder.
// A language model wrote and labelled them for this project.
package sentences

import (
	"bytes"
	"embed"

	"factmill/models/labelled"
	"factmill/training/corpus"
)

//go:embed *.txt
var folder embed.FS

// Read returns the sentences, with a tenth set aside for scoring.
func Read() (train, dev []labelled.Example, err error) {
	files, err := folder.ReadDir(".")
	if err != nil {
		return nil, nil, err
	}
	for _, file := range files {
		text, err := folder.ReadFile(file.Name())
		if err != nil {
			return nil, nil, err
		}
		examples, err := corpus.ReadMarkup(bytes.NewReader(text), file.Name())
		if err != nil {
			return nil, nil, err
		}
		for _, example := range examples {
			if corpus.Settle(&example); corpus.EveryTenth(example.Words) {
				dev = append(dev, example)
			} else {
				train = append(train, example)
			}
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
