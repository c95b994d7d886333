package review

import (
	"strings"

	"github.com/rivo/uniseg"

	"factmill/sinks/terminal"
)

// style is the parameter of an ANSI graphics sequence. The colours are those of extract's text format.
type style string

const (
	plain      style = ""
	bold       style = "1"
	dim        style = "2"
	underlined style = "1;4"
	selected   style = "7"
	trigger    style = "31"
	warning    style = "33"
	relation   style = "35"
	mention    style = "36"
)

func (s style) isColour() bool { return strings.HasPrefix(string(s), "3") }

// piece is text in one style.
type piece struct {
	text  string
	style style
}

func (p piece) width() int { return uniseg.StringWidth(terminal.Harmless(p.text)) }

type line []piece

func (l line) width() (cells int) {
	for _, p := range l {
		cells += p.width()
	}
	return cells
}

// paint cuts a line to the screen's width. All text reaches the terminal through it.
func (l line) paint(width int, colour bool) string {
	var out strings.Builder
	for _, p := range l {
		text := shorten(p.text, width)
		if width -= uniseg.StringWidth(text); p.style != plain && (colour || !p.style.isColour()) {
			text = "\x1b[" + string(p.style) + "m" + text + "\x1b[0m"
		}
		out.WriteString(text)
	}
	return out.String()
}

// shorten makes text harmless, and fits it into so many cells.
func shorten(text string, cells int) string {
	if text = terminal.Harmless(text); uniseg.StringWidth(text) <= cells {
		return text
	}
	if cells <= 0 {
		return ""
	}
	end := 0
	for characters := uniseg.NewGraphemes(text); characters.Next() && characters.Width() < cells; cells -= characters.Width() {
		_, end = characters.Positions()
	}
	if strings.TrimSpace(text[end:]) == "" {
		return text[:end]
	}
	return text[:end] + "…"
}

// flow sets pieces apart on as many lines as they need, and finds the line of one of them.
func flow(width int, pieces []piece, wanted int) (lines []line, wantedLine int) {
	const gap = "   "
	for i, p := range pieces {
		if last := len(lines) - 1; i == 0 || lines[last].width()+len(gap)+p.width() > width {
			lines = append(lines, line{p})
		} else {
			lines[last] = append(lines[last], piece{gap, plain}, p)
		}
		if i == wanted {
			wantedLine = len(lines) - 1
		}
	}
	return lines, wantedLine
}
