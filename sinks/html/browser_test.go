//go:build browser

package html_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"factmill/document"
	"factmill/sinks/html/browsertest"
)

// travels has two sentences in one paragraph, and an unsure event in the second.
func travels() *document.Document {
	doc := segmented("A woman from Łódź met the U.S. envoy in Sana'a. Troops entered Oman.")
	second := doc.Sentences[1]
	second.Mentions = []document.Mention{{Words: words(2, 3), Type: "GPE", Canonical: "Oman"}}
	second.Events = []document.Event{{
		Type: "Transport", Trigger: words(1, 2), Factuality: document.Asserted, Confidence: 0.5,
		Arguments: []document.Argument{{Role: "destination"}},
	}}
	return doc
}

func sureArrest() *document.Document {
	doc := arrest()
	doc.Sentences[0].Events[0].Confidence = 0.9
	return doc
}

func chip(label string) string { return `.chip:has([value="` + label + `"])` }

const (
	everything = "3 documents, 4 events, 1 relation"
	oneEvent   = "1 document, 1 event, 0 relations"
	passing    = "article .sentence:not(.context)"
)

func TestFiltersInABrowser(t *testing.T) {
	tab := browsertest.Open(t, render(t, sureArrest(), travels(), hostile()))
	reset := func() {
		t.Helper()
		tab.Click("aside [type=reset]")
		tab.ExpectText("#summary", everything)
	}
	tab.ExpectText("#summary", everything)
	tab.ExpectText("#nothing, #no-documents")
	tab.ExpectText(chip("GPE"), "GPE: country, state or town2")

	// A chip's count follows every filter but those of its own kind.
	tab.Click(chip("Attack"))
	tab.ExpectText("#summary", oneEvent)
	tab.ExpectText(chip("Arrest")+" small, "+chip("PER")+" small, "+chip("GPE")+" small", "1", "1", "0")
	tab.Click("#counted")
	tab.ExpectText(chip("Attack")+" small", "0")
	tab.ExpectText("article")
	tab.Click("#nothing button")
	tab.ExpectText("#summary", everything)

	tab.Click(chip("GPE"))
	tab.ExpectText("#summary", "2 documents, 2 events, 1 relation")
	tab.ExpectText(".chip.none", "Attack0", markup+"0")
	reset()

	tab.Press("#confidence", strings.Repeat(kb.ArrowRight, 10))
	tab.ExpectText("#summary, #least", "2 documents, 2 events, 0 relations", "0.50")
	tab.Press("#confidence", kb.ArrowRight)
	tab.ExpectText(".fact q", "arrested")
	reset()

	const meeting = "A woman from Łódź met the U.S. envoy in Sana'a."
	for typed, want := range map[string][]string{
		"Oman":      {"Troops entered Oman."},
		"ana NUNEZ": {"Police arrested Ana Nuñez in Porto.", "She did not bomb it."},
		"lodz":      {meeting}, "US envoy": {meeting}, "Sanaa": {meeting},
		"Port": nil, "(.*": nil,
	} {
		tab.Press("#search", typed)
		tab.ExpectText(passing, want...)
		reset()
	}

	tab.Click(chip("Arrest"))
	tab.Press("#search", "porto")
	tab.LeaveAndComeBack()
	tab.ExpectText("#summary, .chip:has(:checked)", oneEvent, "Arrest1")
	tab.Expect("search.value", "porto")

	// The focus ring of a chosen chip stands out from both the chip and the page.
	tab.Press("[value=Arrest]", kb.Tab)
	tab.Do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
	tab.Expect(`(s => s.outlineStyle + " " + new Set([s.outlineColor, s.color, s.backgroundColor, getComputedStyle(document.body).backgroundColor]).size)`+
		`(getComputedStyle(document.querySelector(".chip:has(:checked:focus)")))`, "solid 4")
}

func TestCardsInABrowser(t *testing.T) {
	tab := browsertest.Open(t, render(t, append(slices.Repeat([]*document.Document{arrest()}, 30), travels())...))
	const card, sentence = "[data-label=Transport]", "Troops entered Oman."
	tab.Press(card, kb.Enter)
	tab.Click("h1")
	tab.ExpectText(".lit", sentence, "entered", "Oman")
	tab.Press(card, kb.Escape)
	tab.ExpectText(".lit")

	tab.Click(card)
	tab.Click("h1")
	tab.ExpectText(".sentence.lit", sentence)

	tab.Expect("scrollY > 1000", "true")
	tab.Click(chip("Arrest"))
	tab.Expect("scrollY", "0")
	tab.ExpectText(".lit")
}

func TestAPageWithoutDocumentsSaysSoInABrowser(t *testing.T) {
	browsertest.Open(t, render(t)).ExpectText(".empty", "The input held no documents.")
}
