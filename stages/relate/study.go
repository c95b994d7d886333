package relate

import (
	"factmill/config"
	"factmill/document"
	"factmill/models/scorer"
)

// Screening is one direction of a proposed pair, as the screen sees it. Training learns from these.
type Screening struct {
	Example
	Features scorer.Features
	Chance   float64
}

// Study makes a type of some examples, and screens what it proposes in other sentences. The extractor has annotated them all.
func (s *Stage) Study(definition config.RelationType, examples []Example, sentences []*document.Sentence) (screenings []Screening, err error) {
	set := *s.current.Load()
	t, err := prepareType(definition, false, examples, nil, set.model, s.Schema())
	if err != nil {
		return nil, err
	}
	set.types = []*Type{t}
	questions := set.questions(sentences)
	like, err := compareWords(set.model, questions, set.types)
	for i := 0; i < len(questions) && err == nil; i++ {
		q := questions[i]
		for direction, fits := range q.proposals[0].directions {
			if w := q.wordings[direction]; fits && t.reading(direction) == direction {
				features := t.screen.features(w, like[t])
				screenings = append(screenings, Screening{Example{q.sentence, w.ends[0].Words, w.ends[1].Words}, features, t.screener.Probability(features)})
			}
		}
	}
	return screenings, err
}
