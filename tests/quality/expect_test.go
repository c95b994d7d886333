package quality

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	nethtml "golang.org/x/net/html"

	"factmill/document"
	"factmill/sinks/html"
	"factmill/sinks/jsonl"
)

// expectation is one thing that must hold for an analysed document.
type expectation struct {
	want  string
	holds func(*document.Document) bool
}

func anEvent(eventType, want string, fits func(*document.Document, event) bool) expectation {
	return expectation{eventType + " " + want, func(doc *document.Document) bool {
		return slices.ContainsFunc(eventsOf(doc), func(e event) bool { return e.Type == eventType && fits(doc, e) })
	}}
}

// argument wants a mention in one of the roles, which are separated by "|".
func argument(eventType, roles, text string) expectation {
	return anEvent(eventType, "with "+roles+" "+text, func(doc *document.Document, e event) bool {
		return slices.ContainsFunc(e.Arguments, func(a document.Argument) bool {
			return slices.Contains(strings.Split(roles, "|"), a.Role) && doc.Slice(e.sentence.SpanOf(e.sentence.Mentions[a.Mention].Words)) == text
		})
	})
}

// attackOn accepts either role, because a town that is attacked is both.
func attackOn(town string) expectation { return argument("Attack", "target|place", town) }

func factuality(eventType string, want document.Factuality) expectation {
	return anEvent(eventType, "that is "+string(want), func(_ *document.Document, e event) bool { return e.Factuality == want })
}

func quoted(eventType string) expectation {
	return anEvent(eventType, "that is quoted", func(_ *document.Document, e event) bool { return e.sentence.Quoted })
}

func eventsDateFrom(year string) expectation {
	return expectation{"events in the last sentence, all of " + year, func(doc *document.Document) bool {
		events := doc.Sentences[len(doc.Sentences)-1].Events
		return len(events) > 0 && !slices.ContainsFunc(events, func(e document.Event) bool { return e.Date != year })
	}}
}

func noEvent(types ...string) expectation {
	return expectation{"no " + strings.Join(types, " or "), func(doc *document.Document) bool {
		return !slices.ContainsFunc(eventsOf(doc), func(e event) bool { return slices.Contains(types, e.Type) })
	}}
}

// lastMention checks the last mention with a text, as a short name follows its full form.
func lastMention(text, want string, fits func(document.Mention) bool) expectation {
	return expectation{text + " " + want, func(doc *document.Document) (ok bool) {
		for _, s := range doc.Sentences {
			for _, m := range s.Mentions {
				if doc.Slice(s.SpanOf(m.Words)) == text {
					ok = fits(m)
				}
			}
		}
		return ok
	}}
}

func entity(text, entityType string) expectation {
	return lastMention(text, "as a "+entityType, func(m document.Mention) bool { return m.Type == entityType })
}

func resolves(text, name string) expectation {
	return lastMention(text, "resolved to "+name, func(m document.Mention) bool { return m.Canonical == name })
}

// unrelated also wants both mentions, without which there could be no relation anyway.
func unrelated(first, second string) expectation {
	return expectation{first + " and " + second + " without a relation", func(doc *document.Document) bool {
		s := doc.Sentences[0]
		var pair []int
		for i, m := range s.Mentions {
			if text := doc.Slice(s.SpanOf(m.Words)); text == first || text == second {
				pair = append(pair, i)
			}
		}
		return len(pair) == 2 && !slices.ContainsFunc(s.Relations, func(r document.Relation) bool {
			return slices.Contains(pair, r.Head) && slices.Contains(pair, r.Tail)
		})
	}}
}

func keeps(text string) expectation {
	return expectation{"the text " + text, func(doc *document.Document) bool { return strings.Contains(doc.Text, text) }}
}

var oneSentence = expectation{"one sentence", func(doc *document.Document) bool { return len(doc.Sentences) == 1 }}

var notedAsForeign = expectation{"a note that the text is not English", func(doc *document.Document) bool {
	return strings.Contains(fmt.Sprint(doc.Notes), "not English")
}}

var offsetsSlice = expectation{"JSON offsets that slice to each mention", func(doc *document.Document) bool {
	var out bytes.Buffer
	var line struct {
		Text     string
		Entities []struct {
			Text       string
			Start, End int
		}
	}
	if jsonl.NewWriter(&out).Write(doc) != nil || json.Unmarshal(out.Bytes(), &line) != nil {
		return false
	}
	for _, e := range line.Entities {
		if string([]rune(line.Text)[e.Start:e.End]) != e.Text {
			return false
		}
	}
	return len(line.Entities) > 0
}}

// staysText wants markup to be among the words that the HTML report shows, and not among its elements.
func staysText(markup string) expectation {
	return expectation{markup + " as text in the report", func(doc *document.Document) bool {
		var out bytes.Buffer
		report := html.NewWriter(&out)
		if report.Write(doc) != nil || report.Close() != nil || strings.Contains(out.String(), markup) {
			return false
		}
		page, err := nethtml.Parse(&out)
		if err != nil {
			return false
		}
		var shown strings.Builder
		for node := range page.Descendants() {
			if node.Type == nethtml.TextNode {
				shown.WriteString(node.Data)
			}
		}
		return strings.Contains(nethtml.UnescapeString(shown.String()), markup)
	}}
}
