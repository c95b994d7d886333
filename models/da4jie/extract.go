package da4jie

import (
	"math"
	"slices"

	"factmill/document"
	"factmill/models/encoder"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// least is the raw score below which a candidate is not worth returning.
const least = 0.1

// Extract returns each sentence's candidates that fit the allowed types, with raw scores, and judges its predicates.
func (m *Extractor) Extract(e encoder.Encoding, trees [][]document.Arc, allowed Allowed, predicates [][]document.Words) []Facts {
	defer tensor.Open().Close()
	b := m.read(e, trees)
	facts := make([]Facts, len(trees))
	entities, triggers := m.findMentions(b, facts), m.findEvents(b, facts)
	m.findRelations(b, facts, entities, allowed)
	m.judgeEvents(facts, triggers)
	m.findArguments(b, facts, triggers, entities, allowed)
	m.judgePredicates(b, facts, entities, predicates)
	return facts
}

// proposal is a span with the CRF's probability for each type.
type proposal struct {
	sentence int
	span     document.Words
	types    []float64
	total    float64
}

// propose returns the best tagging's spans. Each type has perType classes.
func (t tagged) propose(perType int) (proposals []proposal, spans [][]document.Words) {
	spans = make([][]document.Words, len(t.lengths))
	for i := range t.lengths {
		best := t.spans(i)
		if len(best) == 0 {
			continue
		}
		all := t.sum(t.sentence(t.scores, i), nil)
		for _, span := range best {
			p := proposal{sentence: i, span: span, types: make([]float64, t.classes/perType)}
			for class := range t.classes {
				probability := all.probability(span, class)
				p.types[class/perType] += probability
				p.total += probability
			}
			if p.total >= least {
				proposals, spans[i] = append(proposals, p), append(spans[i], span)
			}
		}
	}
	return proposals, spans
}

// choose lets the CRF and the head vote equally on the type. Doubt between two
// types, as for a "visit", costs less than doubt that anything is there.
func (p proposal) choose(head []float32) (best int, confidence float64) {
	for class := range p.types {
		p.types[class] = (p.types[class] + p.total*float64(head[class])) / 2
	}
	best = nn.ArgMax(p.types)
	return best, min(math.Sqrt(p.total*p.types[best]), 1)
}

func (m *Extractor) findMentions(b batch, facts []Facts) instances {
	proposals, spans := b.entities.propose(2)
	found := b.pool(m.entityPool, spans)
	if found.count == 0 {
		return found
	}
	types, kind := m.entity.Forward(found.vectors).Softmax().Floats(), m.kind.Forward(found.vectors).Floats()
	for i, p := range proposals {
		best, confidence := p.choose(row(types, i, len(p.types)))
		facts[p.sentence].Mentions = append(facts[p.sentence].Mentions, document.Mention{
			Words: p.span, Type: m.schema.Entities[best], Kind: kinds[nn.ArgMax(row(kind, i, len(kinds)))], Confidence: confidence,
		})
	}
	return found
}

func (m *Extractor) findEvents(b batch, facts []Facts) instances {
	proposals, spans := b.triggers.propose(1)
	found := b.pool(m.triggerPool, spans)
	if found.count == 0 {
		return found
	}
	types := m.trigger.Forward(found.vectors).Softmax().Floats()
	for i, p := range proposals {
		best, confidence := p.choose(row(types, i, len(p.types)))
		facts[p.sentence].Events = append(facts[p.sentence].Events, document.Event{
			Trigger: p.span, Type: m.schema.Events[best].Name, Confidence: confidence,
		})
	}
	return found
}

// bestLabel returns the likeliest fitting label and its probability, which is zero if none fits.
func bestLabel(probabilities []float32, labels []string, fits func(label string) bool) (best string, confidence float64) {
	for i, label := range labels {
		if p := float64(probabilities[1+i]); p > confidence && fits(label) {
			best, confidence = label, p
		}
	}
	return best, confidence
}

func (m *Extractor) findRelations(b batch, facts []Facts, entities instances, allowed Allowed) {
	pairs := orderedPairs(entities)
	if len(pairs) == 0 || len(m.schema.Relations) == 0 {
		return
	}
	scores := m.scoreRelations(b, entities, pairs)
	probabilities, statuses := scores.types.Softmax().Floats(), m.statuses(scores, len(pairs))
	for i, p := range pairs {
		facts[p.sentence].noteStatus(p.first, p.second, statuses[i])
	}
	relation := func(index int) document.Relation {
		p := pairs[index]
		mentions := facts[p.sentence].Mentions
		label, confidence := bestLabel(row(probabilities, index, 1+len(m.schema.Relations)), m.schema.Relations, func(label string) bool {
			return allowed.fits(label, headSlot, mentions[p.first].Type) && allowed.fits(label, tailSlot, mentions[p.second].Type)
		})
		return document.Relation{Type: label, Head: p.first, Tail: p.second, Stage: document.DA4JIE, Confidence: confidence, Status: statuses[index]}
	}
	// Two mentions get one relation, in the likelier direction.
	for i := 0; i < len(pairs); i += 2 {
		best := relation(i)
		if reverse := relation(i + 1); reverse.Confidence > best.Confidence {
			best = reverse
		}
		if sentence := &facts[pairs[i].sentence]; best.Confidence >= least {
			sentence.Relations = append(sentence.Relations, best)
		}
	}
}

func (m *Extractor) findArguments(b batch, facts []Facts, triggers, entities instances, allowed Allowed) {
	pairs, possible := m.rolePairs(triggers, entities, m.eventTypes(facts))
	if len(pairs) == 0 {
		return
	}
	probabilities := possible.Restrict(m.role.score(b, triggers, entities, pairs)).Softmax().Floats()
	for i, p := range pairs {
		event, mention := &facts[p.sentence].Events[p.first], facts[p.sentence].Mentions[p.second]
		role, confidence := bestLabel(row(probabilities, i, 1+len(m.roles)), m.roles, func(role string) bool {
			if m.schema.Judges && (m.isTime(role) || mention.Type == timeType) {
				return m.isTime(role) && mention.Type == timeType
			}
			return slices.Contains(m.schema.Events[p.event].Roles, role) && allowed.fits(event.Type, role, mention.Type)
		})
		if confidence >= least {
			event.Arguments = append(event.Arguments, document.Argument{Role: role, Mention: p.second, Confidence: confidence})
		}
	}
}

// orderedPairs lists each two mentions of a sentence in one direction, and then in the other.
func orderedPairs(entities instances) (pairs []pair) {
	for i, sentence := range entities.spans {
		for head := range sentence {
			for tail := range head {
				pairs = append(pairs, pair{sentence: i, first: tail, second: head}, pair{sentence: i, first: head, second: tail})
			}
		}
	}
	return pairs
}

// eventTypes lists the type of each event, sentence after sentence.
func (m *Extractor) eventTypes(facts []Facts) (types []int) {
	for _, sentence := range facts {
		for _, event := range sentence.Events {
			types = append(types, m.eventIndex(event.Type))
		}
	}
	return types
}

// rolePairs lists each trigger with each mention of its sentence, and the roles that its type takes.
func (m *Extractor) rolePairs(triggers, entities instances, types []int) (pairs []pair, possible nn.Choices) {
	for i, sentence := range triggers.spans {
		for k := range sentence {
			eventType := types[triggers.starts[i]+k]
			for mention := range entities.spans[i] {
				pairs = append(pairs, pair{i, k, mention, eventType})
				possible.Add(1+len(m.roles), func(class int) bool { return m.takes(eventType, class) })
			}
		}
	}
	return pairs, possible
}
