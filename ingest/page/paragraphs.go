package page

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
)

// numberKey is the attribute by which a paragraph is known again in Readability's copy.
const numberKey = "data-factmill-paragraph"

// numberParagraphs marks and lists the page's paragraphs, and the <div>s that are used as such.
func numberParagraphs(root *html.Node) []*html.Node {
	var paragraphs []*html.Node
	for _, node := range dom.QuerySelectorAll(root, "p, div") {
		if node.Data == "p" || dom.QuerySelector(node, "p, div, ul, ol, table, blockquote, h1, h2, h3") == nil {
			dom.SetAttribute(node, numberKey, strconv.Itoa(len(paragraphs)))
			paragraphs = append(paragraphs, node)
		}
	}
	return paragraphs
}

// restoreParagraphs puts back, in their places, the story's sentences that Readability left out:
// a lead above the body, a paragraph among the kept ones, and the rest of a body that an advert cut in two.
func restoreParagraphs(article *html.Node, paragraphs []*html.Node) {
	kept := make([]*html.Node, len(paragraphs))
	for _, node := range dom.QuerySelectorAll(article, "["+numberKey+"]") {
		if i, err := strconv.Atoi(dom.GetAttribute(node, numberKey)); err == nil && i >= 0 && i < len(kept) {
			kept[i] = node
		}
	}
	s := storyOf(paragraphs, kept)
	var previous *html.Node
	for i, paragraph := range paragraphs {
		switch {
		case kept[i] != nil:
			previous = outsideQuotes(kept[i], article)
		case s.includes(i, paragraph):
			restored := dom.Clone(paragraph, true)
			if previous == nil || previous == article {
				article.InsertBefore(restored, article.FirstChild)
			} else {
				previous.Parent.InsertBefore(restored, previous.NextSibling)
			}
			previous = restored
		}
	}
}

// outsideQuotes returns the node after which a paragraph can follow this one without joining its quotation.
func outsideQuotes(node, article *html.Node) *html.Node {
	for above := range node.Ancestors() {
		if above == article {
			break
		} else if above.Data == "blockquote" {
			node = above
		}
	}
	return node
}

// story describes where the sentences that Readability kept lie in the page.
type story struct {
	// scope is the nearest <article> or <main> around them, else the <body>.
	scope *html.Node
	// holders are the elements around any of them.
	holders map[*html.Node]bool
	// layouts are the ways in which they are wrapped.
	layouts map[string]bool
	// first and last are the numbers of the outermost two.
	first, last int
	// texts has each sentence so far, since pages repeat their lead for other screen sizes.
	texts map[string]bool
}

func storyOf(paragraphs, kept []*html.Node) story {
	s := story{holders: map[*html.Node]bool{}, layouts: map[string]bool{}, texts: map[string]bool{}}
	counts, total := map[*html.Node]int{}, 0
	for i, paragraph := range paragraphs {
		if kept[i] == nil || !isSentence(paragraph) {
			continue
		}
		if total++; total == 1 {
			s.first = i
		}
		s.last = i
		s.layouts[layoutOf(paragraph)], s.texts[textOf(paragraph)] = true, true
		for above := range paragraph.Ancestors() {
			s.holders[above] = true
			counts[above]++
		}
	}
	if total == 0 {
		return s
	}
	for above := range paragraphs[s.first].Ancestors() {
		if counts[above] == total && slices.Contains([]string{"article", "main", "body"}, above.Data) {
			s.scope = above
			break
		}
	}
	return s
}

// includes decides on a paragraph that Readability left out.
func (s story) includes(number int, paragraph *html.Node) bool {
	if s.scope == nil || !isSentence(paragraph) || s.texts[textOf(paragraph)] {
		return false
	}
	// node climbs to the nearest element that holds some of the story.
	node, alone := paragraph, true
	for ; !s.holders[node]; node = node.Parent {
		if isAside(node) {
			return false
		}
		alone = alone && (s.holders[node.Parent] || dom.PreviousElementSibling(node) == nil && dom.NextElementSibling(node) == nil)
	}
	if node != s.scope && !slices.Contains(slices.Collect(node.Ancestors()), s.scope) {
		return false
	}
	// Where the page does not mark its story, only the paragraphs of the same block can be trusted.
	if s.scope.Data == "body" && node == s.scope {
		return false
	}
	isLead := number < s.first && s.scope.Data != "body"
	// A box inside the story holds more than one paragraph: a heading, a picture or a button.
	isAmong := number > s.first && number < s.last && alone
	if isLead || isAmong || s.layouts[layoutOf(paragraph)] {
		s.texts[textOf(paragraph)] = true
		return true
	}
	return false
}

// layoutOf names a paragraph's element and the two around it, with their classes.
func layoutOf(node *html.Node) (layout string) {
	for i := 0; i < 3 && node != nil; i, node = i+1, node.Parent {
		layout += node.Data + "." + dom.ClassName(node) + " "
	}
	return layout
}

var sentenceEnd = regexp.MustCompile(`[^.][.!?]["'”’)]*$`)

func isSentence(paragraph *html.Node) bool {
	const fewestSpaces = 3
	text := textOf(paragraph)
	return strings.Count(text, " ") >= fewestSpaces && sentenceEnd.MatchString(text[max(0, len(text)-16):])
}

var (
	asideElements = strings.Fields(`a article aside button dialog figure footer form li nav noscript template`)
	asideNames    = regexp.MustCompile(`(?i)comment|related|recommend|promo|teaser|card|newsletter|subscri|signup|paywall|social|share|` +
		`sidebar|widget|footer|author|byline|credit|copyright|cookie|consent|advert|sponsor|banner|modal|hidden|video|player|gallery|\bads?\b`)
	hiddenStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
)

// isAside reports whether an element says that it is no part of the story.
func isAside(node *html.Node) bool {
	return slices.Contains(asideElements, node.Data) || asideNames.MatchString(dom.ClassName(node)+" "+dom.ID(node)) ||
		dom.HasAttribute(node, "hidden") || dom.GetAttribute(node, "aria-hidden") == "true" || hiddenStyle.MatchString(dom.GetAttribute(node, "style"))
}
