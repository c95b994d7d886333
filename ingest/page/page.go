// Package page finds the article in a web page, with its title, author, address and dates.
package page

import (
	"regexp"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
)

// Page is what a web page says of its article. Any part may be empty.
type Page struct {
	Title, Author, URL string
	// Published and Updated are spelled as in the page.
	Published, Updated string
	// Article is HTML. It is empty if the page has none, or is too intricate to search.
	Article string
}

var pageStart = regexp.MustCompile(`(?is)^\s*(<\?xml.*?\?>\s*|<!--.*?-->\s*)*<(!doctype\s+html|html|head)[\s>]`)

// Is reports whether text starts as a whole HTML page rather than a fragment.
func Is(text string) bool { return pageStart.MatchString(text[:min(len(text), 2048)]) }

// Readability's time grows with depth times size, so it gets only pages within these bounds.
const (
	maxElements = 20000
	maxDepth    = 64
)

// Read finds the article with go-readability, and then mends its two habits that change the
// facts: it drops paragraphs that stand apart from the rest, and keeps captions and teasers.
func Read(source string) Page {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return Page{}
	}
	p := metadata(root)
	if !shallow(root, maxDepth) || countElements(root) > maxElements {
		return p
	}
	removeCaptions(root)
	paragraphs := numberParagraphs(root)

	parser := readability.NewParser()
	found, err := parser.ParseDocument(root, nil)
	p.Title, p.Author = found.Title(), found.Byline()
	if err != nil || found.Node == nil {
		return p
	}
	restoreParagraphs(found.Node, paragraphs)
	removeTeasers(found.Node)
	if article := new(strings.Builder); found.RenderHTML(article) == nil {
		p.Article = article.String()
	}
	return p
}

func shallow(node *html.Node, depth int) bool {
	for child := range node.ChildNodes() {
		if depth == 0 || !shallow(child, depth-1) {
			return false
		}
	}
	return true
}

func countElements(root *html.Node) (count int) {
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			count++
		}
	}
	return count
}
