package da4jie

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/models/weights"
)

// class names one output of a head, so that the heads of two schemas can be matched.
// Classes of one kind do the same job for different labels. The zero class is "none", or outside.
type class struct{ kind, label string }

// classes lists the outputs of the heads that depend on the schema, in the order that New gives them.
type classes struct {
	entityTags, triggerTags, entity, trigger, subtype, role []class
	// status follows relation, in one head.
	relation, status []class
}

func classesOf(schema document.Schema) classes {
	each := func(labels []string, kinds ...string) (all []class) {
		for _, label := range labels {
			for _, kind := range kinds {
				all = append(all, class{kind, label})
			}
		}
		return all
	}
	orNone := func(all []class) []class { return append([]class{{}}, all...) }
	c := classes{
		entityTags:  orNone(each(schema.Entities, "begin name", "inside name", "begin", "inside")),
		triggerTags: orNone(each(schema.EventNames(), "begin", "inside")),
		entity:      each(schema.Entities, "type"),
		trigger:     each(schema.EventNames(), "type"),
		relation:    orNone(each(schema.Relations, "type")),
		role:        orNone(each(schema.Roles(), "type")),
		subtype:     orNone(nil),
	}
	for _, event := range schema.Events {
		for _, subtype := range event.Subtypes {
			c.subtype = append(c.subtype, class{"type", event.Name + ":" + subtype})
		}
	}
	if schema.Judges {
		c.role = append(c.role, class{kind: labelled.TimeRole})
		for _, factuality := range document.Factualities {
			c.status = append(c.status, class{"factuality", string(factuality)})
		}
		c.status = append(c.status, class{kind: "current"}, class{kind: "former"})
	}
	return c
}

// rowsOf names the last rows of a parameter, or none if it is the same in every schema.
func (c classes) rowsOf(name string) []class {
	layer := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, HeadPrefix), ".weight"), ".bias")
	return map[string][]class{
		"entity_crf.emit": c.entityTags, "entity_crf.transitions": c.entityTags, "entity.output": c.entity,
		"trigger_crf.emit": c.triggerTags, "trigger_crf.transitions": c.triggerTags, "trigger.output": c.trigger,
		"subtype.output": c.subtype, "relation.classify.output": slices.Concat(c.relation, c.status),
		"role.classify.output": c.role, "role.features": c.trigger,
	}[layer]
}

// Widen serves a trained extractor's weights to one whose schema has more labels, inside a session. Each trained row
// moves to its label's place. A new row starts as the mean of its kind, which wins nowhere, so the answers stay.
func Widen(trained nn.Source, from, to document.Schema) nn.Source {
	before, after := classesOf(from), classesOf(to)
	return func(name string) (weights.Array, bool, error) {
		array, found, err := trained(name)
		old, wider := before.rowsOf(name), after.rowsOf(name)
		if !found || err != nil || len(old) == len(wider) {
			return array, found, err
		}
		if array.Shape[0] == 0 {
			return array, false, nil
		}
		move, shape := mover(array.Shape[0], old, wider), slices.Clone(array.Shape)
		moved := move.MatMul(nn.FromArray(array).Reshape(shape[0], -1))
		if shape[0] = move.Shape()[0]; strings.HasSuffix(name, ".transitions") {
			moved, shape[1] = moved.MatMul(move.Transpose(0, 1)), shape[0]
		}
		return weights.Array{DType: "F32", Shape: shape, Data: moved.Bytes(tensor.Float32)}, true, nil
	}
}

// mover returns the [wider rows, rows] matrix that widens a table whose last rows are the old classes.
func mover(rows int, old, wider []class) tensor.Tensor {
	unnamed := rows - len(old)
	matrix := make([]float32, (unnamed+len(wider))*rows)
	for i := range unnamed {
		matrix[i*rows+i] = 1
	}
	for i, wanted := range wider {
		isNew := !slices.Contains(old, wanted)
		var sources []int
		for k, other := range old {
			if other == wanted || isNew && other.kind == wanted.kind {
				sources = append(sources, k)
			}
		}
		for _, k := range sources {
			matrix[(unnamed+i)*rows+unnamed+k] = 1 / float32(len(sources))
		}
	}
	return tensor.FromFloats(matrix, unnamed+len(wider), rows)
}
