// Package encoder is BERT with its WordPiece tokenizer, loaded from Hugging Face checkpoints.
package encoder

import (
	"fmt"

	"factmill/models/nn"
	"factmill/models/tensor"
)

// BERT is a transformer encoder whose embeddings stay as pretrained.
type BERT struct {
	Config Config
	// Words and Positions are tables of embeddings: [entries, hidden].
	Words, Positions tensor.Tensor
	segments         tensor.Tensor
	norm             tensor.Affine
	layers           []tensor.Layer
}

// LayerPrefix starts the names of a layer's parameters.
func LayerPrefix(index int) string { return fmt.Sprintf("encoder.layer.%d.", index) }

// NewBERT takes its parameters under Hugging Face's names.
func NewBERT(p *nn.Params, c Config) *BERT {
	norm := func(name string) tensor.Affine {
		return tensor.Affine{Weight: p.New(name+".LayerNorm.weight", nil, c.Hidden), Bias: p.New(name+".LayerNorm.bias", nil, c.Hidden)}
	}
	linear := func(name string, in, out int) tensor.Affine {
		return tensor.Affine(nn.PretrainedLinear(p, name, in, out))
	}
	b := &BERT{
		Config:    c,
		Words:     p.Fixed(c.origin, "embeddings.word_embeddings.weight", c.Vocabulary, c.Hidden),
		Positions: p.Fixed(c.origin, "embeddings.position_embeddings.weight", c.Positions, c.Hidden),
		segments:  p.Fixed(c.origin, "embeddings.token_type_embeddings.weight", c.Segments, c.Hidden),
		norm:      norm("embeddings"),
	}
	for i := range c.Layers {
		name := LayerPrefix(i)
		b.layers = append(b.layers, tensor.Layer{
			Query:         linear(name+"attention.self.query", c.Hidden, c.Hidden),
			Key:           linear(name+"attention.self.key", c.Hidden, c.Hidden),
			Value:         linear(name+"attention.self.value", c.Hidden, c.Hidden),
			Output:        linear(name+"attention.output.dense", c.Hidden, c.Hidden),
			AttentionNorm: norm(name + "attention.output"),
			Expand:        linear(name+"intermediate.dense", c.Hidden, c.Intermediate),
			Contract:      linear(name+"output.dense", c.Intermediate, c.Hidden),
			OutputNorm:    norm(name + "output"),
			Epsilon:       c.Epsilon,
		})
	}
	return b
}
