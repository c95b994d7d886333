// Package sense gives vectors for what a word means, alone and among its neighbours. It reads with
// a sentence encoder as it was pretrained, so no training or adaptation of the extractor moves them.
package sense

import (
	"errors"
	"fmt"
	"slices"

	"factmill/models/encoder"
	"factmill/models/hub"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/models/weights"
)

// pretrained is the encoder that CausalGF starts from too. The hash guards against another one in model.encoder.
var pretrained = weights.Base{
	Name:  "sentence-transformers/all-MiniLM-L6-v2",
	Files: map[string]string{hub.TensorFile: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
}

// View is one way to look at a word in a passage.
type View int

const (
	// Usage is the word's state halfway up the encoder, and Meaning its state at the top.
	Usage View = iota
	Meaning
	// Topic is the whole passage's vector.
	Topic
	Views
)

// Passage is a few words, one of which is in question.
type Passage struct {
	Words []string
	At    int
}

// Reading has a passage's vector in each view.
type Reading [Views]Vector

// Reader is safe for concurrent use.
type Reader struct {
	device    tensor.Device
	params    *nn.Params
	bert      *encoder.BERT
	tokenizer *encoder.WordPiece
}

// Open loads the encoder. encoderDir, if given, holds it in place of the download.
func Open(encoderDir string, device tensor.Device) (*Reader, error) {
	base, err := encoder.OpenCheckpoint(pretrained.Or(encoderDir))
	if err != nil {
		return nil, err
	}
	defer base.Close()
	params := &nn.Params{Sources: []nn.Source{base.Weights}, Base: base.Weights, Freeze: func(string) bool { return true }}
	r := &Reader{device: device, params: params, tokenizer: base.Tokenizer}
	err = tensor.Infer(device, func() { r.bert = encoder.NewBERT(params, base.Config) })
	if err = errors.Join(err, params.Done()); err != nil {
		r.Close()
		return nil, fmt.Errorf("loading %s: %w", pretrained.Name, err)
	}
	return r, nil
}

// Close frees the weights.
func (r *Reader) Close() { r.params.Free() }

// Words returns the embedding of each word, which takes no pass of the encoder.
func (r *Reader) Words(words []string) (vectors []Vector, err error) {
	if len(words) == 0 {
		return nil, nil
	}
	var pieces tensor.Bags
	for _, word := range r.tokenizer.Words(words) {
		pieces.Add(word.Pieces...)
	}
	err = tensor.Infer(r.device, func() { vectors = r.rows(r.bert.Words.MeanOf(pieces)) })
	return vectors, err
}

// batchPassages bounds the memory of a pass.
const batchPassages = 64

// Read encodes passages of at most 50 words.
func (r *Reader) Read(passages []Passage) (readings []Reading, err error) {
	for batch := range slices.Chunk(passages, batchPassages) {
		if err := tensor.Infer(r.device, func() { readings = append(readings, r.read(batch)...) }); err != nil {
			return nil, err
		}
	}
	return readings, nil
}

func (r *Reader) read(passages []Passage) []Reading {
	var words, wholes tensor.Bags
	sequences, start := make([][]int64, len(passages)), 0
	between := func(first, end int) (rows []int64) {
		for i := first; i < end; i++ {
			rows = append(rows, int64(start+i))
		}
		return rows
	}
	for i, passage := range passages {
		ids := []int64{r.tokenizer.CLS}
		for at, word := range r.tokenizer.Words(passage.Words) {
			if at == passage.At {
				words.Add(between(len(ids), len(ids)+len(word.Pieces))...)
			}
			ids = append(ids, word.Pieces...)
		}
		sequences[i] = append(ids, r.tokenizer.SEP)
		wholes.Add(between(0, len(sequences[i]))...)
		start += len(sequences[i])
	}
	batch, depth := r.bert.Ragged(sequences), r.bert.Config.Layers
	states := batch.Layers(batch.Embed(), 0, depth)
	usages, meanings, topics := r.rows(states.Hidden[depth/2-1].MeanOf(words)), r.rows(states.Top().MeanOf(words)), r.rows(states.Top().MeanOf(wholes))
	readings := make([]Reading, len(passages))
	for i := range readings {
		readings[i] = Reading{Usage: usages[i], Meaning: meanings[i], Topic: topics[i]}
	}
	return readings
}

func (r *Reader) rows(matrix tensor.Tensor) []Vector {
	return slices.Collect(slices.Chunk(Vector(matrix.Floats()), r.bert.Config.Hidden))
}
