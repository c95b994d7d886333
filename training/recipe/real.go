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

// firstDraw is how many documents were labelled first. Those after them lean further to the rare types.
const firstDraw = 2864

func readFirstDraw(folder string) (splits, error) {
	docs, err := labels.Load(filepath.Dir(folder), labels.Train)
	return splits{train: labels.Examples(docs[:min(len(docs), firstDraw)])}, err
}

func readWorldNews(folder string) (splits, error) {
	docs, err := labels.Load(filepath.Dir(folder), labels.WorldNews)
	return splits{dev: labels.Examples(docs)}, err
}
