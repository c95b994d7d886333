package spot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"factmill/config"
	"factmill/document"
	"factmill/stages/byexample"
)

// Roles lists those that the examples mark, and the place.
func (t *Type) Roles() []string {
	if slices.Contains(t.roles, placeRole) {
		return t.roles
	}
	return append(slices.Clip(t.roles), placeRole)
}

func (t *Type) title() string {
	if t.BuiltIn {
		return t.Name + " (adds to the built-in type)"
	}
	return t.Name
}

// List returns a table of types.
func List(types []*Type) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TYPE\tROLES\tEXAMPLES\tTHRESHOLD\tDESCRIPTION")
	for _, t := range types {
		fmt.Fprintf(table, "%s\t%s\t%d, %d against\t%.2f\t%s\n", t.title(), strings.Join(t.Roles(), ", "), len(t.Examples), len(t.Counterexamples), t.Threshold(), t.Description)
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
		case c.Vetoed:
			verdict = "MISSED: nearer a counterexample"
		case !hit:
			verdict = "MISSED: add one worded like it"
		default:
			if found++; len(c.Missed) > 0 {
				verdict = "found, without " + strings.Join(slices.Compact(c.Missed), ", ")
			}
		}
		fmt.Fprintf(&lines, "  %.2f  %-31s  %s\n", c.Confidence, verdict, c.Example)
	}
	summary := fmt.Sprintf("%d of %d examples are found from the others", found, len(t.Examples))
	if len(t.Examples) == 1 {
		summary = "one example cannot be checked, and finds little; five to ten work well"
	}
	return fmt.Sprintf("%s (%s; threshold %.2f): %s\n%s", t.title(), strings.Join(t.Roles(), ", "), t.Threshold(), summary, &lines), err
}

// Hits returns the events of an analysed document, for a preview.
func Hits(doc *document.Document) (hits []byexample.Hit) {
	for _, s := range doc.Sentences {
		for _, e := range s.Events {
			marks := []config.Mark{byexample.Mark(s, e.Trigger, config.Trigger)}
			for _, a := range e.Arguments {
				marks = append(marks, byexample.Mark(s, s.Mentions[a.Mention].Words, a.Role))
			}
			remark := string(e.Factuality) + ", " + cmp.Or(e.Date, "no date")
			hits = append(hits, byexample.Hit{Type: e.Type, Confidence: e.Confidence, Example: config.Marked(doc.Slice(s.Span), marks...), Remark: remark})
		}
	}
	return hits
}
