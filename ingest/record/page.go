package record

import (
	"cmp"
	"regexp"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"factmill/document"
)

var pageStart = regexp.MustCompile(`(?is)^\s*(<\?xml.*?\?>\s*|<!--.*?-->\s*)*<(!doctype\s+html|html|head)[\s>]`)

// IsWebPage reports whether text starts as a whole HTML page rather than a fragment.
func IsWebPage(text string) bool { return pageStart.MatchString(text[:min(len(text), 2048)]) }

// Readability's time grows with depth times size, so it gets only pages within these bounds.
const (
	maxPageElements = 20000
	maxPageDepth    = 64
)

// readPage narrows a Body that is a whole web page to its article, and takes
// from the page what the record did not say.
func readPage(doc *document.Document) dates {
	if !IsWebPage(doc.Body) {
		return dates{}
	}
	const keptWhole = "no article was found in the web page, or it is too intricate to search, so all its text was read"
	root, err := html.Parse(strings.NewReader(doc.Body))
	if err != nil || !shallow(root, maxPageDepth) {
		doc.Note(keptWhole)
		return dates{}
	}
	attribute := func(selector, name string) string {
		if node := dom.QuerySelector(root, selector); node != nil {
			return strings.TrimSpace(dom.GetAttribute(node, name))
		}
		return ""
	}
	if link := cmp.Or(attribute(`link[rel=canonical]`, "href"), attribute(`meta[property="og:url"]`, "content")); webAddress.MatchString(link) {
		doc.URL = cmp.Or(doc.URL, link)
	}
	found := dates{
		published: cmp.Or(attribute(`meta[property="article:published_time"], meta[itemprop=datePublished], meta[name=date]`, "content"),
			linkedDate(doc.Body), attribute(`article time[datetime]`, "datetime")),
		updated: attribute(`meta[property="article:modified_time"]`, "content"),
	}

	parser := readability.NewParser()
	parser.MaxElemsToParse = maxPageElements
	article, err := parser.ParseAndMutate(root, nil)
	doc.Title, doc.Author = cmp.Or(doc.Title, article.Title()), cmp.Or(doc.Author, article.Byline())
	var body strings.Builder
	if err != nil || article.Node == nil || article.RenderHTML(&body) != nil {
		doc.Note(keptWhole)
		return found
	}
	doc.Body = body.String()
	return found
}

// Readability finds this JSON-LD date too, but would guess at its spelling.
var datePublished = regexp.MustCompile(`"datePublished"\s*:\s*"([^"]+)"`)

func linkedDate(page string) string {
	if match := datePublished.FindStringSubmatch(page); match != nil {
		return match[1]
	}
	return ""
}

func shallow(node *html.Node, depth int) bool {
	for child := range node.ChildNodes() {
		if depth == 0 || !shallow(child, depth-1) {
			return false
		}
	}
	return true
}
