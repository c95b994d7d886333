package relate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"factmill/config"
	"factmill/document"
)

// List returns a table of types.
func List(types []*Type) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TYPE\tFROM\tHEAD\tTAIL\tEXAMPLES\tTHRESHOLD\tDESCRIPTION")
	for _, t := range types {
		origin, name := "config", t.Name
		if t.Starter {
			origin = "starter"
		}
		if t.Symmetric {
			name += " (symmetric)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d, %d against\t%.2f\t%s\n", name, origin, t.head, t.tail, len(t.Examples), len(t.Counterexamples), t.Threshold(), t.Description)
	}
	_ = table.Flush()
	return text.String()
}

// CheckReport shows a type's leave-one-out check, with advice on each sentence that fails it.
func (t *Type) CheckReport() (string, error) {
	checks, err := t.LeaveOneOut()
	var lines strings.Builder
	found := 0
	for _, c := range checks {
		verdict, hit := "found", c.Confidence >= t.Threshold()
		switch {
		case c.Counter && hit:
			verdict = "counterexample, needed"
		case c.Counter:
			verdict = "counterexample, rejected anyway"
		case c.Reversed > c.Confidence && c.Reversed >= 0.5:
			verdict = "REVERSED? swap head and tail"
		case !hit:
			verdict = "MISSED: add one worded like it"
		default:
			found++
		}
		fmt.Fprintf(&lines, "  %.2f  %-31s  %s\n", c.Confidence, verdict, c.Example)
	}
	summary := fmt.Sprintf("%d of %d examples are found from the others", found, len(t.Examples))
	if len(t.Examples) == 1 {
		summary = "one example cannot be checked, and finds little; five work well"
	}
	return fmt.Sprintf("%s (%s → %s, threshold %.2f): %s\n%s", t.Name, t.head, t.tail, t.Threshold(), summary, &lines), err
}

// Preview gathers the hits of types in documents.
type Preview struct {
	// Limit is how many hits of a type are kept. It keeps the least sure ones, which is where the mistakes are.
	Limit int

	documents int
	counts    map[string]int
	hits      map[string][]hit
}

type hit struct {
	source  string
	example config.Example
	document.Relation
}

// Add takes in an analysed document.
func (p *Preview) Add(doc *document.Document) {
	if p.documents++; p.hits == nil {
		p.counts, p.hits = map[string]int{}, map[string][]hit{}
	}
	for _, s := range doc.Sentences {
		within := func(mention int) document.Span {
			span := s.SpanOf(s.Mentions[mention].Words)
			return document.Span{Start: span.Start - s.Start, End: span.End - s.Start}
		}
		for _, r := range s.Relations {
			if r.Stage != document.CausalGF {
				continue
			}
			hits := append(p.hits[r.Type], hit{doc.ID, config.MarkExample(doc.Slice(s.Span), within(r.Head), within(r.Tail)), r})
			slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.Confidence, a.Confidence) })
			p.hits[r.Type] = hits[max(0, len(hits)-p.Limit):]
			p.counts[r.Type]++
		}
	}
}

// Report shows a type's hits as lines that can be pasted under its examples or counterexamples.
func (p *Preview) Report(t *Type) string {
	var text strings.Builder
	fmt.Fprintf(&text, "  hits: %d, documents: %d", p.counts[t.Name], p.documents)
	if p.counts[t.Name] > p.Limit {
		fmt.Fprintf(&text, "; these are the %d least sure", p.Limit)
	}
	text.WriteString("\n")
	for _, h := range p.hits[t.Name] {
		fmt.Fprintf(&text, "      # %.2f in %s: context %.0f%%, structure %.0f%%, entities %.0f%%, label %.0f%%\n      - %s\n", h.Confidence, strconv.Quote(h.source),
			100*h.Shares.Context, 100*h.Shares.Structure, 100*h.Shares.Entities, 100*h.Shares.Label, strconv.Quote(string(h.example)))
	}
	return text.String()
}
