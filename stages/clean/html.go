package clean

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

const (
	blockNames  = `p|div|li|ul|ol|h[1-6]|blockquote|pre|table|tr|article|section|aside|figure|body|html`
	inlineNames = `a|b|i|u|s|em|strong|span|code|font|sup|sub|small|script|style|td|iframe|cite|del|mark|center`
)

var (
	blockTag = regexp.MustCompile(`(?i)</(?:` + blockNames + `)>|<p>`)
	// anyTag is a closing tag, a tag with an attribute, or one of the two that often stand alone.
	anyTag = regexp.MustCompile(`(?i)</(?:` + blockNames + `|` + inlineNames + `)>|<p>|<[bh]r ?/?>|<(?:img|` +
		blockNames + `|` + inlineNames + `)\s+[a-z-]+=["'\w/]`)
)

func hasTags(text string) bool { return strings.Contains(text, "<") && anyTag.MatchString(text) }

var (
	blocks = strings.Fields(`p div li ul ol dl dt dd h1 h2 h3 h4 h5 h6 blockquote pre table tr td th caption hr
		article section aside header footer main figure figcaption address details summary center form body`)
	// unread elements hold no prose.
	unread = strings.Fields(`script style noscript template title svg math iframe object video audio canvas
		nav select textarea button pre rt figcaption`)
)

// htmlWalker follows the tokenizer rather than a tree, so that depth costs nothing.
type htmlWalker struct {
	out *builder
	// keepLines is set where newlines in the source are the writer's own.
	keepLines bool
	// skipped is the element being left out, and skipDepth how many of it are open.
	skipped   string
	skipDepth int
	// asides says of each open <aside> whether it is a quote.
	asides []bool
	// spaced is set when the text so far ends in white space.
	spaced bool
	// block is the paragraph being read.
	block paragraph
	// sawText is set once a paragraph has had text of its own, outside links.
	sawText bool
}

func writeHTML(out *builder, source string, keepLines bool) {
	w := htmlWalker{out: out, keepLines: keepLines}
	source = strings.NewReplacer("<![CDATA[", "", "]]>", "").Replace(source)
	tokenizer := html.NewTokenizer(strings.NewReader(source))
	for {
		kind := tokenizer.Next()
		raw := string(tokenizer.Raw())
		if kind == html.ErrorToken {
			// The "<y" of a final "x<y" is text, but a tag that was cut short is not.
			if !anyTag.MatchString(raw) {
				w.text(raw)
			}
			w.dropClutter()
			return
		}
		switch token := tokenizer.Token(); {
		case kind == html.TextToken:
			w.text(token.Data)
		case kind == html.CommentToken || kind == html.DoctypeToken:
		case w.skipDepth > 0:
			w.skip(token)
		case token.DataAtom == 0 && (strings.Contains(raw, "@") || strings.Contains(raw, "://")) && !strings.Contains(raw, `="`):
			w.text(raw) // <ana@example.org>
		case kind == html.EndTagToken:
			w.end(token)
		default:
			if kind == html.SelfClosingTagToken {
				tokenizer.NextIsNotRawText()
			}
			w.start(token)
		}
	}
}

func (w *htmlWalker) text(text string) {
	if w.skipDepth > 0 {
		return
	}
	w.block.add(text)
	if w.keepLines {
		if w.spaced {
			text = strings.TrimPrefix(text, "\n") // after <br>
		}
		w.spaced = false
		w.out.write(text)
		return
	}
	w.out.write(strings.Map(func(r rune) rune {
		follows := w.spaced
		if w.spaced = unicode.IsSpace(r); !w.spaced {
			return r
		} else if follows {
			return -1
		}
		return ' '
	}, text))
}

func (w *htmlWalker) skip(token html.Token) {
	if token.Data == w.skipped && token.Type == html.StartTagToken {
		w.skipDepth++
	} else if token.Data == w.skipped && token.Type == html.EndTagToken {
		w.skipDepth--
	}
}

func (w *htmlWalker) start(token html.Token) {
	name := token.Data
	if slices.Contains(blocks, name) {
		w.dropClutter()
		w.out.endParagraph()
		w.block.isCaption = isCaption(token)
	}
	switch {
	case name == "a":
		w.block.inLink = token.Type == html.StartTagToken && isLinkAway(token)
	case name == "br":
		w.out.endLine()
		w.spaced = true
	case token.Type == html.SelfClosingTagToken:
	case slices.Contains(unread, name) || (name == "div" || name == "span") && w.isHidden(token):
		w.skipped, w.skipDepth = name, 1
		w.out.droppedCode = w.out.droppedCode || name == "pre"
	case name == "blockquote":
		w.out.quoteDepth++
	case name == "aside":
		w.asides = append(w.asides, hasClass(token, "quote"))
	}
}

func (w *htmlWalker) end(token html.Token) {
	if slices.Contains(blocks, token.Data) {
		w.dropClutter()
		w.out.endParagraph()
	}
	switch {
	case token.Data == "a":
		w.block.inLink = false
	case token.Data == "blockquote" && w.out.quoteDepth > 0:
		w.out.quoteDepth--
	case token.Data == "aside" && len(w.asides) > 0:
		w.asides = w.asides[:len(w.asides)-1]
	}
}

// isHidden also covers the "user:" heading of a Discourse quote.
func (w *htmlWalker) isHidden(token html.Token) bool {
	return slices.ContainsFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "hidden" }) ||
		strings.Contains(strings.ReplaceAll(attribute(token, "style"), " ", ""), "display:none") ||
		len(w.asides) > 0 && w.asides[len(w.asides)-1] && hasClass(token, "title")
}

func attribute(token html.Token, name string) string {
	for _, a := range token.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasClass(token html.Token, class string) bool {
	return slices.Contains(strings.Fields(attribute(token, "class")), class)
}

var (
	bbClosing = regexp.MustCompile(`(?i)\[/(quote|code|url|img|b|i|u)\]`)
	bbTag     = regexp.MustCompile(`(?i)\[(/?)(quote|code|url|img|b|i|u|s|color|size)(?:=[^\]\n]{0,300})?\]`)
	bbAsHTML  = map[string]string{"quote": "blockquote", "code": "pre", "img": "object"}
)

// fromBBCode rewrites the common tags of forum software as HTML.
func fromBBCode(text string) string {
	if !strings.Contains(text, "[/") || !bbClosing.MatchString(text) {
		return text
	}
	return bbTag.ReplaceAllStringFunc(text, func(tag string) string {
		match := bbTag.FindStringSubmatch(tag)
		return "<" + match[1] + cmp.Or(bbAsHTML[strings.ToLower(match[2])], "span") + ">"
	})
}
