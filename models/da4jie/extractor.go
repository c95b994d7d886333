// Package da4jie is the joint extractor of entities, triggers, relations and
// roles from "Unsupervised Domain Adaptation for Joint Information Extraction"
// (Ngo, Min and Nguyen, 2022).
package da4jie

import (
	"slices"

	"factmill/document"
	"factmill/models/encoder"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/tensor"
)

const (
	// none is the first class of the relation and role heads.
	none       = 0
	spanHidden = 128
)

var kinds = []document.Kind{document.Name, document.Nominal, document.Pronoun}

// Each entity type has two CRF classes, because many corpora mark names alone.
func entityClass(entityType int, name bool) int {
	if name {
		return 2 * entityType
	}
	return 2*entityType + 1
}

// Extractor is DA4JIE above the encoder.
type Extractor struct {
	schema document.Schema
	// roles ends with labelled.TimeRole if the schema Judges.
	roles []string
	// subtypes lists those of all event types.
	subtypes []string
	depth    int

	cisl                    cisl
	entityCRF, triggerCRF   crf
	entityPool, triggerPool pooler
	entity, kind, trigger   nn.MLP
	relation, role          pairScorer
	// factuality and subtype are there if the schema Judges.
	factuality, subtype nn.MLP
}

// New builds an extractor for a schema and a parser's relations, without the named Parts of CiSL.
func New(p *nn.Params, bert *encoder.BERT, schema document.Schema, deps, without []string) *Extractor {
	hidden, roles := bert.Config.Hidden, schema.Roles()
	relations := 1 + len(schema.Relations)
	if schema.Judges {
		roles, relations = append(roles, labelled.TimeRole), relations+statusColumns
	}
	m := &Extractor{
		schema: schema, roles: roles, depth: bert.Config.Layers,
		cisl:        newCiSL(p, bert, deps, without),
		entityCRF:   newCRF(p, HeadPrefix+"entity_crf", hidden, 2*len(schema.Entities), 0.5),
		triggerCRF:  newCRF(p, HeadPrefix+"trigger_crf", hidden, len(schema.Events), 1.5),
		entityPool:  newPooler(p, "cisl.entity_pool"),
		triggerPool: newPooler(p, "cisl.trigger_pool"),
		entity:      nn.NewMLP(p, HeadPrefix+"entity", hidden, spanHidden, len(schema.Entities)),
		kind:        nn.NewMLP(p, HeadPrefix+"kind", hidden, spanHidden/4, len(kinds)),
		trigger:     nn.NewMLP(p, HeadPrefix+"trigger", hidden, spanHidden, len(schema.Events)),
		relation:    newPairScorer(p, HeadPrefix+"relation", hidden, deps, 1, relations),
		role:        newPairScorer(p, HeadPrefix+"role", hidden, deps, len(schema.Events), 1+len(roles)),
	}
	if schema.Judges {
		for _, event := range schema.Events {
			m.subtypes = append(m.subtypes, event.Subtypes...)
		}
		m.factuality = nn.NewMLP(p, HeadPrefix+"factuality", hidden, spanHidden, len(document.Factualities))
		m.subtype = nn.NewMLP(p, HeadPrefix+"subtype", hidden, spanHidden, 1+len(m.subtypes))
	}
	return m
}

// HeadPrefix starts the names of the parameters that belong to one schema.
const HeadPrefix = "heads."

// batch is what training and extraction both start from.
type batch struct {
	trees [][]document.Arc
	// graph conditions the pooling, unless it is nil.
	graph *graph
	// x is the paper's X_ci: [rows, words, hidden].
	x, beforeDropout   tensor.Tensor
	entities, triggers tagged
}

func (m *Extractor) read(e encoder.Encoding, trees [][]document.Arc) batch {
	b := batch{trees: trees, x: e.Words(m.depth)}
	if nodes, pooling := m.cisl.has(nodesPart), m.cisl.has(poolingPart); nodes || pooling {
		g := m.cisl.fuse(e, trees)
		if nodes {
			b.x = b.x.Add(m.cisl.project.Forward(g.nodes))
		}
		if pooling {
			b.graph = &g
		}
	}
	b.beforeDropout, b.x = b.x, b.x.Dropout(0.1)
	b.entities, b.triggers = m.entityCRF.tag(b.x, e.Lengths), m.triggerCRF.tag(b.x, e.Lengths)
	return b
}

func (b batch) pool(p pooler, spans [][]document.Words) instances {
	found := instances{spans: spans}
	for _, sentence := range spans {
		found.starts = append(found.starts, found.count)
		found.count += len(sentence)
	}
	if found.count > 0 {
		found.vectors = p.pool(b.x, spans, b.graph)
	}
	return found
}

func (m *Extractor) eventIndex(name string) int {
	return slices.IndexFunc(m.schema.Events, func(e document.EventType) bool { return e.Name == name })
}

// takes reports whether an event type has a class of the role head.
func (m *Extractor) takes(event, class int) bool {
	return class == none || m.isTime(m.roles[class-1]) || slices.Contains(m.schema.Events[event].Roles, m.roles[class-1])
}
