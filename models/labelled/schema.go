package labelled

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"factmill/document"
)

// SchemaOf lists, sorted, the labels that the examples use.
func SchemaOf(examples []Example) document.Schema {
	entities, relations, roles := map[string]bool{}, map[string]bool{}, map[string]map[string]bool{}
	for _, example := range examples {
		for _, entity := range example.Entities {
			for _, name := range entity.Types {
				entities[name] = true
			}
		}
		for _, relation := range example.Relations {
			relations[relation.Type] = true
		}
		for _, event := range example.Events {
			if roles[event.Type] == nil {
				roles[event.Type] = map[string]bool{}
			}
			for _, argument := range event.Arguments {
				roles[event.Type][argument.Role] = true
			}
		}
	}
	sorted := func(set map[string]bool) []string { return slices.Sorted(maps.Keys(set)) }
	schema := document.Schema{Entities: sorted(entities), Relations: sorted(relations)}
	for _, name := range slices.Sorted(maps.Keys(roles)) {
		schema.Events = append(schema.Events, document.EventType{Name: name, Roles: sorted(roles[name])})
	}
	return schema
}

// Widen returns a schema with the examples' further labels after its own.
func Widen(schema document.Schema, examples []Example) document.Schema {
	used := SchemaOf(examples)
	schema.Entities, schema.Relations = union(schema.Entities, used.Entities...), union(schema.Relations, used.Relations...)
	schema.Events = slices.Clone(schema.Events)
	for _, example := range examples {
		for _, event := range example.Events {
			at := slices.IndexFunc(schema.Events, func(e document.EventType) bool { return e.Name == event.Type })
			if at < 0 {
				at, schema.Events = len(schema.Events), append(schema.Events, document.EventType{Name: event.Type, Roles: []string{}})
			}
			eventType := &schema.Events[at]
			for _, argument := range event.Arguments {
				if argument.Role != TimeRole || !schema.Judges {
					eventType.Roles = union(eventType.Roles, argument.Role)
				}
			}
			if schema.Judges && event.Subtype != "" {
				eventType.Subtypes = union(eventType.Subtypes, event.Subtype)
			}
		}
	}
	return schema
}

// union leaves the first list's memory as it is.
func union(labels []string, more ...string) []string {
	for _, label := range more {
		if !slices.Contains(labels, label) {
			labels = append(slices.Clip(labels), label)
		}
	}
	return labels
}

// Check reports each label of the example that the schema lacks.
func (e *Example) Check(schema document.Schema) error {
	var faults []error
	known := func(what, label string, labels []string) bool {
		found := slices.Contains(labels, label)
		if !found {
			faults = append(faults, fmt.Errorf("%s %q is not one of %s", what, label, strings.Join(labels, ", ")))
		}
		return found
	}
	for _, entity := range e.Entities {
		for _, name := range entity.Types {
			known("entity type", name, schema.Entities)
		}
	}
	for _, relation := range e.Relations {
		known("relation type", relation.Type, schema.Relations)
	}
	var events []string
	for _, event := range schema.Events {
		events = append(events, event.Name)
	}
	for _, event := range e.Events {
		if !known("event type", event.Type, events) {
			continue
		}
		for _, argument := range event.Arguments {
			if argument.Role != TimeRole || !e.Marked.Judged {
				known(event.Type+" role", argument.Role, schema.Events[slices.Index(events, event.Type)].Roles)
			}
		}
	}
	return errors.Join(faults...)
}
