package clean

import (
	"html"
	"regexp"
	"strings"
	"unicode"

	"factmill/document"
)

// builder joins pieces of text into trimmed lines and paragraphs, and records which are quoted.
type builder struct {
	text   strings.Builder
	quotes []document.Span
	// quoteDepth counts the quoting elements around the current line.
	quoteDepth  int
	droppedCode bool

	line strings.Builder
	// paragraphEnded is set when a blank line must precede the next line.
	paragraphEnded bool
	lastQuoted     bool
	// title is left out if the body's first line repeats it.
	title string
}

func (b *builder) setTitle(title string) {
	b.text.WriteString(title)
	b.title, b.paragraphEnded = title, true
}

// write adds text, in which a newline ends the line.
func (b *builder) write(text string) {
	for piece := range strings.Lines(normalize(text)) {
		b.line.WriteString(piece)
		if strings.HasSuffix(piece, "\n") {
			b.endLine()
		}
	}
}

func (b *builder) endLine() {
	line, marked := cutQuoteMarks(strings.TrimSpace(b.line.String()))
	b.line.Reset()
	if line == "" {
		b.paragraphEnded = true
		return
	}
	repeatsTitle := line == b.title
	if b.title = ""; repeatsTitle {
		return
	}
	quoted := marked || b.quoteDepth > 0
	switch {
	case b.text.Len() == 0:
	case b.paragraphEnded || quoted != b.lastQuoted:
		b.text.WriteString("\n\n")
	default:
		b.text.WriteByte('\n')
	}
	if quoted && !b.lastQuoted {
		b.quotes = append(b.quotes, document.Span{Start: b.text.Len()})
	}
	b.text.WriteString(line)
	if quoted {
		b.quotes[len(b.quotes)-1].End = b.text.Len()
	}
	b.paragraphEnded, b.lastQuoted = false, quoted
}

func (b *builder) endParagraph() {
	b.endLine()
	b.paragraphEnded = true
}

func (b *builder) finish() string {
	b.endLine()
	return b.text.String()
}

// cutQuoteMarks takes the ">" off a quoted line, but not off ">5%", ">=" or ">_<".
func cutQuoteMarks(line string) (rest string, quoted bool) {
	rest = strings.TrimLeft(line, "> \t")
	if marks := line[:len(line)-len(rest)]; marks == "" || rest != "" && strings.HasSuffix(marks, ">") && strings.ContainsAny(rest[:1], "0123456789$=_.:<") {
		return line, false
	}
	return rest, true
}

var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

// normalize makes text valid UTF-8 with plain spaces and newlines, and drops
// the invisible characters that would split or disguise a word.
func normalize(text string) string {
	if strings.Contains(text, "\x1b[") {
		text = colourCode.ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '\n', '\t':
			return r
		case '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
			return '\n'
		case '\u00a0', '\u2007', '\u2009', '\u202f':
			return ' '
		case '\u00ad', '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff':
			return -1
		}
		if unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069' {
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

var entity = regexp.MustCompile(`&(?:amp;)?(?:#\d{1,7}|#[xX][[:xdigit:]]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});`)

// unescape decodes whole entities only: html.UnescapeString would also take "&copy" in a URL.
func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, func(name string) string {
		// Reddit escapes the entities that users type once more.
		once := strings.Replace(name, "&amp;", "&", 1)
		if decoded := html.UnescapeString(once); once != "&" && (!strings.HasSuffix(decoded, ";") || decoded == ";") {
			return decoded
		}
		return once
	})
}
