package byexample

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"factmill/config"
	"factmill/document"
)

// Hit is a find of some type, written as an example.
type Hit struct {
	Type       string
	Confidence float64
	Example    string
	// Remark says more of the hit in a few words.
	Remark string

	source string
}

// Mark labels some words of a sentence, for config.Marked.
func Mark(s *document.Sentence, words document.Words, label string) config.Mark {
	span := s.SpanOf(words)
	return config.Mark{Span: document.Span{Start: span.Start - s.Start, End: span.End - s.Start}, Label: label}
}

// Preview gathers the hits of types in documents.
type Preview struct {
	// Limit is how many hits of a type are kept. It keeps the least sure ones, which is where the mistakes are.
	Limit int

	documents int
	counts    map[string]int
	hits      map[string][]Hit
}

// Add takes in a document's hits.
func (p *Preview) Add(doc *document.Document, found []Hit) {
	if p.documents++; p.hits == nil {
		p.counts, p.hits = map[string]int{}, map[string][]Hit{}
	}
	for _, hit := range found {
		hit.source = doc.ID
		hits := append(p.hits[hit.Type], hit)
		slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Confidence, a.Confidence) })
		p.hits[hit.Type] = hits[max(0, len(hits)-p.Limit):]
		p.counts[hit.Type]++
	}
}

// Report shows a type's hits as lines that can be pasted under its examples or counterexamples.
func (p *Preview) Report(name string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "  hits: %d, documents: %d", p.counts[name], p.documents)
	if p.counts[name] > p.Limit {
		fmt.Fprintf(&text, "; these are the %d least sure", p.Limit)
	}
	text.WriteString("\n")
	for _, h := range p.hits[name] {
		fmt.Fprintf(&text, "      # %.2f in %s: %s\n      - %s\n", h.Confidence, strconv.Quote(h.source), h.Remark, strconv.Quote(h.Example))
	}
	return text.String()
}
