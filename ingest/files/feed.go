package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

var (
	declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding=["']([\w-]+)`)
	wholeEntity      = regexp.MustCompile(`&#?\w+;`)
)

// readFeed makes a JSON record of each item in an RSS or Atom file.
//
// Real feeds are often not well-formed, and an XML parser stops at the first bare "&" or stray byte.
// The HTML tokenizer never stops, so a fault costs no more than the item that it is in.
func readFeed(in io.Reader, head []byte, emit emitter) error {
	limited := &io.LimitedReader{R: in, N: maxPageBytes}
	in = limited
	// UTF-16 was decoded by its byte order mark.
	if match := declaredEncoding.FindSubmatch(head); match != nil && !bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf")) {
		var err error
		if in, err = charset.NewReaderLabel(string(match[1]), in); err != nil {
			return fmt.Errorf("the feed cannot be decoded: %w", err)
		}
	}
	feed := feedReader{tokens: html.NewTokenizer(in), nextLine: 1, mediaPrefix: "media"}
	feed.tokens.AllowCDATA(true)
	wanted := feed.readItems(emit)
	switch err := feed.tokens.Err(); {
	case !wanted || feed.closed && errors.Is(err, io.EOF):
		return nil
	case limited.N == 0:
		return fmt.Errorf("the feed is over the limit of %d MiB, and the rest was not read: split it", maxPageBytes>>20)
	case errors.Is(err, io.EOF):
		return fmt.Errorf("the feed has no closing </%.20s>: it was cut short, or a comment or CDATA section is unclosed", feed.root)
	default:
		return fmt.Errorf("the rest of the feed was not read: %w", err)
	}
}

// feedReader is a cursor over a feed's tokens.
type feedReader struct {
	tokens *html.Tokenizer
	// token is the current one, raw its spelling, and line where it starts.
	token          html.Token
	raw            string
	line, nextLine int
	// root is the outermost element, and closed says whether it has ended.
	root   string
	closed bool
	// mediaPrefix is the feed's name for the Media RSS namespace.
	mediaPrefix string
}

func (f *feedReader) next() {
	f.tokens.Next()
	f.tokens.NextIsNotRawText() // HTML's <title> holds no CDATA
	f.raw = string(f.tokens.Raw())
	f.token = f.tokens.Token()
	f.line, f.nextLine = f.nextLine, f.nextLine+strings.Count(f.raw, "\n")
	if f.root == "" && f.isOpening() {
		f.root = f.token.Data
	}
	if f.token.Data == f.root && (f.isOpening() || f.token.Type == html.EndTagToken) {
		f.closed = f.token.Type != html.StartTagToken
	}
	for _, a := range f.token.Attr {
		if prefix, declares := strings.CutPrefix(a.Key, "xmlns:"); declares && strings.Contains(a.Val, "search.yahoo.com/mrss") {
			f.mediaPrefix = prefix
		}
	}
}

func (f *feedReader) ended() bool { return f.token.Type == html.ErrorToken }

func (f *feedReader) isOpening() bool {
	return f.token.Type == html.StartTagToken || f.token.Type == html.SelfClosingTagToken
}

// atItemEdge reports whether the token starts or ends an item. The end of the feed ends an item too.
func (f *feedReader) atItemEdge() bool {
	if f.token.Type != html.StartTagToken && f.token.Type != html.EndTagToken {
		return f.ended()
	}
	_, name := splitName(f.token.Data)
	return name == "item" || name == "entry" || f.token.Type == html.EndTagToken && f.token.Data == f.root
}

func (f *feedReader) attribute(name string) string {
	for _, a := range f.token.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func splitName(tag string) (prefix, name string) {
	if prefix, name, found := strings.Cut(tag, ":"); found {
		return prefix, name
	}
	return "", tag
}

// readItems reports whether more records are wanted.
func (f *feedReader) readItems(emit emitter) bool {
	for f.next(); !f.ended(); {
		if f.token.Type != html.StartTagToken || !f.atItemEdge() {
			f.next()
			continue
		}
		line := f.line
		// Half an item must not replace the whole one in the index.
		if fields := f.readItem(); !f.ended() && !emit(line, objectJSON(fields), nil) {
			return false
		}
	}
	return true
}

// readItem returns an item's fields by their names without a prefix. Of two with one name, the first counts.
func (f *feedReader) readItem() map[string]string {
	fields, mediaText := map[string]string{}, ""
	for f.next(); !f.atItemEdge(); {
		prefix, name := splitName(f.token.Data)
		if !f.isOpening() || prefix == f.mediaPrefix && name == "group" {
			f.next()
			continue
		}
		rel, href := f.attribute("rel"), f.attribute("href")
		value := cmp.Or(href, f.readElement())
		switch {
		case prefix == f.mediaPrefix:
			if name == "description" {
				mediaText = cmp.Or(mediaText, value)
			}
		case rel != "" && rel != "alternate":
		case name == "encoded":
			fields["content:encoded"] = cmp.Or(fields["content:encoded"], value)
		default:
			fields[name] = cmp.Or(fields[name], value)
		}
	}
	// This is a video's only text. Beside an article's own, it is the caption of a picture.
	if mediaText != "" && strings.TrimSpace(fields["description"]+fields["summary"]+fields["content"]+fields["content:encoded"]) == "" {
		fields["description"] = mediaText
	}
	return fields
}

// readElement returns the current element's text with any markup in it, or a person's <name>, and moves past it.
func (f *feedReader) readElement() string {
	tag, open := f.token.Data, f.token.Type == html.StartTagToken
	isXHTML := f.attribute("type") == "xhtml"
	var text strings.Builder
	name, nameStart := "", 0
	for f.next(); open && !f.atItemEdge(); f.next() {
		_, inner := splitName(f.token.Data)
		switch kind := f.token.Type; {
		case kind == html.EndTagToken && f.token.Data == tag:
			open = false
		case kind == html.CommentToken:
		case kind == html.TextToken && strings.HasPrefix(f.raw, "<![CDATA["):
			text.WriteString(strings.TrimSuffix(strings.TrimPrefix(f.raw, "<![CDATA["), "]]>"))
		case kind == html.TextToken && !isXHTML:
			// Only whole entities: "&region=1" in an address is no "®".
			text.WriteString(wholeEntity.ReplaceAllStringFunc(f.raw, html.UnescapeString))
		case kind == html.StartTagToken && inner == "name":
			nameStart = text.Len()
		case kind == html.EndTagToken && inner == "name":
			name = cmp.Or(name, text.String()[nameStart:])
		default:
			text.WriteString(f.raw)
		}
	}
	return strings.ReplaceAll(cmp.Or(name, text.String()), "\r\n", "\n")
}
