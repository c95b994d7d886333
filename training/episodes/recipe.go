package episodes

import "factmill/training/pairs"

// DefaultEncoder is what the shipped weights start from.
const DefaultEncoder = "sentence-transformers/all-MiniLM-L6-v2"

// DefaultPullBack did best of 0, 0.3 and 0.5 on types that training never saw.
const DefaultPullBack = 0.3

// OnOne returns the phases for a corpus of the user's. A few episodes after the pull let the heads follow it.
func OnOne(source Source, steps int, pullBack float64) []Phase {
	phases := []Phase{{Sources: []Source{source}, Steps: steps, Rate: [2]float64{1, 0}}}
	if pullBack > 0 {
		phases = append(phases, Phase{Sources: []Source{source}, Steps: 1 + steps/20, Rate: [2]float64{2, 0}, PullBack: pullBack})
	}
	return phases
}

// Recipe returns the phases that made the shipped weights. labelled has the false hits of the proposal step.
func Recipe(wikipedia, invented, labelled pairs.Corpus) []Phase {
	wiki := Source{&wikipedia, Shape{Ways: 8, Pairs: 3, Unrelated: 5}}
	decoys := Source{new(wikipedia.WithDecoys()), Shape{Ways: 8, Pairs: 3, Unrelated: 9}}
	patterns := Source{&invented, Shape{Ways: 8, Pairs: 3, Unrelated: 12}}
	news := Source{&labelled, Shape{Ways: 6, Pairs: 3, Unrelated: 12}}
	mixed := []Source{decoys, patterns, news, decoys, news, patterns}
	return []Phase{
		{Sources: []Source{wiki, decoys}, Steps: 1400, Rate: [2]float64{1, 0.6}},
		{Sources: mixed, Steps: 1400, Rate: [2]float64{0.6, 0}},
		{Sources: mixed, Steps: 150, Rate: [2]float64{2, 0}, PullBack: DefaultPullBack},
	}
}
