package recipe

import (
	"path/filepath"

	"factmill/models/labelled"
	"factmill/training/labels"
)

// readReal reads our labels on real text. Their corpora lie beside folder.
func readReal(folder string) (s splits, err error) {
	for split, examples := range map[string]*[]labelled.Example{labels.Train: &s.train, labels.Dev: &s.dev, labels.WorldNews: &s.heldOut} {
		docs, err := labels.Load(filepath.Dir(folder), split)
		if err != nil {
			return s, err
		}
		*examples = labels.Examples(docs)
	}
	return s, nil
}

func readWorldNews(folder string) (splits, error) {
	docs, err := labels.Load(filepath.Dir(folder), labels.WorldNews)
	return splits{dev: labels.Examples(docs)}, err
}
