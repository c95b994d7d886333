package da4jie

import (
	"slices"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/models/nn"
)

// judgePredicates gives any words the factuality and the time that they would have as triggers.
// The role head needs a type, and gets the one that the word is most like.
func (m *Extractor) judgePredicates(b batch, facts []Facts, entities instances, words [][]document.Words) {
	if !m.schema.Judges {
		return
	}
	predicates := b.pool(m.triggerPool, words)
	if predicates.count == 0 {
		return
	}
	factuality, typeScores := m.factuality.Forward(predicates.vectors).Floats(), m.trigger.Forward(predicates.vectors).Floats()
	var pairs []pair
	var possible nn.Choices
	for i, sentence := range words {
		for k, span := range sentence {
			index := predicates.starts[i] + k
			facts[i].Predicates = append(facts[i].Predicates, document.Event{Trigger: span, Factuality: likeliest(factuality, index)})
			eventType := nn.ArgMax(row(typeScores, index, len(m.schema.Events)))
			for mention, found := range facts[i].Mentions {
				if found.Type == timeType {
					pairs = append(pairs, pair{i, k, mention, eventType})
					possible.Add(1+len(m.roles), func(class int) bool { return m.takes(eventType, class) })
				}
			}
		}
	}
	if len(pairs) == 0 {
		return
	}
	probabilities := possible.Restrict(m.role.score(b, predicates, entities, pairs)).Softmax().Floats()
	best := slices.Repeat([]float32{leastTime}, predicates.count)
	for i, p := range pairs {
		chance, index := row(probabilities, i, 1+len(m.roles))[1+slices.Index(m.roles, labelled.TimeRole)], predicates.starts[p.sentence]+p.first
		if chance > best[index] {
			best[index], facts[p.sentence].Predicates[p.first].Time = chance, facts[p.sentence].Mentions[p.second].Words
		}
	}
}
