package record

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// unreadFormats are written as text, but are no prose: their headers and markup would give false facts.
var unreadFormats = []struct {
	start *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`^WARC/\d+\.\d+\r?\n`), "a WARC archive: write each page as a JSON line with url and html"},
	{regexp.MustCompile(`^From \S+[^\n]* \d\d?:\d\d[^\n]* \d{4}[^\n]*\n[\w-]+:`), "an mbox file of e-mail: write each message as a JSON line with id, subject, date and text"},
	{regexp.MustCompile(`(?s)^<!DOCTYPE html>.{0,200}<title>Exported Data</title>`), "a Telegram export in HTML: export it again as JSON"},
}

var (
	xmlStart = regexp.MustCompile(`(?s)^(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>\s*)*<(?:[\w.-]+:)?([\w.-]+)(?:\s[^>]*)?(?:/>|>\s*<)`)

	feedRoots = strings.Fields(`rss feed rdf entry item`)
	htmlRoots = strings.Fields(`html head body main article section div p`)
	newsRoots = map[string]string{"nitf": "NITF", "newsml": "NewsML", "newsitem": "NewsML-G2", "newsmessage": "NewsML-G2", "packageitem": "NewsML-G2"}
)

// startOf is as much of a text as tells its format.
func startOf(text string) string {
	const enough = 8 << 10
	text = strings.TrimSpace(text)
	return text[:min(len(text), enough)]
}

// rootOf returns the name of the element that a text opens with, in lower case and without a prefix.
func rootOf(text string) string {
	if match := xmlStart.FindStringSubmatch(startOf(text)); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// StartsFeed reports whether text starts as RSS or Atom, or as one item of either.
func StartsFeed(text string) bool { return slices.Contains(feedRoots, rootOf(text)) }

// RefuseUnread returns an error that names the format, if text starts as one that would be misread as prose.
func RefuseUnread(text string) error {
	start := startOf(text)
	for _, format := range unreadFormats {
		if format.start.MatchString(start) {
			return errors.New("the input is " + format.cause)
		}
	}
	const convert = "convert it to ninjs, or to JSON with id, title, published and text"
	switch root := rootOf(start); {
	case newsRoots[root] != "":
		return fmt.Errorf("the input is %s: %s", newsRoots[root], convert)
	case slices.Contains(feedRoots, root):
		return errors.New("the record is RSS or Atom: send one JSON document a record, as factmill feed does")
	case root != "" && strings.HasPrefix(start, "<?xml") && !slices.Contains(htmlRoots, root):
		return fmt.Errorf("the input is XML that starts with <%.40s>, and neither RSS, Atom nor HTML: %s", root, convert)
	}
	return nil
}
