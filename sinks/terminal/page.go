package terminal

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// style is the parameter of an ANSI graphics sequence. The basic colours follow the terminal's theme.
type style string

const (
	plain    style = ""
	bold     style = "1"
	dim      style = "2"
	trigger  style = "1;31"
	warning  style = "33"
	relation style = "35"
	entity   style = "36"
)

// piece is text in one style.
type piece struct {
	text  string
	style style
}

// page lays out one document. All text reaches the terminal through it.
type page struct {
	Options
	strings.Builder
}

// line writes a label and then pieces, which wrap at spaces and stay clear of the label.
func (p *page) line(label piece, pieces ...piece) {
	p.paint(label)
	indent := uniseg.StringWidth(label.text)
	column := indent
	for i, word := range words(pieces) {
		width := 0
		for _, part := range word {
			width += uniseg.StringWidth(part.text)
		}
		switch {
		case i == 0:
		case p.Width > 0 && column+1+width > p.Width:
			p.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		default:
			p.WriteString(" ")
			column++
		}
		for _, part := range word {
			p.paint(part)
		}
		column += width
	}
	p.WriteString("\n")
}

func (p *page) paint(part piece) {
	text := Harmless(part.text)
	if p.Colour && part.style != plain && strings.TrimSpace(text) != "" {
		text = "\x1b[" + string(part.style) + "m" + text + "\x1b[0m"
	}
	p.WriteString(text)
}

// words splits pieces at white space. A word can change style, as "Porto." does.
func words(pieces []piece) [][]piece {
	var all [][]piece
	inWord := false
	for _, whole := range pieces {
		for rest := whole.text; rest != ""; {
			end := strings.IndexFunc(rest, unicode.IsSpace)
			if end == 0 {
				rest, inWord = strings.TrimLeftFunc(rest, unicode.IsSpace), false
				continue
			}
			if end < 0 {
				end = len(rest)
			}
			if !inWord {
				all, inWord = append(all, nil), true
			}
			all[len(all)-1] = append(all[len(all)-1], piece{rest[:end], whole.style})
			rest = rest[end:]
		}
	}
	return all
}

// Harmless replaces the characters that could command a terminal or reorder what it shows.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
