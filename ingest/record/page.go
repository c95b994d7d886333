package record

import (
	"cmp"

	"factmill/document"
	"factmill/ingest/page"
)

// readPage narrows a Body that is a whole web page to its article, and takes
// from the page what the record did not say.
func readPage(doc *document.Document) dates {
	if !page.Is(doc.Body) {
		return dates{}
	}
	found := page.Read(doc.Body)
	doc.Title, doc.Author = cmp.Or(doc.Title, found.Title), cmp.Or(doc.Author, found.Author)
	if webAddress.MatchString(found.URL) {
		doc.URL = cmp.Or(doc.URL, found.URL)
	}
	if found.Article == "" {
		doc.Note("no article was found in the web page, or it is too intricate to search, so all its text was read")
	}
	doc.Body = cmp.Or(found.Article, doc.Body)
	return dates{published: found.Published, updated: found.Updated}
}
