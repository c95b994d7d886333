package corpus

// HasEntity reports whether an entity type's names, or else its other mentions, are all marked.
func (c Coverage) HasEntity(entityType string, name bool) bool {
	if name {
		return c.Names.Has(entityType)
	}
	return c.Others.Has(entityType)
}
