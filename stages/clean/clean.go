// Package clean turns a document's title and body, in HTML, Markdown or plain
// text, into the text that is analysed. It marks quoted replies and text that
// is not English.
package clean

import (
	"regexp"
	"strings"

	"factmill/config"
	"factmill/document"
)

// Document sets Text, Quotes and Foreign, cleans Title and empties Body. Text is
// valid UTF-8, with a blank line between paragraphs. Plain prose comes back
// unchanged. It is safe for concurrent use, and leaves a cleaned document as it is.
func Document(d *document.Document) {
	if d.Deleted || d.Text != "" && d.Body == "" {
		return
	}
	title := cleanTitle(d.Title)
	body := strings.TrimSpace(normalize(d.Body))
	if removed[strings.ToLower(body)] {
		d.Note("the source has removed the text")
		body = ""
	}
	out := &builder{}
	out.setTitle(title)
	writeBody(out, body)
	d.Title, d.Body, d.Text, d.Quotes = title, "", out.finish(), out.quotes
	if len(title) > config.MaxFieldBytes {
		d.Title = strings.ToValidUTF8(title[:config.MaxFieldBytes], "")
		d.Note("the title field was cut to %d bytes; the text has all of it", config.MaxFieldBytes)
	}
	if out.droppedCode {
		d.Note("code blocks were left out")
	}
	if language := foreignLanguage(d.Text); language != "" {
		d.Foreign = true
		d.Note("the text is not English (it looks like %s), so nothing was extracted", language)
	}
}

// removed lists what Reddit and Hacker News leave in place of a post.
var removed = map[string]bool{"[removed]": true, "[deleted]": true, "[dead]": true, "[flagged]": true, "[ removed by reddit ]": true}

func cleanTitle(title string) string {
	title = normalize(title)
	if hasTags(title) {
		out := &builder{}
		writeHTML(out, title, true)
		title = out.finish()
	} else {
		title = unescape(title)
	}
	if title = strings.Join(strings.Fields(normalize(title)), " "); removed[strings.ToLower(title)] {
		return ""
	}
	return title
}

// escapedHTML is how some RSS converters deliver a fragment.
var escapedHTML = regexp.MustCompile(`(?s)^&lt;(p|div|!--)[ &].*&lt;/(p|div)&gt;`)

// writeBody reads the body as HTML or Markdown only on clear signs, since both
// would eat characters of ordinary text, such as "<5%" and "2*3*4".
func writeBody(out *builder, body string) {
	if escapedHTML.MatchString(body) {
		body = unescape(body)
	}
	opensWithTag := strings.HasPrefix(body, "<")
	if !opensWithTag {
		body = dropFences(out, body)
	}
	body = fromBBCode(body)
	outsideCode := body
	if strings.Contains(body, "`") {
		outsideCode = codeSpan.ReplaceAllString(body, " ")
	}
	tagged := hasTags(outsideCode)
	switch {
	case tagged && blockTag.MatchString(outsideCode):
		// WordPress and others mix tags with blank lines, and use no <p>.
		writeHTML(out, body, !opensWithTag && !strings.Contains(body, "<p>"))
	case isMarkdown(body):
		writeHTML(out, markdownToHTML(body, tagged), true)
	case tagged:
		writeHTML(out, body, true)
	default:
		out.write(unescape(body))
	}
}
