package terminal

import (
	"fmt"
	"io"
	"slices"

	"factmill/sinks/brief"
)

// Without all, a brief of several types shows so many incidents of a type that has a toll, of any other, and of those in passing.
const mostOfHarmful, mostOfOther, mostInPassing = 10, 3, 5

// WriteBrief shows the totals of each type, then its incidents, and last the gravest of those that are only mentioned in passing.
func WriteBrief(w io.Writer, b brief.Brief, options Options, all bool) error {
	p := &page{Options: options}
	sections, passing := b.Sections(), b.Passing()
	p.line(piece{}, piece{brief.Count(len(b.Entries)-len(passing), "incident"), bold}, piece{" in " + b.Scope(), plain})
	if len(sections) > 1 {
		p.WriteString("\n")
		for _, s := range sections {
			row := fmt.Sprintf("  %-14s %4d", s.Type, len(s.Entries))
			if s.Toll() != "" {
				row += "   "
			}
			p.line(piece{row, plain}, piece{s.Toll(), trigger})
		}
	}
	for _, s := range sections {
		shown := s.Entries
		if !all && len(sections) > 1 {
			most := mostOfHarmful
			if s.Toll() == "" {
				most = mostOfOther
			}
			shown = shown[:min(len(shown), most)]
		}
		p.WriteString("\n")
		p.line(piece{"━━ ", dim}, piece{s.Type, bold}, piece{listed([]string{brief.Count(len(s.Entries), "incident"), s.Toll()}), plain})
		p.entries(shown, len(s.Entries), "--type "+s.Type)
	}
	if len(passing) > 0 {
		shown := passing
		if !all {
			shown = slices.DeleteFunc(slices.Clone(passing), func(e brief.Entry) bool { return e.Toll() == "" })
			shown = shown[:min(len(shown), mostInPassing)]
		}
		p.WriteString("\n")
		p.line(piece{"━━ ", dim}, piece{"In passing", bold}, piece{listed([]string{brief.Count(len(passing), "incident"), "old, undated or barely described, and not counted above"}), plain})
		p.entries(shown, len(passing), "--all")
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// entries shows some of a total, and names the flag that shows the rest.
func (p *page) entries(shown []brief.Entry, total int, flag string) {
	margin := piece{fmt.Sprintf("%17s", ""), plain}
	for _, e := range shown {
		what, toll := e.What(), e.Toll()
		if where := e.Where(); where != "" {
			what += " in " + where
		}
		if toll != "" {
			toll = " " + toll
			what += ":"
		}
		p.WriteString("\n")
		p.line(piece{fmt.Sprintf("  %-15s", e.When()), entity}, piece{what, bold}, piece{toll, trigger}, piece{listed([]string{e.Claim()}), plain})
		p.line(margin, piece{e.Summary, plain})
		p.line(margin, piece{e.Backing() + listed([]string{e.Source()}), dim})
	}
	switch rest := total - len(shown); {
	case rest > 0 && len(shown) > 0:
		p.WriteString("\n")
		p.line(piece{"  ", plain}, piece{fmt.Sprintf("and %d more, which %s shows", rest, flag), dim})
	case rest > 0:
		p.line(piece{"   ", plain}, piece{flag + " shows them", dim})
	}
}
