package record

import (
	"errors"
	"html"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// ErrNoDocument is the cause for a feed's event that is sound but holds no text, such as a like.
// It is no fault: the record is passed over.
var ErrNoDocument = errors.New("the record is an event that holds no document")

// fromShape reads the feeds whose parts a field's name alone cannot find. It gives the row the
// usual names, beside its own.
func fromShape(row *object) (c content, known bool, err error) {
	switch {
	case isJetstream(row):
		c, err = fromJetstream(row)
	case isTelegram(row):
		c = fromTelegram(row)
	case isNinjs(row):
		c = fromNinjs(row)
	default:
		return content{}, false, nil
	}
	return c, true, err
}

// set gives the object a member, in place of any of that name. An empty text sets nothing.
func (o *object) set(name, text string) {
	if text == "" {
		return
	}
	if _, exists := o.exact[name]; !exists {
		o.names = append(o.names, name)
		o.spellings[fold(name)] = append(o.spellings[fold(name)], name)
	}
	o.exact[name] = gjson.Result{Type: gjson.String, Str: text}
}

var anyTag = regexp.MustCompile(`<[^>]*>`)

// preferSummary returns the row's summary where its body has only the title or a picture, as
// content:encoded often does. Otherwise it returns the body.
func preferSummary(row *object, title, body string) string {
	const longestStub = 4 << 10
	if len(body) > longestStub {
		return body
	}
	wording := func(text string) string { return fold(html.UnescapeString(anyTag.ReplaceAllString(text, ""))) }
	if words := wording(body); words != "" && words != wording(title) || words == "" && !strings.Contains(body, "<") {
		return body
	}
	if summary := row.first(summaryPaths, paragraphs); wording(summary) != "" {
		return summary
	}
	return body
}
