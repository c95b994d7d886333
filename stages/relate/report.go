package relate

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"factmill/config"
	"factmill/document"
	"factmill/stages/byexample"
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

// Hits returns the relations of an analysed document that examples define, for a preview.
func Hits(doc *document.Document) (hits []byexample.Hit) {
	for _, s := range doc.Sentences {
		for _, r := range s.Relations {
			if r.Stage != document.CausalGF {
				continue
			}
			head, tail := byexample.Mark(s, s.Mentions[r.Head].Words, "head"), byexample.Mark(s, s.Mentions[r.Tail].Words, "tail")
			shares := fmt.Sprintf("context %.0f%%, structure %.0f%%, entities %.0f%%, label %.0f%%", 100*r.Shares.Context, 100*r.Shares.Structure, 100*r.Shares.Entities, 100*r.Shares.Label)
			hits = append(hits, byexample.Hit{Type: r.Type, Confidence: r.Confidence, Example: config.Marked(doc.Slice(s.Span), head, tail), Remark: shares})
		}
	}
	return hits
}
