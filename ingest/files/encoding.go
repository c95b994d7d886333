package files

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/net/html/charset"
)

// maxZstdWindow is what Reddit's dumps are packed with (zstd --long=31).
const maxZstdWindow = 1 << 31

var compressedName = regexp.MustCompile(`\.(gz|bz2|zst|zstd)$`)

// decompress unpacks gzip, bzip2 and zstd, and passes all else through.
func decompress(r io.Reader) (io.ReadCloser, error) {
	in := bufio.NewReader(r)
	// The first byte is asked for alone, so that a live stream is not kept waiting.
	starts := func(magic string) bool {
		if first, _ := in.Peek(1); string(first) != magic[:1] {
			return false
		}
		head, _ := in.Peek(len(magic))
		return string(head) == magic
	}
	switch {
	case starts("\x1f\x8b"):
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("the gzip data is damaged: %w", err)
		}
		return unpacked, nil
	case starts("\x28\xb5\x2f\xfd"), starts("\x50\x2a\x4d\x18"): // pzstd writes the second
		unpacked, err := zstd.NewReader(in, zstd.WithDecoderMaxWindow(maxZstdWindow), zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, fmt.Errorf("the zstd data cannot be read: %w", err)
		}
		return unpacked.IOReadCloser(), nil
	case starts("BZh"):
		return io.NopCloser(bzip2.NewReader(in)), nil
	}
	return io.NopCloser(in), nil
}

// toUTF8 decodes text that is not UTF-8 as a browser would: as its page declares, or else as
// Windows-1252, which Excel and Notepad write.
func toUTF8(text []byte) ([]byte, error) {
	if utf8.Valid(text) {
		return text, nil
	}
	encoding, _, _ := charset.DetermineEncoding(text, "")
	return encoding.NewDecoder().Bytes(text)
}

// objectJSON writes fields as JSON. Unlike encoding/json it keeps a byte that is not UTF-8,
// so that the decoder notes it in the document.
func objectJSON(fields map[string]string) []byte {
	out := []byte{'{'}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		out = append(appendQuoted(out, name), ':')
		out = append(appendQuoted(out, fields[name]), ',')
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}

func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\':
			out = append(out, '\\', b)
		case b == '\n':
			out = append(out, '\\', 'n')
		case b < ' ':
			out = fmt.Appendf(out, `\u%04x`, b)
		default:
			out = append(out, b)
		}
	}
	return append(out, '"')
}
