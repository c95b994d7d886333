package clean

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

var (
	codeSpan = regexp.MustCompile("(?:^|[\\s(])`[^`'\\s][^`'\n]*`")
	// markdownSigns are forms that plain prose does not have, each behind a quick test.
	markdownSigns = []struct {
		hint string
		form *regexp.Regexp
	}{
		{"](", regexp.MustCompile(`\]\((?:https?:|mailto:|www\.|[/#]|[\w./-]+\.\w+\))`)},
		{"]: ", regexp.MustCompile(`(?m)^ *\[[^\]\n]+\]: +https?:`)},
		{"*", regexp.MustCompile(`(?m)(?:^|[\s("])\*{1,3}[\pL\pN"\[](?:[^*\n]*[^*\s])?\*{1,3}(?:$|[^\pL\pN*])|^\* \S`)},
		{"_", regexp.MustCompile(`(?:^|\s)_\pL[^_\n]*[^_\s]_(?:$|[\s.,;:!?])`)},
		{"# ", regexp.MustCompile(`(?m)^#{1,6} [\p{Lu}\pN]|^#{2,6} \S`)},
		{"~~", regexp.MustCompile(`~~[^~\s][^~\n]*~~`)},
		{"|", regexp.MustCompile(`(?m)^\|? *:?-+:? *\| *:?-+`)},
		{"`", codeSpan},
	}
)

func isMarkdown(text string) bool {
	for _, sign := range markdownSigns {
		if strings.Contains(text, sign.hint) && sign.form.MatchString(text) {
			return true
		}
	}
	return false
}

var fence = regexp.MustCompile("(?ms)^[ >]*```[^`\n]*\n.*?^[ >]*```+ *$|^~~~\\w*\n.*?^~~~ *$")

// dropFences removes fenced code. Markdown would let an unclosed fence swallow the rest of the post.
func dropFences(out *builder, text string) string {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return text
	}
	prose := fence.ReplaceAllString(text, "")
	out.droppedCode = len(prose) < len(text)
	return prose
}

// newMarkdown leaves out quotes, which the builder marks in every format, and
// indented code, which is more often an indented paragraph.
func newMarkdown(inline ...util.PrioritizedValue) goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewSetextHeadingParser(), 100),
				util.Prioritized(parser.NewThematicBreakParser(), 200),
				util.Prioritized(parser.NewListParser(), 300),
				util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewParagraphParser(), 1000),
			),
			parser.WithInlineParsers(append(inline,
				util.Prioritized(parser.NewCodeSpanParser(), 100),
				util.Prioritized(parser.NewLinkParser(), 200),
				util.Prioritized(parser.NewAutoLinkParser(), 300),
				util.Prioritized(parser.NewEmphasisParser(), 500),
			)...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		// The HTML is only read back as text, never shown.
		goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
	)
}

var (
	plainMarkdown  = newMarkdown()
	taggedMarkdown = newMarkdown(util.Prioritized(parser.NewRawHTMLParser(), 400))

	indent = regexp.MustCompile(`(?m)^[ \t]+`)
	// A line may start with a year and a period without being an item of a list.
	leadingYear = regexp.MustCompile(`(?m)^(\d{3,})([.)])`)
	// Stars inside a word mask it or multiply, and one tilde means "about".
	literalMarks = regexp.MustCompile(`[\pL\pN](?:\*+[\pL\pN]+)+|~+`)
)

// markdownWindow bounds what goldmark sees at once: it is quadratic on unbalanced brackets and stars.
const markdownWindow = 8 << 10

func markdownToHTML(text string, withTags bool) string {
	markdown := plainMarkdown
	if withTags {
		markdown = taggedMarkdown
	}
	text = literalMarks.ReplaceAllStringFunc(indent.ReplaceAllString(text, ""), func(marks string) string {
		if marks == "~" {
			return "&#126;"
		}
		return strings.ReplaceAll(marks, "*", "&#42;")
	})
	text = leadingYear.ReplaceAllString(text, `$1\$2`)
	text = strings.ReplaceAll(text, "&amp;#x200B;", "") // Reddit's empty paragraph
	var out strings.Builder
	for text != "" {
		window := firstWindow(text)
		if isTangled(window) || markdown.Convert([]byte(window), &out) != nil {
			out.WriteString(strings.ReplaceAll(window, "<", "&lt;"))
		}
		text = text[len(window):]
	}
	return out.String()
}

// isTangled finds what nobody writes as Markdown and goldmark is slowest on: a
// mass of unclosed links, and a table whose rows it would pad to hundreds of cells.
func isTangled(window string) bool {
	const most = 100
	for line := range strings.Lines(window) {
		if strings.Count(line, "|") > most {
			return true
		}
	}
	return strings.Count(window, "](")-strings.Count(window, ")") > most
}

// firstWindow ends at the last paragraph, line, sentence or word that fits.
func firstWindow(text string) string {
	if len(text) <= markdownWindow {
		return text
	}
	for _, boundary := range []string{"\n\n", "\n", ". ", " "} {
		if at := strings.LastIndex(text[:markdownWindow], boundary); at > markdownWindow/8 {
			return text[:at+len(boundary)]
		}
	}
	end := markdownWindow
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
