package da4jie

import (
	"slices"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/models/weights"
)

// Facts is what one sentence holds.
type Facts struct {
	Mentions  []document.Mention
	Relations []document.Relation
	Events    []document.Event
	// Predicates and Statuses are as in document.Sentence.
	Predicates []document.Event
	Statuses   map[[2]document.Words]document.Status
}

func (f *Facts) noteStatus(head, tail int, status document.Status) {
	usual := status.Factuality == "" || status == document.Status{Factuality: document.Asserted}
	if first, second := f.Mentions[head], f.Mentions[tail]; !usual && first.Kind == document.Name && second.Kind == document.Name {
		if f.Statuses == nil {
			f.Statuses = map[[2]document.Words]document.Status{}
		}
		f.Statuses[[2]document.Words{first.Words, second.Words}] = status
	}
}

// leastTime is the raw score that a time expression needs. It is high, as a wrong date is worse than none.
const leastTime = 0.6

// Confident returns the facts that reach their thresholds, with calibrated
// confidences in place of raw scores. A link falls with its mention. Of a
// judged event's time expressions, the likeliest becomes its Time.
func (f Facts) Confident(c weights.Confidence) Facts {
	kept := Facts{Predicates: f.Predicates, Statuses: f.Statuses}
	var enough bool
	moved := map[int]int{}
	for i, mention := range f.Mentions {
		if mention.Confidence, enough = c.Judge(weights.Entities, mention.Type, mention.Confidence); enough {
			moved[i], kept.Mentions = len(kept.Mentions), append(kept.Mentions, mention)
		}
	}
	follow := func(mention *int) (stays bool) {
		*mention, stays = moved[*mention]
		return stays
	}
	for _, relation := range f.Relations {
		relation.Confidence, enough = c.Judge(weights.Relations, relation.Type, relation.Confidence)
		if enough && follow(&relation.Head) && follow(&relation.Tail) {
			kept.Relations = append(kept.Relations, relation)
		}
	}
	for _, event := range f.Events {
		var arguments []document.Argument
		likeliestTime := leastTime
		for _, argument := range event.Arguments {
			if argument.Role == labelled.TimeRole && event.Factuality != "" {
				if argument.Confidence > likeliestTime {
					event.Time, likeliestTime = f.Mentions[argument.Mention].Words, argument.Confidence
				}
			} else if argument.Confidence, enough = c.Judge(weights.Roles, argument.Role, argument.Confidence); enough && follow(&argument.Mention) {
				arguments = append(arguments, argument)
			}
		}
		event.Arguments = arguments
		if event.Confidence, enough = c.Judge(weights.Events, event.Type, event.Confidence); enough {
			kept.Events = append(kept.Events, event)
		}
	}
	return kept
}

// Example takes the facts for the right labels of a sentence. Nothing counts as marked throughout.
func (f Facts) Example(words []string) labelled.Example {
	example := labelled.Example{Words: words}
	for _, mention := range f.Mentions {
		example.Entities = append(example.Entities, labelled.Entity{Words: mention.Words, Types: []string{mention.Type}, Kind: mention.Kind})
	}
	for _, relation := range f.Relations {
		example.Relations = append(example.Relations, labelled.Relation{Type: relation.Type, Head: relation.Head, Tail: relation.Tail, Status: relation.Status})
	}
	for _, event := range f.Events {
		var arguments []labelled.Argument
		for _, argument := range event.Arguments {
			arguments = append(arguments, labelled.Argument{Role: argument.Role, Entity: argument.Mention})
		}
		if time := slices.IndexFunc(f.Mentions, func(m document.Mention) bool { return m.Words == event.Time }); time >= 0 {
			arguments = append(arguments, labelled.Argument{Role: labelled.TimeRole, Entity: time})
		}
		example.Events = append(example.Events, labelled.Event{
			Trigger: event.Trigger, Type: event.Type, Arguments: arguments, Subtype: event.Subtype, Factuality: event.Factuality,
		})
	}
	return example
}
