package da4jie

import (
	"factmill/document"
	"factmill/models/weights"
)

// Facts is what one sentence holds.
type Facts struct {
	Mentions  []document.Mention
	Relations []document.Relation
	Events    []document.Event
}

// Confident returns the facts that reach their thresholds, with calibrated
// confidences in place of raw scores. A link falls with its mention.
func (f Facts) Confident(c weights.Confidence) Facts {
	var kept Facts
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
		for _, argument := range event.Arguments {
			if argument.Confidence, enough = c.Judge(weights.Roles, argument.Role, argument.Confidence); enough && follow(&argument.Mention) {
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
