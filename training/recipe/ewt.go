package recipe

import (
	"path/filepath"

	"factmill/training/corpus"
)

func readEWT(folder string) (splits, error) {
	train, err := corpus.Read(filepath.Join(folder, "en_ewt-ud-train.conllu.gz"))
	if err != nil {
		return splits{}, err
	}
	dev, err := corpus.Read(filepath.Join(folder, "en_ewt-ud-dev.conllu.gz"))
	return splits{train: train, dev: dev}, err
}
