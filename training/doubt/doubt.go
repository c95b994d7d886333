// Package doubt chooses the sentences whose correction would teach a model most.
package doubt

import (
	"strings"

	"factmill/document"
	"factmill/models/da4jie"
	"factmill/models/weights"
)

// doubts gives the chance that the model is wrong about each fact of a sentence.
// The key is the same wherever the same words are in question.
type doubts map[string]float64

// linkWeight is low because links are many, and often fall with a wrong mention or trigger.
const linkWeight = 0.3

// doubtsOf reads facts with raw scores. One that is reported may be false, and one that is not may be true.
func doubtsOf(words []string, raw da4jie.Facts, confidence weights.Confidence) doubts {
	found := doubts{}
	add := func(task, label string, score, weight float64, spans ...document.Words) {
		chance, reported := confidence.Judge(task, label, score)
		if reported {
			chance = 1 - chance
		}
		key := task
		for _, span := range spans {
			key += "\t" + strings.ToLower(strings.Join(words[span.First:span.End], " "))
		}
		// Squaring puts one open question above many facts that are nearly sure.
		found[key] = max(found[key], weight*chance*chance)
	}
	for _, mention := range raw.Mentions {
		add(weights.Entities, mention.Type, mention.Confidence, 1, mention.Words)
	}
	for _, relation := range raw.Relations {
		add(weights.Relations, relation.Type, relation.Confidence, linkWeight, raw.Mentions[relation.Head].Words, raw.Mentions[relation.Tail].Words)
	}
	for _, event := range raw.Events {
		add(weights.Events, event.Type, event.Confidence, 1, event.Trigger)
		for _, argument := range event.Arguments {
			add(weights.Roles, argument.Role, argument.Confidence, linkWeight, event.Trigger, raw.Mentions[argument.Mention].Words)
		}
	}
	return found
}
