package da4jie

import (
	"slices"

	"factmill/document"
	"factmill/models/encoder"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// relationWeight makes up for how few sentences have relations marked.
const relationWeight = 1.5

// Pass is a batch that the extractor has read, inside a session, to learn from it.
type Pass struct {
	m *Extractor
	b batch
}

// Read runs the layers that all losses share.
func (m *Extractor) Read(e encoder.Encoding, trees [][]document.Arc) Pass {
	return Pass{m, m.read(e, trees)}
}

// Sentences counts the batch's sentences.
func (p Pass) Sentences() int { return len(p.b.trees) }

// Loss sums the losses of both CRFs and all the heads. Whatever an example
// leaves unmarked costs nothing. Its labels must be in the schema.
func (p Pass) Loss(examples []labelled.Example) tensor.Tensor {
	m, b := p.m, p.b
	var entityTags, triggerTags [][]float64
	var entitySpans, triggerSpans [][]document.Words
	for i, example := range examples {
		entityTags, triggerTags = append(entityTags, m.entityTags(example)), append(triggerTags, m.triggerTags(example))
		entitySpans = append(entitySpans, candidates(example, b.entities, i))
		var triggers []document.Words
		for _, event := range example.Events {
			triggers = append(triggers, event.Trigger)
		}
		triggerSpans = append(triggerSpans, triggers)
	}
	entities, triggers := b.pool(m.entityPool, entitySpans), b.pool(m.triggerPool, triggerSpans)

	loss := b.entities.loss(entityTags).Add(b.triggers.loss(triggerTags))
	if entities.count > 0 {
		types, kinds := m.entityChoices(examples, entitySpans)
		loss = loss.Add(types.Loss(m.entity.Forward(entities.vectors)).Add(kinds.Loss(m.kind.Forward(entities.vectors))).Scale(0.5))
	}
	if triggers.count > 0 {
		types := m.triggerChoices(examples)
		loss = loss.Add(types.Loss(m.trigger.Forward(triggers.vectors)).Scale(0.5))
	}
	if pairs, right := m.relationChoices(examples); len(pairs) > 0 {
		loss = loss.Add(right.Loss(m.scoreRelations(b, entities, pairs).types).Scale(relationWeight))
	}
	if pairs, possible, right := m.roleChoices(examples, entitySpans); len(pairs) > 0 {
		loss = loss.Add(right.Loss(possible.Restrict(m.role.score(b, triggers, entities, pairs))))
	}
	return loss.Add(p.judgementLoss(examples, entities, triggers))
}

// candidates lists the labelled entities and then the model's own further finds,
// which teach the role head to say no where a corpus marks arguments alone.
func candidates(example labelled.Example, predicted tagged, index int) []document.Words {
	var spans []document.Words
	for _, entity := range example.Entities {
		spans = append(spans, entity.Words)
	}
	if len(example.Events) > 0 && len(example.Marked.Roles) > 0 {
		for _, span := range predicted.spans(index) {
			if !slices.ContainsFunc(spans, span.Overlaps) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

func (m *Extractor) entityChoices(examples []labelled.Example, spans [][]document.Words) (types, kind nn.Choices) {
	for i, example := range examples {
		for k := range spans[i] {
			var entity labelled.Entity
			if k < len(example.Entities) && !example.Entities[k].Unsure {
				entity = example.Entities[k]
			}
			types.Add(len(m.schema.Entities), func(class int) bool { return mayBe(entity, m.schema.Entities[class]) })
			kind.AddOne(len(kinds), slices.Index(kinds, entity.Kind))
		}
	}
	return types, kind
}

func (m *Extractor) triggerChoices(examples []labelled.Example) (types nn.Choices) {
	for _, example := range examples {
		for _, event := range example.Events {
			types.AddOne(len(m.schema.Events), m.eventIndex(event.Type))
		}
	}
	return types
}

func (m *Extractor) relationChoices(examples []labelled.Example) (pairs []pair, right nn.Choices) {
	for i, example := range examples {
		for head := range example.Entities {
			for tail := range example.Entities {
				var given []string
				for _, relation := range example.Relations {
					if relation.Head == head && relation.Tail == tail {
						given = append(given, relation.Type)
					}
				}
				if head != tail && len(given)+len(example.Marked.Relations) > 0 {
					pairs = append(pairs, pair{sentence: i, first: head, second: tail})
					right.Add(1+len(m.schema.Relations), agrees(m.schema.Relations, given, example.Marked.Relations.Has))
				}
			}
		}
	}
	return pairs, right
}

func (m *Extractor) roleChoices(examples []labelled.Example, entities [][]document.Words) (pairs []pair, possible, right nn.Choices) {
	for i, example := range examples {
		for k, event := range example.Events {
			eventType := m.eventIndex(event.Type)
			for entity := range entities[i] {
				var given []string
				for _, argument := range event.Arguments {
					if argument.Entity == entity {
						given = append(given, argument.Role)
					}
				}
				if !event.Unsure && len(given)+len(example.Marked.Roles) > 0 {
					pairs = append(pairs, pair{i, k, entity, eventType})
					possible.Add(1+len(m.roles), func(class int) bool { return m.takes(eventType, class) })
					right.Add(1+len(m.roles), agrees(m.roles, given, example.Marked.HasRole))
				}
			}
		}
	}
	return pairs, possible, right
}

// agrees accepts any of a pair's given labels or, if it has none, no label or an unmarked one.
func agrees(labels, given []string, marked func(label string) bool) func(class int) bool {
	return func(class int) bool {
		if class == none {
			return len(given) == 0
		}
		return slices.Contains(given, labels[class-1]) || len(given) == 0 && !marked(labels[class-1])
	}
}
