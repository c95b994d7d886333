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
	return train, dev, nil
}
