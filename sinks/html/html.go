// Package html writes documents as one self-contained page, with highlighted
// mentions, a card for each fact and filters by type.
package html

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"factmill/document"
)

var (
	//go:embed page.tmpl
	pageSource string
	//go:embed page.css
	style string
	//go:embed page.js
	script string

	page = template.Must(template.New("page").Parse(pageSource))
)

// Writer writes each document as it comes, and keeps none.
type Writer struct {
	out     *bufio.Writer
	started bool
}

// NewWriter returns a Writer on w.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriter(w)} }

// Write adds a document to the page.
func (w *Writer) Write(doc *document.Document) error {
	if err := w.render("article", articleOf(doc)); err != nil {
		return fmt.Errorf("writing document %q: %w", doc.ID, err)
	}
	return nil
}

// Close ends the page, and leaves the destination open. A page that was cut short works too.
func (w *Writer) Close() error {
	if err := w.render("end", nil); err != nil {
		return fmt.Errorf("ending the page: %w", err)
	}
	return nil
}

func (w *Writer) render(part string, data any) error {
	if !w.started {
		w.started = true
		if err := page.ExecuteTemplate(w.out, "start", newHead()); err != nil {
			return err
		}
	}
	if err := page.ExecuteTemplate(w.out, part, data); err != nil {
		return err
	}
	return w.out.Flush()
}

type head struct {
	Policy string
	Style  template.CSS
	Script template.JS
}

// newHead lets the browser run our own script and style, and fetch nothing.
func newHead() head {
	policy := fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src '%s'; script-src '%s'", digest(style), digest(script))
	return head{policy, template.CSS(style), template.JS(script)}
}

func digest(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
