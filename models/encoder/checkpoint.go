package encoder

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"factmill/models/hub"
	"factmill/models/nn"
	"factmill/models/weights"
)

// Config is the part of a Hugging Face config.json that shapes a BERT.
type Config struct {
	ModelType    string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	Vocabulary   int     `json:"vocab_size"`
	Hidden       int     `json:"hidden_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	Intermediate int     `json:"intermediate_size"`
	Positions    int     `json:"max_position_embeddings"`
	Segments     int     `json:"type_vocab_size"`
	Epsilon      float64 `json:"layer_norm_eps"`

	// origin is the hash of the checkpoint's tensors.
	origin string
}

// Checkpoint is an open pretrained encoder.
type Checkpoint struct {
	// Base holds the name and hashes by which a trained model finds it again.
	Base      weights.Base
	Config    Config
	Tokenizer *WordPiece
	// Weights serves tensors until Close.
	Weights nn.Source
	file    *os.File
}

// canonicalNames undoes the ways in which BERT checkpoints differ.
var canonicalNames = strings.NewReplacer("bert.", "", "LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")

// OpenCheckpoint opens a folder, or a Hugging Face model by name.
func OpenCheckpoint(base weights.Base) (*Checkpoint, error) {
	dir, hashes, err := hub.Locate(base)
	if err != nil {
		return nil, err
	}
	c := &Checkpoint{Base: weights.Base{Name: base.Name, Files: hashes}, Config: Config{Epsilon: 1e-12, origin: hashes[hub.TensorFile]}}
	if err := readJSON(filepath.Join(dir, hub.ConfigFile), &c.Config); err != nil {
		return nil, err
	}
	if c.Config.ModelType != "bert" || c.Config.Activation != "gelu" {
		return nil, fmt.Errorf("encoder %s is of type %q with activation %q: factmill loads BERT models with gelu, such as MiniLM, bert-base and bert-large",
			base.Name, c.Config.ModelType, c.Config.Activation)
	}
	if c.Tokenizer, err = readTokenizer(dir); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, hub.TensorFile)
	tensors, file, err := weights.OpenPath(path)
	if err != nil {
		return nil, err
	}
	c.file, c.Weights = file, nn.FileSource(tensors, canonicalNames.Replace)
	return c, nil
}

// Close releases the tensor file.
func (c *Checkpoint) Close() error { return c.file.Close() }

func readTokenizer(dir string) (*WordPiece, error) {
	settings := struct {
		LowerCase    bool  `json:"do_lower_case"`
		StripAccents *bool `json:"strip_accents"`
	}{LowerCase: true}
	if err := readJSON(filepath.Join(dir, hub.TokenizerFile), &settings); err != nil {
		return nil, err
	}
	if settings.StripAccents == nil {
		settings.StripAccents = &settings.LowerCase
	}
	vocabulary, err := os.ReadFile(filepath.Join(dir, hub.VocabFile))
	if err != nil {
		return nil, err
	}
	return NewWordPiece(string(vocabulary), settings.LowerCase, *settings.StripAccents)
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
