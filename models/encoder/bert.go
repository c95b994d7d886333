// Package encoder is BERT with its WordPiece tokenizer, loaded from Hugging Face checkpoints.
package encoder

import (
	"fmt"
	"math"

	"factmill/models/nn"
	"factmill/models/tensor"
)

const dropout = 0.1

// BERT is a transformer encoder whose embeddings stay as pretrained.
type BERT struct {
	Config Config
	// Positions is the [positions, hidden] table of position embeddings.
	Positions       tensor.Tensor
	words, segments tensor.Tensor
	norm            layerNorm
	layers          []layer
}

type layer struct {
	query, key, value, output nn.Linear
	expand, contract          nn.Linear
	attentionNorm, outputNorm layerNorm
}

type layerNorm struct {
	weight, bias tensor.Tensor
	config       Config
}

func (n layerNorm) forward(x tensor.Tensor) tensor.Tensor {
	return x.LayerNorm(n.config.Hidden, n.weight, n.bias, n.config.Epsilon)
}

// LayerPrefix starts the names of a layer's parameters.
func LayerPrefix(index int) string { return fmt.Sprintf("encoder.layer.%d.", index) }

// NewBERT takes its parameters under Hugging Face's names.
func NewBERT(p *nn.Params, c Config) *BERT {
	norm := func(name string) layerNorm {
		return layerNorm{p.New(name+".LayerNorm.weight", nil, c.Hidden), p.New(name+".LayerNorm.bias", nil, c.Hidden), c}
	}
	b := &BERT{
		Config:    c,
		words:     p.Fixed("embeddings.word_embeddings.weight", c.Vocabulary, c.Hidden),
		Positions: p.Fixed("embeddings.position_embeddings.weight", c.Positions, c.Hidden),
		segments:  p.Fixed("embeddings.token_type_embeddings.weight", c.Segments, c.Hidden),
		norm:      norm("embeddings"),
	}
	for i := range c.Layers {
		name := LayerPrefix(i)
		b.layers = append(b.layers, layer{
			query:         nn.PretrainedLinear(p, name+"attention.self.query", c.Hidden, c.Hidden),
			key:           nn.PretrainedLinear(p, name+"attention.self.key", c.Hidden, c.Hidden),
			value:         nn.PretrainedLinear(p, name+"attention.self.value", c.Hidden, c.Hidden),
			output:        nn.PretrainedLinear(p, name+"attention.output.dense", c.Hidden, c.Hidden),
			attentionNorm: norm(name + "attention.output"),
			expand:        nn.PretrainedLinear(p, name+"intermediate.dense", c.Hidden, c.Intermediate),
			contract:      nn.PretrainedLinear(p, name+"output.dense", c.Intermediate, c.Hidden),
			outputNorm:    norm(name + "output"),
		})
	}
	return b
}

// Lookup returns [rows, pieces, hidden] word, position and segment embeddings
// for ids, which holds rows of equal length one after the other.
func (b *BERT) Lookup(ids []int64, rows int) tensor.Tensor {
	pieces := len(ids) / rows
	fixed := b.Positions.Narrow(0, 0, pieces).Add(b.segments.Narrow(0, 0, 1))
	return b.words.Rows(ids).Reshape(rows, pieces, -1).Add(fixed)
}

// States holds what each layer gave.
type States struct {
	// Hidden is [rows, pieces, hidden].
	Hidden []tensor.Tensor
	// Attention is [rows, 1, pieces, pieces], summed over heads and without gradient.
	Attention []tensor.Tensor
}

// Forward runs the lowest depth layers on embeddings from Lookup. mask is added
// to the attention scores: [rows, 1, 1, pieces], with nn.Never at padding.
func (b *BERT) Forward(embeddings, mask tensor.Tensor, depth int) States {
	var states States
	x := b.norm.forward(embeddings).Dropout(dropout)
	for _, l := range b.layers[:depth] {
		scope := tensor.Open()
		context, attention := l.attend(x, mask, b.Config)
		x = l.attentionNorm.forward(x.Add(context.Dropout(dropout)))
		x = l.outputNorm.forward(x.Add(l.contract.Forward(l.expand.Forward(x).GELU()).Dropout(dropout)))
		scope.Close(x, attention)
		states.Hidden, states.Attention = append(states.Hidden, x), append(states.Attention, attention)
	}
	return states
}

// attend is spelled out because fused kernels hide the probabilities that CiSL reads.
func (l layer) attend(x, mask tensor.Tensor, c Config) (context, attention tensor.Tensor) {
	shape, width := x.Shape(), c.Hidden/c.Heads
	heads := func(projection nn.Linear) tensor.Tensor {
		return projection.Forward(x).Reshape(shape[0], shape[1], c.Heads, width).Transpose(1, 2)
	}
	scores := heads(l.query).MatMul(heads(l.key).Transpose(2, 3)).Scale(1 / math.Sqrt(float64(width)))
	probabilities := scores.Add(mask).Softmax()
	context = probabilities.MatMul(heads(l.value)).Transpose(1, 2).Reshape(shape...)
	return l.output.Forward(context), probabilities.Detach().Sum(1)
}
