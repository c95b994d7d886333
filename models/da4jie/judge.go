package da4jie

import (
	"slices"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// The heads in this file say what kind of event a trigger is, and whether an event
// or a relation holds. They exist only in a model whose schema Judges.

// statusColumns follow the relation head's types: a score for each factuality, and two for whether it has ended.
const statusColumns = 5 + 2

// timeType is the entity type that can date an event.
const timeType = "TIME"

func (m *Extractor) isTime(role string) bool { return m.schema.Judges && role == labelled.TimeRole }

// relationScores are the relation head's outputs, each [pairs, classes].
type relationScores struct{ types, factuality, former tensor.Tensor }

func (m *Extractor) scoreRelations(b batch, entities instances, pairs []pair) relationScores {
	all, types, degrees := m.relation.score(b, entities, entities, pairs), 1+len(m.schema.Relations), len(document.Factualities)
	if !m.schema.Judges {
		return relationScores{types: all}
	}
	return relationScores{all.Narrow(1, 0, types), all.Narrow(1, types, degrees), all.Narrow(1, types+degrees, 2)}
}

// statuses returns each pair's.
func (m *Extractor) statuses(scores relationScores, pairs int) []document.Status {
	statuses := make([]document.Status, pairs)
	if m.schema.Judges {
		factuality, former := scores.factuality.Floats(), scores.former.Floats()
		for i := range statuses {
			statuses[i] = document.Status{Factuality: likeliest(factuality, i), Former: nn.ArgMax(row(former, i, 2)) == 1}
		}
	}
	return statuses
}

func likeliest(factualities []float32, index int) document.Factuality {
	return document.Factualities[nn.ArgMax(row(factualities, index, len(document.Factualities)))]
}

// subtypeScores rules out the subtypes of other event types. types has each trigger's.
func (m *Extractor) subtypeScores(triggers instances, types []int) tensor.Tensor {
	var possible nn.Choices
	for _, event := range types {
		possible.Add(1+len(m.subtypes), func(class int) bool {
			return class == none || slices.Contains(m.schema.Events[event].Subtypes, m.subtypes[class-1])
		})
	}
	return possible.Restrict(m.subtype.Forward(triggers.vectors))
}

func (m *Extractor) judgeEvents(facts []Facts, triggers instances) {
	if !m.schema.Judges || triggers.count == 0 {
		return
	}
	var events []*document.Event
	for _, sentence := range facts {
		for i := range sentence.Events {
			events = append(events, &sentence.Events[i])
		}
	}
	factuality, subtype := m.factuality.Forward(triggers.vectors).Floats(), m.subtypeScores(triggers, m.eventTypes(facts)).Floats()
	for i, event := range events {
		event.Factuality = likeliest(factuality, i)
		if class := nn.ArgMax(row(subtype, i, 1+len(m.subtypes))); class != none {
			event.Subtype = m.subtypes[class-1]
		}
	}
}

func (p Pass) predicates(examples []labelled.Example) instances {
	spans := make([][]document.Words, len(examples))
	for i, example := range examples {
		for _, predicate := range example.Predicates {
			spans[i] = append(spans[i], predicate.Words)
		}
	}
	return p.b.pool(p.m.triggerPool, spans)
}

// judgementLoss sums the losses of the heads in this file.
func (p Pass) judgementLoss(examples []labelled.Example, entities, triggers instances) tensor.Tensor {
	m, loss := p.m, tensor.Zeros(1)
	if !m.schema.Judges {
		return loss
	}
	degrees := len(document.Factualities)
	var ofEvents, subtypes, ofPredicates, notGeneric, ofPairs, former nn.Choices
	var types []int
	var pairs []pair
	for i, example := range examples {
		for _, event := range example.Events {
			types = append(types, m.eventIndex(event.Type))
			ofEvents.AddOne(degrees, slices.Index(document.Factualities, event.Factuality))
			subtypes.Add(1+len(m.subtypes), func(class int) bool {
				return !example.Marked.Judged && event.Subtype == "" || class == 1+slices.Index(m.subtypes, event.Subtype)
			})
		}
		for _, predicate := range example.Predicates {
			// Asked whether it happened, people answer either way for a habit or a truth, so that score is left alone.
			notGeneric.Add(degrees, func(class int) bool { return document.Factualities[class] != document.Generic })
			ofPredicates.Add(degrees, func(class int) bool { return predicate.Happened == (document.Factualities[class] == document.Asserted) })
		}
		for _, relation := range slices.Concat(example.Relations, example.Statuses) {
			if example.Marked.Judged {
				pairs = append(pairs, pair{sentence: i, first: relation.Head, second: relation.Tail})
				ofPairs.AddOne(degrees, slices.Index(document.Factualities, relation.Factuality))
				former.Add(2, func(class int) bool { return relation.Former == (class == 1) })
			}
		}
	}
	if triggers.count > 0 {
		loss = loss.Add(ofEvents.Loss(m.factuality.Forward(triggers.vectors))).Add(subtypes.Loss(m.subtypeScores(triggers, types)).Scale(0.5))
	}
	if predicates := p.predicates(examples); predicates.count > 0 {
		loss = loss.Add(ofPredicates.Loss(notGeneric.Restrict(m.factuality.Forward(predicates.vectors))))
	}
	if len(pairs) > 0 {
		scores := m.scoreRelations(p.b, entities, pairs)
		loss = loss.Add(ofPairs.Loss(scores.factuality)).Add(former.Loss(scores.former))
	}
	return loss
}
