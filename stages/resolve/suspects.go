package resolve

import (
	"slices"

	"factmill/document"
)

// leastBlame is the product of an event's confidence and its role's that counts as sure.
const leastBlame = 0.75

// clearDoubtfulSuspects takes a named person out of every role such as attacker or arrested, unless
// the document gives them one such role surely. To blame the wrong person is worse than to blame nobody.
func clearDoubtfulSuspects(sentences []*sentence) {
	nameOf := func(s *sentence, event document.Event, argument document.Argument) string {
		if sideOf(event.Type, argument.Role) != suspect || s.class(argument.Mention) != person {
			return ""
		}
		return s.Mentions[argument.Mention].Canonical
	}
	sure := set{"": true}
	for _, s := range sentences {
		for _, event := range s.Events {
			for _, argument := range event.Arguments {
				// A model without heads that judge was calibrated on corpora with gaps, and is seldom so sure.
				if !s.Judged || event.Confidence*argument.Confidence >= leastBlame {
					sure[nameOf(s, event, argument)] = true
				}
			}
		}
	}
	for _, s := range sentences {
		for i, event := range s.Events {
			s.Events[i].Arguments = slices.DeleteFunc(event.Arguments, func(argument document.Argument) bool { return !sure[nameOf(s, event, argument)] })
		}
	}
}
