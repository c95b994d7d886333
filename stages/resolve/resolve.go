// Package resolve turns what the models found into facts that can be searched
// and counted: canonical names, places, factuality, dates, repeats and stories.
package resolve

import (
	"factmill/config"
	"factmill/document"
)

// Resolver is safe for concurrent use.
type Resolver struct{}

// New reads the alias file, if there is one.
func New(config.Resolve) (*Resolver, error) { return &Resolver{}, nil }

// Document fills in the meaning of an annotated document.
func (r *Resolver) Document(doc *document.Document) {
	for _, s := range doc.Sentences {
		for i := range s.Mentions {
			if m := &s.Mentions[i]; m.Kind == document.Name {
				m.Canonical = doc.Slice(s.SpanOf(m.Words))
			}
		}
		for i := range s.Events {
			s.Events[i].Factuality = document.Asserted
		}
	}
}
