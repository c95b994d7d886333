package adapt

import (
	"math/rand/v2"
	"slices"

	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/weights"
	"factmill/training/train"
)

// These turn the teacher's score into the chance that its find becomes a label. The slope settles some of its
// doubt. Entities need more, since away from its source a model takes capitals for names too readily.
var entityChance, eventChance = weights.Calibration{Slope: 2, Shift: -1}, weights.Calibration{Slope: 2}

// hiddenShare of the words are hidden from the student, so that it has to learn from the rest.
const hiddenShare = 0.05

// selfLabelled returns disturbed copies of sentences, with labels drawn from a teacher's entities and
// triggers. Its relations and roles are too noisy: they cost more on the source than they gave on the target.
func selfLabelled(teacher *joint.Model, examples []labelled.Example, random *rand.Rand) ([]labelled.Example, error) {
	analyses, err := teacher.Propose(labelled.WordsOf(examples))
	copies := make([]labelled.Example, len(analyses))
	for i, analysis := range analyses {
		e := &copies[i]
		e.Words, e.Marked = disturbed(examples[i].Words, random), labelled.Coverage{Names: labelled.All, Others: labelled.All, Events: labelled.All}
		for _, mention := range analysis.Mentions {
			if random.Float64() < entityChance.Apply(mention.Confidence) {
				e.Entities = append(e.Entities, labelled.Entity{Words: mention.Words, Types: []string{mention.Type}, Kind: mention.Kind})
			}
		}
		for _, event := range analysis.Events {
			if random.Float64() < eventChance.Apply(event.Confidence) {
				e.Events = append(e.Events, labelled.Event{Trigger: event.Trigger, Type: event.Type})
			}
		}
	}
	return copies, err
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
