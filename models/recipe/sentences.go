package recipe

import (
	"bytes"
	"embed"
	"path"

	"factmill/models/corpus"
)

// sentenceFiles were written and labelled by a language model for this project.
// They are the only text with entities, relations and events all marked.
//
//go:embed sentences/*.txt
var sentenceFiles embed.FS

// Sentences returns the bundled sentences, which need no data folder.
func Sentences() (train, dev []corpus.Example, err error) {
	s, err := readSentences("")
	return s.train, s.dev, err
}

func readSentences(string) (splits, error) {
	var s splits
	files, err := sentenceFiles.ReadDir("sentences")
	if err != nil {
		return s, err
	}
	for _, file := range files {
		text, err := sentenceFiles.ReadFile(path.Join("sentences", file.Name()))
		if err != nil {
			return s, err
		}
		examples, err := corpus.ReadMarkup(bytes.NewReader(text), file.Name())
		if err != nil {
			return s, err
		}
		for _, example := range examples {
			s.add(everyTenth(example.Words), example)
		}
	}
	return s, nil
}
