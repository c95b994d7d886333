package main

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"golang.org/x/term"

	"factmill/document"
	"factmill/sinks/conllu"
	"factmill/sinks/html"
	"factmill/sinks/jsonl"
	"factmill/sinks/terminal"
)

const formatNames = "text, jsonl, html or conllu"

// output is a sink for one --format.
type output struct {
	write func(*document.Document) error
	close func() error
}

func newOutput(format string, w io.Writer) (output, error) {
	if format == "" {
		format = "jsonl"
		if isTerminal(w) {
			format = "text"
		}
	}
	out := output{close: func() error { return nil }}
	switch strings.ToLower(format) {
	case "text":
		out.write = terminal.NewWriter(w, terminalOptions(w)).Write
	case "jsonl":
		out.write = jsonl.NewWriter(w).Write
	case "html":
		page := html.NewWriter(w)
		out = output{page.Write, page.Close}
	case "conllu":
		parses := conllu.NewWriter(w)
		out.write = func(doc *document.Document) error {
			for _, note := range doc.Notes { // CoNLL-U has no place for them
				slog.Warn(note, "document", doc.ID)
			}
			return parses.Write(doc)
		}
	default:
		return out, fmt.Errorf("there is no format %q: use %s", format, formatNames)
	}
	return out, nil
}

// readableWidth keeps lines short enough to read on a wide screen.
const readableWidth = 110

func terminalOptions(w io.Writer) terminal.Options {
	file, ok := w.(*os.File)
	if !ok || !isTerminal(file) {
		return terminal.Options{}
	}
	width, _, _ := term.GetSize(int(file.Fd())) // an unknown width is 0, which leaves lines whole
	return terminal.Options{Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Width: min(width, readableWidth)}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func isRegularFile(stream any) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}
