package document

import "slices"

// Schema lists the labels that a model can give. A model carries its own.
type Schema struct {
	Entities  []string    `json:"entities"`
	Relations []string    `json:"relations"`
	Events    []EventType `json:"events"`
	// Judges is set if the model gives factuality, and the time expression of each event.
	Judges bool `json:"judges,omitempty"`
}

// EventType is a kind of event and the roles that it takes.
type EventType struct {
	Name  string   `json:"name"`
	Roles []string `json:"roles"`
	// Subtypes are the kinds of it that the model tells apart.
	Subtypes []string `json:"subtypes,omitempty"`
}

// Roles returns every role of the schema, sorted.
func (s Schema) Roles() []string {
	var roles []string
	for _, event := range s.Events {
		roles = append(roles, event.Roles...)
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}

// EventNames returns the names of the event types, in order.
func (s Schema) EventNames() []string {
	names := make([]string, len(s.Events))
	for i, event := range s.Events {
		names[i] = event.Name
	}
	return names
}
