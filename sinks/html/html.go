// Package html writes documents as one self-contained page, with highlighted
// mentions, a card for each fact and filters.
package html

import (
	"bufio"
	_ "embed" // for the page's parts
	"fmt"
	"html/template"
	"io"
	"slices"

	"factmill/document"
	"factmill/sinks/html/shell"
)

var (
	//go:embed page.tmpl
	pageSource string
	//go:embed page.css
	style string
	//go:embed filters.js
	filtersScript string
	//go:embed cards.js
	cardsScript string

	page = template.Must(template.New("page").Funcs(template.FuncMap{"meaning": meaningOf}).Parse(pageSource))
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
		if err := page.ExecuteTemplate(w.out, "start", newStart()); err != nil {
			return err
		}
	}
	if err := page.ExecuteTemplate(w.out, part, data); err != nil {
		return err
	}
	return w.out.Flush()
}

type start struct {
	Head  template.HTML
	Terms []term
}

func newStart() start {
	return start{shell.Head("factmill report", style, `"use strict";`+filtersScript+cardsScript), slices.Concat(cardTerms, entityTerms)}
}
