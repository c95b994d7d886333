package encoder

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// WordPiece gives the ids that Hugging Face's BERT tokenizer gives, except that
// "[SEP]" and its like in a user's text stay text.
type WordPiece struct {
	CLS, SEP, Mask, Unknown int64

	starts, continuations   map[string]int64
	longest                 int
	lowerCase, stripAccents bool
}

// maxWordRunes is where BERT gives up on a word.
const maxWordRunes = 100

// NewWordPiece reads the text of a vocab.txt.
func NewWordPiece(vocabulary string, lowerCase, stripAccents bool) (*WordPiece, error) {
	w := &WordPiece{starts: map[string]int64{}, continuations: map[string]int64{}, lowerCase: lowerCase, stripAccents: stripAccents}
	var id int64
	for line := range strings.Lines(vocabulary) {
		piece := strings.TrimRight(line, "\r\n")
		if rest, continues := strings.CutPrefix(piece, "##"); continues {
			w.continuations[rest] = id
		} else {
			w.starts[piece] = id
		}
		w.longest = max(w.longest, len(piece))
		id++
	}
	for name, special := range map[string]*int64{"[CLS]": &w.CLS, "[SEP]": &w.SEP, "[MASK]": &w.Mask, "[UNK]": &w.Unknown} {
		var found bool
		if *special, found = w.starts[name]; !found {
			return nil, fmt.Errorf("the vocabulary has no %s, so it is not a BERT WordPiece vocabulary", name)
		}
	}
	return w, nil
}

// Append adds the ids of a text, without [CLS] and [SEP].
func (w *WordPiece) Append(ids []int64, text string) []int64 {
	text = w.normalize(text)
	start := 0
	for i, r := range text {
		if space := unicode.IsSpace(r); space || standsAlone(r) {
			ids = w.appendWord(ids, text[start:i])
			start = i + utf8.RuneLen(r)
			if !space {
				ids = w.appendWord(ids, text[i:start])
			}
		}
	}
	return w.appendWord(ids, text[start:])
}

func (w *WordPiece) normalize(text string) string {
	text = strings.Map(func(r rune) rune {
		if r == utf8.RuneError || r != '\t' && r != '\n' && r != '\r' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) {
			return -1
		}
		return r
	}, text)
	if w.stripAccents {
		text = strings.Map(func(r rune) rune {
			if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
				return -1
			}
			return r
		}, norm.NFD.String(text))
	}
	if w.lowerCase {
		text = strings.ToLower(text)
	}
	return text
}

// appendWord matches greedily. A word with any unknown part is unknown as a whole.
func (w *WordPiece) appendWord(ids []int64, word string) []int64 {
	if utf8.RuneCountInString(word) > maxWordRunes {
		return append(ids, w.Unknown)
	}
	before := len(ids)
	for pieces := w.starts; word != ""; pieces = w.continuations {
		end := min(len(word), w.longest)
		for ; end > 0; end-- {
			if id, found := pieces[word[:end]]; found {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return append(ids[:before], w.Unknown)
		}
		word = word[end:]
	}
	return ids
}

var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1}, {Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1}},
}

func standsAlone(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.IsPunct(r) || unicode.Is(ideographs, r)
}
