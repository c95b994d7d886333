package proposals

import (
	"factmill/training/pairs"
	"factmill/training/recipe"
)

// Corpora are what the shipped screen and CausalGF weights learn from.
type Corpora struct {
	// Patterns are invented, and Real is our labels on news and posts.
	Wikipedia, Patterns, Real Source
}

// Read takes them from the folder of corpora.
func Read(dir string) (c Corpora, err error) {
	c = Corpora{Source{PerType: 50, Rounds: 3}, Source{PerType: 30, Rounds: 1}, Source{PerType: 150, Rounds: 14}}
	if c.Wikipedia.Corpus, err = pairs.Wikipedia(dir); err != nil {
		return c, err
	}
	sentences, _, err := recipe.Load(dir, "sentences")
	if err != nil {
		return c, err
	}
	if c.Patterns.Corpus, err = pairs.Patterns(pairs.Fillers(sentences)); err != nil {
		return c, err
	}
	labelled, _, err := recipe.Load(dir, "real")
	c.Real.Corpus = pairs.News("real", labelled)
	return c, err
}
