package labelled

import "factmill/document"

// CoverageOf lists the labels of a schema. Unlike Complete, it says nothing of those that are added later.
func CoverageOf(schema document.Schema) Coverage {
	return Coverage{Names: schema.Entities, Others: schema.Entities, Relations: schema.Relations, Events: schema.EventNames(), Roles: schema.Roles()}
}

// HasEntity reports whether an entity type's names, or else its other mentions, are all marked.
func (c Coverage) HasEntity(entityType string, name bool) bool {
	if name {
		return c.Names.Has(entityType)
	}
	return c.Others.Has(entityType)
}

// HasFacts reports whether the example says anything about entities, relations or events.
func (e Example) HasFacts() bool {
	return len(e.Entities)+len(e.Events)+len(e.Predicates)+len(e.Marked.Names)+len(e.Marked.Others)+len(e.Marked.Events) > 0
}

// HasRole reports whether a role, which may be TimeRole, is marked for all the given events.
func (c Coverage) HasRole(role string) bool {
	if role == TimeRole {
		return c.Judged
	}
	return c.Roles.Has(role)
}
