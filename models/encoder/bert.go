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
	norm             layerNorm
	layers           []layer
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
		Words:     p.Fixed("embeddings.word_embeddings.weight", c.Vocabulary, c.Hidden),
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
