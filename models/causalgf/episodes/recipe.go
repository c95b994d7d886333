package episodes

import (
	"factmill/models/causalgf/pairs"
	"factmill/models/recipe"
)

// DefaultEncoder is what the shipped weights start from.
const DefaultEncoder = "sentence-transformers/all-MiniLM-L6-v2"

// Recipe returns the phases that made the shipped weights, from the corpora in dir.
func Recipe(dir string) ([]Phase, error) {
	wikipedia, err := pairs.Wikipedia(dir)
	if err != nil {
		return nil, err
	}
	sentences, _, err := recipe.Load(dir, "sentences")
	if err != nil {
		return nil, err
	}
	invented, err := pairs.Patterns(pairs.Fillers(sentences))
	if err != nil {
		return nil, err
	}
	wiki := Source{&wikipedia, Shape{Ways: 8, Pairs: 3, Unrelated: 5}}
	decoys := Source{new(wikipedia.WithDecoys()), Shape{Ways: 8, Pairs: 3, Unrelated: 9}}
	patterns := Source{&invented, Shape{Ways: 8, Pairs: 3, Unrelated: 12}}
	news := Source{new(pairs.News(sentences)), Shape{Ways: 6, Pairs: 3, Unrelated: 10}}
	return []Phase{
		{Sources: []Source{wiki, decoys}, Steps: 1400, Rate: [2]float64{1, 0.6}},
		{Sources: []Source{decoys, patterns, decoys, news, decoys, patterns}, Steps: 1200, Rate: [2]float64{0.6, 0}},
	}, nil
}
