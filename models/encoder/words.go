package encoder

import (
	"slices"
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

// Encoding is a batch of encoded sentences.
type Encoding struct {
	// Lengths counts each sentence's words, and Width is the highest count.
	Lengths []int
	Width   int

	states States
	// words groups the pieces of each word, with empty groups up to Width, and starts lists each [CLS].
	words  tensor.Bags
	starts []int64
	// member is [rows, words, longest]: 1 where a piece is part of a word.
	member []float32
}

const (
	dropout = 0.1
	// shapeScale keeps the shapes, which learn at the rate of new layers, from drowning the word embeddings.
	shapeScale = 0.25
)

// Encode runs the lowest depth layers on sentences that are not empty.
func (e *WordEncoder) Encode(sentences [][]Word, depth int) Encoding {
	var out Encoding
	longest := 0
	for _, words := range sentences {
		out.Lengths = append(out.Lengths, len(words))
		out.Width, longest = max(out.Width, len(words)), max(longest, Length(words))
	}
	out.member = make([]float32, len(sentences)*out.Width*longest)
	sequences := make([][]int64, len(sentences))
	var shapeIDs, pieces []int64
	for row, words := range sentences {
		ids := append(make([]int64, 0, longest), e.Tokenizer.CLS)
		out.starts, shapeIDs = append(out.starts, int64(len(shapeIDs))), append(shapeIDs, int64(special))
		for i, word := range words {
			pieces = pieces[:0]
			for k, id := range word.Pieces {
				out.member[(row*out.Width+i)*longest+len(ids)] = 1
				ids, pieces = append(ids, id), append(pieces, int64(len(shapeIDs)))
				shapeIDs = append(shapeIDs, int64(word.shape+shapes*shape(min(k, 1))))
			}
			out.words.Add(pieces...)
		}
		for range out.Width - len(words) {
			out.words.Add()
		}
		sequences[row], shapeIDs = append(ids, e.Tokenizer.SEP), append(shapeIDs, int64(special))
	}
	batch := e.Ragged(sequences)
	batch.Dropout = dropout
	out.states = batch.Layers(batch.Embed(e.shapes.Scale(shapeScale).Rows(shapeIDs)), 0, depth)
	return out
}

// Words returns [rows, words, hidden]: the mean of each word's pieces after depth layers.
func (e Encoding) Words(depth int) tensor.Tensor {
	return e.states.Hidden[depth-1].MeanOf(e.words).Reshape(len(e.Lengths), e.Width, -1)
}

// Sentences returns [rows, 1, hidden]: the state of [CLS] after depth layers.
func (e Encoding) Sentences(depth int) tensor.Tensor {
	return e.states.Hidden[depth-1].Rows(e.starts).Reshape(len(e.Lengths), 1, -1)
}

// Attention returns [rows, layers, words, words]: attention summed over the key
// word's pieces and averaged over the query word's, without special tokens.
func (e Encoding) Attention() tensor.Tensor {
	rows := len(e.Lengths)
	member := tensor.FromFloats(e.member, rows, 1, e.Width, len(e.member)/(rows*e.Width))
	// The last step makes a mean of the sum over the query word's pieces.
	return NormalizeRows(member.MatMul(tensor.Concat(1, e.states.Attention...)).MatMul(member.Transpose(2, 3)))
}

// NormalizeRows makes the last dimension sum to 1, and leaves rows of zeros as they are.
// It sums by a product, which in int8 rounds alike whatever the padding.
func NormalizeRows(x tensor.Tensor) tensor.Tensor {
	shape := x.Shape()
	width := shape[len(shape)-1]
	return x.Div(x.MatMul(tensor.FromFloats(slices.Repeat([]float32{1}, width), width, 1)).Shift(1e-9))
}
