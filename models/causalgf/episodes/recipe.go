package episodes

import "factmill/models/causalgf/pairs"

// DefaultEncoder is what the shipped weights start from.
const DefaultEncoder = "sentence-transformers/all-MiniLM-L6-v2"

// Recipe returns the phases that made the shipped weights, from the corpora in dir.
func Recipe(dir string) ([]Phase, error) {
	wikipedia, err := pairs.Wikipedia(dir)
	if err != nil {
		return nil, err
	}
	wiki := Source{&wikipedia, Shape{Ways: 8, Pairs: 3, Unrelated: 5}}
	return []Phase{
		{Sources: []Source{wiki}, Steps: 400, Rate: [2]float64{1, 0.8}},
	}, nil
}
