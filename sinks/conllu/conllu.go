// Package conllu writes documents' dependency parses in Universal
// Dependencies' CoNLL-U format.
package conllu

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"factmill/document"
)

// Writer writes documents as they come.
type Writer struct {
	out *bufio.Writer
	// documents numbers the sentence ids, which must be unique even where document ids are not.
	documents int
}

// NewWriter returns a Writer on w.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriter(w)} }

// Write writes a document's sentences. The format has no place for a document without any.
func (w *Writer) Write(doc *document.Document) error {
	w.documents++
	for i, s := range doc.Sentences {
		if i == 0 {
			w.printf("# newdoc id = %s\n", strings.ReplaceAll(field(doc.ID), " ", "_"))
		}
		if i == 0 || strings.Contains(doc.Text[doc.Sentences[i-1].End:s.Start], "\n") {
			w.printf("# newpar\n")
		}
		w.printf("# sent_id = %d-%d\n# text = %s\n", w.documents, i+1, field(doc.Slice(s.Span)))
		for n, token := range s.Tokens {
			misc := "_"
			if token.End == nextStart(doc, i, n) {
				misc = "SpaceAfter=No"
			}
			w.printf("%d\t%s\t_\t%s\t%s\t_\t%d\t%s\t_\t%s\n",
				n+1, field(doc.Slice(token.Span)), field(token.POS), field(token.Tag), token.Head+1, field(token.Dep), misc)
		}
		w.printf("\n")
	}
	return w.out.Flush()
}

// printf leaves its error for Flush to return.
func (w *Writer) printf(format string, args ...any) { _, _ = fmt.Fprintf(w.out, format, args...) }

// nextStart returns where the following token starts, or -1 after the document's last.
func nextStart(doc *document.Document, sentence, token int) int {
	if tokens := doc.Sentences[sentence].Tokens; token+1 < len(tokens) {
		return tokens[token+1].Start
	}
	if sentence+1 < len(doc.Sentences) {
		return doc.Sentences[sentence+1].Start
	}
	return -1
}

// field keeps text on its line and in its column.
func field(text string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(strings.Fields(text), " ")), "_")
}
