package page

import (
	"regexp"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
)

// removeCaptions takes out what is said of pictures, which often show another day's events.
func removeCaptions(root *html.Node) {
	// A class such as "has-captions" can stand on the whole article.
	const longest = 600
	for _, node := range dom.QuerySelectorAll(root, `figcaption, body [class*=caption i], body [itemprop=caption], body [data-component*=caption], body [data-testid*=caption]`) {
		if node.Data == "figcaption" || dom.QuerySelector(node, "h1, article, p + p") == nil && len(textOf(node)) <= longest {
			node.Parent.RemoveChild(node)
		}
	}
}

// removeTeasers takes out the headlines of other stories: blocks that are all link, and no sentence.
func removeTeasers(article *html.Node) {
	for _, block := range dom.QuerySelectorAll(article, "p, li, h2, h3, h4, h5, h6, div") {
		if dom.QuerySelector(block, "p, li, div") == nil && isAllLink(block) && !fullStop.MatchString(textOf(block)) {
			block.Parent.RemoveChild(block)
		}
	}
}

var (
	fullStop = regexp.MustCompile(`[^.]\.["'”’)]*$`)
	wording  = regexp.MustCompile(`[\pL\pN]`)
)

// isAllLink reports whether every word under node is in a link to another page.
func isAllLink(node *html.Node) bool {
	if address := dom.GetAttribute(node, "href"); node.Data == "a" && address != "" && address[0] != '#' {
		return true
	}
	for child := range node.ChildNodes() {
		if !isAllLink(child) {
			return false
		}
	}
	return node.Type != html.TextNode || !wording.MatchString(node.Data)
}

func textOf(node *html.Node) string { return strings.Join(strings.Fields(dom.TextContent(node)), " ") }
