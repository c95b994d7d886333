package files

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"factmill/config"
	"factmill/ingest/record"
)

// table is the layout of a CSV file.
type table struct {
	separator rune
	// above counts the lines over the header, such as a title.
	above   int
	newline byte
}

// findTable looks among the first lines for a header with the usual column names.
// In a file that is declared a table, the first of the widest lines will do.
func findTable(head []byte, declared bool) (table, bool) {
	const searched, longestName = 20, 80
	newline := byte('\n')
	if !bytes.Contains(head, []byte("\r\n")) && bytes.Count(head, []byte("\r")) > 0 &&
		(!bytes.Contains(head, []byte("\n")) || bytes.IndexByte(head, '\r') < bytes.IndexByte(head, '\n')) {
		newline = '\r'
	}
	best, bestKnown, bestWidth := table{',', 0, newline}, 0, 0
	lines := strings.SplitN(string(head), string(newline), searched+1)
	for above, line := range lines[:min(len(lines), searched)] {
		for _, separator := range ",;\t|" {
			names := slices.DeleteFunc(splitLine(line, separator), isEmpty)
			if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return len(name) > longestName }) {
				continue
			}
			known := record.CountKnown(names)
			if !declared && (known < 2 || known*3 < len(names) && above > 0 || strings.Contains(line, string(separator)+" ")) {
				continue
			}
			// A lower line must be clearly better, since data can look like names.
			if known > bestKnown || known == bestKnown && len(names) > bestWidth && (above == best.above || bestWidth < 2 && known == 0) {
				best, bestKnown, bestWidth = table{separator, above, newline}, known, len(names)
			}
		}
	}
	return best, declared || bestKnown > 0
}

func isEmpty(cell string) bool { return strings.TrimSpace(cell) == "" }

// splitLine splits one line, in which quotation marks may stray.
func splitLine(line string, separator rune) []string {
	reader := newCSV(strings.NewReader(line), separator)
	if cells, err := reader.Read(); err == nil {
		return cells
	}
	if separator == '\t' {
		return strings.Split(strings.TrimRight(line, "\r\n"), "\t")
	}
	reader = newCSV(strings.NewReader(line), separator)
	reader.LazyQuotes = true
	cells, _ := reader.Read()
	return cells
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// rowTape keeps the bytes of the row being read, and bounds their number.
type rowTape struct {
	in      io.Reader
	newline byte
	bytes   []byte
	offset  int64
}

var errRowTooLarge = fmt.Errorf("a row is over the limit of %d MiB, and the rest of the file was not read: look for an unclosed quotation mark",
	config.MaxRecordBytes>>20)

func (t *rowTape) Read(p []byte) (int, error) {
	if len(t.bytes) > config.MaxRecordBytes+headBytes {
		return 0, errRowTooLarge
	}
	n, err := t.in.Read(p)
	if t.newline != '\n' {
		copy(p, bytes.ReplaceAll(p[:n], []byte{t.newline}, []byte("\n")))
	}
	t.bytes = append(t.bytes, p[:n]...)
	return n, err
}

// take returns the bytes from the previous row's end up to an offset.
func (t *rowTape) take(offset int64) []byte {
	row := t.bytes[:offset-t.offset]
	t.bytes, t.offset = t.bytes[len(row):], offset
	return row
}

func readTable(in *bufio.Reader, layout table, emit emitter) error {
	for range layout.above {
		if _, err := in.ReadSlice(layout.newline); err != nil {
			return err
		}
	}
	tape := &rowTape{in: in, newline: layout.newline}
	reader := newCSV(tape, layout.separator)
	var header []string
	for {
		cells, err := reader.Read()
		raw := tape.take(reader.InputOffset())
		line := 0
		broken, isBroken := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case isBroken:
			line = broken.StartLine
			cells, err = mend(raw, broken, layout, len(header))
		case err != nil:
			return err
		default:
			line, _ = reader.FieldPos(0)
		}
		var value []byte
		switch {
		case err != nil:
		case !slices.ContainsFunc(cells, func(cell string) bool { return !isEmpty(cell) }), slices.Equal(cells, header):
			continue
		case header == nil:
			header = cells
			continue
		default:
			value, err = rowJSON(header, cells)
		}
		if !emit(layout.above+line, value, err) {
			return nil
		}
	}
}

// mend accepts stray quotation marks in a row that fits one line and has the right number of cells.
func mend(raw []byte, broken *csv.ParseError, layout table, columns int) ([]string, error) {
	if broken.StartLine == broken.Line {
		if cells := splitLine(strings.TrimLeft(string(raw), "\r\n"), layout.separator); len(cells) == columns {
			return cells, nil
		}
	}
	return nil, fmt.Errorf(`a quotation mark is unclosed or not doubled, which spoils lines %d to %d: write it as "" inside a quoted cell`,
		layout.above+broken.StartLine, layout.above+broken.Line)
}

// rowJSON makes an object of a row. Of columns with one name, the first that is filled counts.
func rowJSON(header, cells []string) ([]byte, error) {
	if extra := cells[min(len(header), len(cells)):]; !isEmpty(strings.Join(extra, "")) {
		return nil, fmt.Errorf("the row has %d cells and the header %d: put quotation marks around text that holds the separator", len(cells), len(header))
	}
	if len(cells) == 1 && len(header) > 1 {
		return nil, fmt.Errorf("%.40q is one cell, and the header has %d: remove the line, or use the header's separator", cells[0], len(header))
	}
	row := map[string]string{}
	for i, cell := range cells[:min(len(header), len(cells))] {
		name, err := toUTF8([]byte(strings.TrimSpace(header[i])))
		if err != nil {
			return nil, err
		}
		text, err := toUTF8([]byte(cell))
		if err != nil {
			return nil, err
		}
		row[string(name)] = cmp.Or(row[string(name)], string(text))
	}
	return objectJSON(row), nil
}
