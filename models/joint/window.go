package joint

import (
	"factmill/document"
	"factmill/models/encoder"
	"factmill/models/labelled"
)

const (
	// windowPieces bounds a window, since tree decoding and the GTN are cubic in its length.
	windowPieces = 160
	// marginPieces is the context that a window shares with each neighbour.
	marginPieces = 30
)

// window is a stretch of a sentence. Each word lies in the core of exactly one.
type window struct {
	document.Words
	core document.Words
}

func (w window) owns(word int) bool { return word >= w.core.First && word < w.core.End }

// own returns the spans that lie in the window and start in its core, counted from its first word.
func (w window) own(spans []document.Words) (own []document.Words) {
	for _, span := range spans {
		if w.owns(span.First) && span.End <= w.End {
			own = append(own, document.Words{First: span.First - w.First, End: span.End - w.First})
		}
	}
	return own
}

// windows covers a sentence; one that fits is a single window.
func windows(words []encoder.Word) []window {
	// reach returns how many words fit a budget, going from a word in a direction.
	reach := func(from, direction, budget int) (count int) {
		for at := from; at >= 0 && at < len(words); at, count = at+direction, count+1 {
			if budget -= len(words[at].Pieces); budget < 0 {
				break
			}
		}
		return count
	}
	var all []window
	for start := 0; start < len(words); {
		first := start - reach(start-1, -1, marginPieces)
		end := first + reach(first, 1, windowPieces-2)
		coreEnd := end
		if end < len(words) {
			coreEnd -= reach(end-1, -1, marginPieces)
		}
		all = append(all, window{document.Words{First: first, End: end}, document.Words{First: start, End: coreEnd}})
		start = coreEnd
	}
	return all
}

// Windowed splits a training example into ones that fit the encoder.
func (m *Model) Windowed(example labelled.Example) []labelled.Example {
	all := windows(m.encoder.Tokenizer.Words(example.Words))
	if len(all) == 1 {
		return []labelled.Example{example}
	}
	parts := make([]labelled.Example, len(all))
	for i, w := range all {
		parts[i] = example.Part(w.Words)
	}
	return parts
}
