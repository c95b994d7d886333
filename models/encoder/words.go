package encoder

import (
	"unicode"

	"factmill/models/nn"
	"factmill/models/tensor"
)

// MaxWordPieces bounds what one token, such as a long URL, costs. Its first pieces stand for it.
const MaxWordPieces = 10

// Word is a token as the encoder sees it.
type Word struct {
	Pieces []int64
	shape  shape
}

// shape is the casing that an uncased vocabulary hides.
type shape int64

const (
	special shape = iota
	lowerCase
	capitalised
	upperCase
	mixedCase
	caseless
	shapes
)

// Words splits tokens into pieces. Every word gets at least one.
func (w *WordPiece) Words(tokens []string) []Word {
	words := make([]Word, len(tokens))
	for i, token := range tokens {
		pieces := w.Append(nil, token)
		if len(pieces) == 0 {
			pieces = append(pieces, w.Unknown)
		}
		words[i] = Word{pieces[:min(len(pieces), MaxWordPieces)], shapeOf(token)}
	}
	return words
}

// Length counts the pieces of a sentence, with [CLS] and [SEP].
func Length(words []Word) int {
	length := 2
	for _, word := range words {
		length += len(word.Pieces)
	}
	return length
}

func shapeOf(token string) shape {
	var upper, lower int
	var startsUpper bool
	for _, r := range token {
		switch {
		case unicode.IsUpper(r):
			startsUpper = startsUpper || upper+lower == 0
			upper++
		case unicode.IsLower(r):
			lower++
		}
	}
	switch {
	case upper+lower == 0:
		return caseless
	case upper == 0:
		return lowerCase
	case upper == 1 && startsUpper:
		return capitalised
	case lower == 0:
		return upperCase
	}
	return mixedCase
}

// WordEncoder is BERT over sentences of words, told each word's shape and where it starts.
type WordEncoder struct {
	*BERT
	Tokenizer *WordPiece
	shapes    tensor.Tensor
}

// NewWordEncoder starts out computing exactly what the checkpoint does.
func NewWordEncoder(p *nn.Params, c *Checkpoint) *WordEncoder {
	return &WordEncoder{NewBERT(p, c.Config), c.Tokenizer, p.New("embeddings.shapes", nn.Constant(0), int(2*shapes), c.Config.Hidden)}
}

// Encoding is a padded batch of encoded sentences.
type Encoding struct {
	// Lengths counts each sentence's words, and Width is the highest count.
	Lengths []int
	Width   int

	states States
	// member is [rows, words, pieces]: 1 where a piece is part of a word. In mean each row sums to 1.
	member, mean tensor.Tensor
}

// Encode runs the lowest depth layers on sentences that are not empty.
func (e *WordEncoder) Encode(sentences [][]Word, depth int) Encoding {
	var out Encoding
	rows, pieces := len(sentences), 0
	for _, words := range sentences {
		out.Lengths = append(out.Lengths, len(words))
		out.Width, pieces = max(out.Width, len(words)), max(pieces, Length(words))
	}
	ids, shapeIDs := make([]int64, rows*pieces), make([]int64, rows*pieces)
	mask, member := make([]float32, rows*pieces), make([]float32, rows*out.Width*pieces)
	for row, words := range sentences {
		start, at := row*pieces, 1
		for i, word := range words {
			for k, id := range word.Pieces {
				ids[start+at], shapeIDs[start+at] = id, int64(word.shape+shapes*shape(min(k, 1)))
				member[(row*out.Width+i)*pieces+at] = 1
				at++
			}
		}
		ids[start], ids[start+at] = e.Tokenizer.CLS, e.Tokenizer.SEP
		for at++; at < pieces; at++ {
			mask[start+at] = nn.Never
		}
	}
	embeddings := e.Lookup(ids, rows).Add(e.shapes.Rows(shapeIDs).Reshape(rows, pieces, -1).Scale(shapeScale))
	out.states = e.Forward(embeddings, tensor.FromFloats(mask, rows, 1, 1, pieces), depth)
	out.member = tensor.FromFloats(member, rows, out.Width, pieces)
	out.mean = NormalizeRows(out.member)
	return out
}

// shapeScale keeps the shapes, which learn at the rate of new layers, from drowning the word embeddings.
const shapeScale = 0.25

// Words returns [rows, words, hidden]: the mean of each word's pieces after depth layers.
func (e Encoding) Words(depth int) tensor.Tensor { return e.mean.MatMul(e.states.Hidden[depth-1]) }

// Sentences returns [rows, 1, hidden]: the state of [CLS] after depth layers.
func (e Encoding) Sentences(depth int) tensor.Tensor { return e.states.Hidden[depth-1].Narrow(1, 0, 1) }

// Attention returns [rows, layers, words, words]: attention summed over the key
// word's pieces and averaged over the query word's, without special tokens.
func (e Encoding) Attention() tensor.Tensor {
	rows := len(e.Lengths)
	queries, keys := e.mean.Reshape(rows, 1, e.Width, -1), e.member.Reshape(rows, 1, e.Width, -1)
	return NormalizeRows(queries.MatMul(tensor.Concat(1, e.states.Attention...)).MatMul(keys.Transpose(2, 3)))
}

// NormalizeRows makes the last dimension sum to 1, and leaves rows of zeros as they are.
func NormalizeRows(x tensor.Tensor) tensor.Tensor { return x.Div(x.Sum(-1).Shift(1e-9)) }
