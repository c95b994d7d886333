package adapt

import (
	"math"
	"math/rand/v2"
	"slices"

	"factmill/models/corpus"
	"factmill/models/joint"
	"factmill/models/train"
	"factmill/models/weights"
)

const (
	// entitySlant is added to the log-odds of the teacher's entities. Away from its source, a model takes capitals for names too readily.
	entitySlant = -0.5
	// sharpness multiplies the log-odds, which settles some of the teacher's doubt.
	sharpness = 2
	// hiddenShare of the words are hidden from the student, so that it has to learn from the rest.
	hiddenShare = 0.05
)

// selfLabelled returns disturbed copies of sentences, with labels drawn from a teacher's entities and
// triggers. Its relations and roles are too noisy: they cost more on the source than they gave on the target.
func selfLabelled(teacher *joint.Model, examples []corpus.Example, random *rand.Rand) ([]corpus.Example, error) {
	takes := func(score, slant float64) bool {
		return random.Float64() < 1/(1+math.Exp(-sharpness*(weights.Logit(score)+slant)))
	}
	analyses, err := teacher.Propose(corpus.WordsOf(examples))
	labelled := make([]corpus.Example, len(analyses))
	for i, analysis := range analyses {
		e := &labelled[i]
		e.Words, e.Marked = disturbed(examples[i].Words, random), corpus.Coverage{Names: corpus.All, Others: corpus.All, Events: corpus.All}
		for _, mention := range analysis.Mentions {
			if takes(mention.Confidence, entitySlant) {
				e.Entities = append(e.Entities, corpus.Entity{Words: mention.Words, Types: []string{mention.Type}, Kind: mention.Kind})
			}
		}
		for _, event := range analysis.Events {
			if takes(event.Confidence, 0) {
				e.Events = append(e.Events, corpus.Event{Trigger: event.Trigger, Type: event.Type})
			}
		}
	}
	return labelled, err
}

func disturbed(words []string, random *rand.Rand) []string {
	words = slices.Clone(train.Recase(words, random))
	for i := range words {
		if random.Float64() < hiddenShare {
			words[i] = "_"
		}
	}
	return words
}
