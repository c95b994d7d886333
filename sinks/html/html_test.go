package html_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	dom "golang.org/x/net/html"

	"factmill/document"
	"factmill/sinks/html"
	"factmill/stages/segment"
)

const markup = `</p></title>"'><img src=x onerror=alert(1)><script>alert(2)</script>`

func segmented(text string) *document.Document {
	doc := &document.Document{ID: "a1", Text: text}
	segment.Document(doc)
	return doc
}

func words(first, end int) document.Words { return document.Words{First: first, End: end} }

// arrest has a counted Arrest and a relation in one paragraph, and a negated Attack in the next.
func arrest() *document.Document {
	doc := segmented("Police arrested Ana Nuñez in Porto.\n\nShe did not bomb it.")
	first, second := doc.Sentences[0], doc.Sentences[1]
	first.Mentions = []document.Mention{
		{Words: words(2, 4), Type: "PER", Canonical: "Ana Nuñez"},
		{Words: words(5, 6), Type: "GPE", Canonical: "Porto"},
	}
	first.Relations = []document.Relation{{Type: "LocatedIn", Head: 0, Tail: 1}}
	first.Events = []document.Event{{
		Type: "Arrest", Trigger: words(1, 2), Factuality: document.Asserted, Date: "2026-03-02",
		Arguments: []document.Argument{{Role: "person", Mention: 0}, {Role: "place", Mention: 1}},
	}}
	second.Mentions = []document.Mention{{Words: words(0, 1), Type: "PER", Canonical: "Ana Nuñez"}, {Words: words(3, 4), Type: "WEA"}}
	second.Events = []document.Event{{
		Type: "Attack", Trigger: words(3, 4), Factuality: document.Negated, Arguments: []document.Argument{{Role: "attacker"}},
	}}
	return doc
}

// hostile has markup wherever a source or a model can put it.
func hostile() *document.Document {
	doc := segmented("Troops shelled Aleppo, wrote " + markup)
	doc.ID, doc.Site, doc.Author, doc.Notes = markup, markup, markup, []string{markup}
	doc.Sentences[0].Mentions = []document.Mention{{Words: words(2, 3), Type: markup, Canonical: markup}}
	doc.Sentences[0].Events = []document.Event{{Type: markup, Trigger: words(1, 2), Arguments: []document.Argument{{Role: markup}}}}
	return doc
}

func render(t *testing.T, docs ...*document.Document) []byte {
	t.Helper()
	var out bytes.Buffer
	w := html.NewWriter(&out)
	for _, doc := range docs {
		if err := w.Write(doc); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// texts returns the text of each element with a tag name or a class.
func texts(t *testing.T, page []byte, name string) []string {
	t.Helper()
	root, err := dom.Parse(bytes.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for node := range root.Descendants() {
		hasClass := slices.ContainsFunc(node.Attr, func(a dom.Attribute) bool {
			return a.Key == "class" && slices.Contains(strings.Fields(a.Val), name)
		})
		if node.Type != dom.ElementNode || node.Data != name && !hasClass {
			continue
		}
		var text strings.Builder
		for inner := range node.Descendants() {
			if inner.Type == dom.TextNode {
				text.WriteString(inner.Data)
			}
		}
		found = append(found, text.String())
	}
	return found
}

func expect(t *testing.T, page []byte, name string, want ...string) {
	t.Helper()
	if got := texts(t, page, name); !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestThePageShowsTheTextAndItsFacts(t *testing.T) {
	page := render(t, arrest())
	expect(t, page, "text", "Police arrested Ana Nuñez in Porto.", "She did not bomb it.")
	expect(t, page, "mark", "arrested", "Ana Nuñez", "Porto", "She", "bomb")
	expect(t, page, "dt", "person", "place", "attacker")
	expect(t, page, "dd", "Ana Nuñez", "Porto", "Ana Nuñez")
	expect(t, page, "time", "2026-03-02")
	expect(t, page, "badge", "negated")
	expect(t, page, "relation", "Ana Nuñez LocatedIn Porto 0.00")
}

func TestUsersTextStaysText(t *testing.T) {
	page := render(t, hostile())
	expect(t, page, "img")
	expect(t, page, "note", markup)
	expect(t, page, "dd", markup)
	if scripts := texts(t, page, "script"); len(scripts) != 1 {
		t.Errorf("the page has %d scripts, want only its own", len(scripts))
	}
	if text := strings.Join(texts(t, page, "text"), ""); text != hostile().Text {
		t.Errorf("the text became %q", text)
	}
}

func TestOnlyWebAddressesAreLinked(t *testing.T) {
	for address, links := range map[string]int{
		"https://example.org/a?b=1&c=2": 1, "HTTP://example.org": 1,
		"javascript:alert(1)": 0, " javascript://example.org/%0Aalert(1)": 0, "data:text/html,x": 0,
		"file:///notes.txt": 0, "//example.org": 0, "mailto:a@example.org": 0, "": 0,
	} {
		if got := texts(t, render(t, &document.Document{URL: address}), "a"); len(got) != links {
			t.Errorf("%q gave the links %q, want %d", address, got, links)
		}
	}
}

func TestTextThatWasNotAnalysedIsShown(t *testing.T) {
	expect(t, render(t, &document.Document{Text: "Die Stadt war ruhig.", Foreign: true}), "text", "Die Stadt war ruhig.")
}

func TestNoDocumentsMakeAWholePage(t *testing.T) {
	if page := string(render(t)); !strings.HasPrefix(page, "<!doctype html>") || !strings.HasSuffix(page, "</html>\n") {
		t.Errorf("got %q", page)
	}
}

func TestADocumentIsWrittenBeforeTheNextComes(t *testing.T) {
	var out bytes.Buffer
	if err := html.NewWriter(&out).Write(arrest()); err != nil || !strings.HasSuffix(out.String(), "</article>\n") {
		t.Errorf("got error %v after %d bytes", err, out.Len())
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsReported(t *testing.T) {
	if err := html.NewWriter(fullDisk{}).Write(arrest()); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}

func TestCardsShowSubtypesAndEndedRelations(t *testing.T) {
	doc := arrest()
	doc.Sentences[0].Relations[0].Status = document.Status{Factuality: document.Future, Former: true}
	doc.Sentences[1].Events[0].Subtype = "bombing"
	page := render(t, doc)
	for class, want := range map[string]string{"relation": "Porto future former", "event": "Attack (bombing)"} {
		if got := strings.Join(texts(t, page, class), "\n"); !strings.Contains(got, want) {
			t.Errorf("want %q in %q", want, got)
		}
	}
}
