package document

import "slices"

// Schema lists the labels that a model can give. A model carries its own.
type Schema struct {
	Entities  []string    `json:"entities"`
	Relations []string    `json:"relations"`
	Events    []EventType `json:"events"`
}

// EventType is a kind of event and the roles that it takes.
type EventType struct {
	Name  string   `json:"name"`
	Roles []string `json:"roles"`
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
