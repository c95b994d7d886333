package adapt

import (
	"math"
	"math/rand/v2"
	"slices"

	"factmill/models/corpus"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/train"
	"factmill/models/weights"
)

// slant turns a teacher's score into the chance that its find becomes a label. Drawing
// the labels passes the teacher's doubt on, where a threshold would make the student sure.
type slant struct {
	// entities and events are added to the log-odds, which are then divided by temperature.
	entities, events, temperature float64
}

var (
	// On source text the student should stay as it is. Fewer events there offset those that the target adds.
	sourceSlant = slant{entities: 0, events: -0.7, temperature: 1}
	// Away from its source, a model takes capitals for names too readily, and misses events.
	targetSlant = slant{entities: -0.3, events: 0.7, temperature: 0.5}
)

// hiddenShare of the target's words are hidden from the student.
const hiddenShare = 0.05

// label gives the examples that have no labels a teacher's entities and triggers. Its relations
// and roles are too noisy to learn from: they cost more on the source than they gave on the target.
func label(teacher *joint.Model, examples []corpus.Example, s slant, random *rand.Rand) error {
	var blank []*corpus.Example
	var sentences [][]string
	for i, example := range examples {
		if !example.HasFacts() {
			blank, sentences = append(blank, &examples[i]), append(sentences, example.Words)
		}
	}
	analyses, err := teacher.Propose(sentences)
	for i, analysis := range analyses {
		*blank[i] = s.draw(sentences[i], analysis.Facts, random)
	}
	return err
}

func (s slant) draw(words []string, facts da4jie.Facts, random *rand.Rand) corpus.Example {
	takes := func(score, shift float64) bool {
		return random.Float64() < 1/(1+math.Exp(-(weights.Logit(score)+shift)/s.temperature))
	}
	e := corpus.Example{Words: words, Marked: corpus.Coverage{Names: corpus.All, Others: corpus.All, Events: corpus.All}}
	for _, mention := range facts.Mentions {
		if takes(mention.Confidence, s.entities) {
			e.Entities = append(e.Entities, corpus.Entity{Words: mention.Words, Types: []string{mention.Type}, Kind: mention.Kind})
		}
	}
	for _, event := range facts.Events {
		if takes(event.Confidence, s.events) {
			e.Events = append(e.Events, corpus.Event{Trigger: event.Trigger, Type: event.Type})
		}
	}
	return e
}

// disturb hides from the student some of what the teacher went by, so that it has to learn the rest.
func disturb(examples []corpus.Example, random *rand.Rand) {
	for i := range examples {
		words := slices.Clone(train.Recase(examples[i].Words, random))
		for k := range words {
			if random.Float64() < hiddenShare {
				words[k] = "_"
			}
		}
		examples[i].Words = words
	}
}
