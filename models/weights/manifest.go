package weights

import (
	"cmp"

	"factmill/document"
)

// Format is the version of the model folder layout that this build writes.
const Format = 1

// Manifest describes a trained parser and extractor, or a CausalGF model.
type Manifest struct {
	Format int `json:"format"`
	// Version is the name on every row that the model produces.
	Version string `json:"version"`
	// SHA256 is the hash of the tensor file.
	SHA256  string `json:"sha256"`
	Encoder Base   `json:"encoder"`
	// AdaptedFrom is the SHA256 of the model whose parser and lower layers an adapted one has.
	AdaptedFrom string `json:"adapted_from,omitempty"`
	// CausalGF names the variant of a CausalGF model, which has no schema, syntax or thresholds.
	CausalGF string `json:"causalgf,omitempty"`

	Schema document.Schema `json:"schema,omitzero"`
	Syntax Syntax          `json:"syntax,omitzero"`
	// Without names the parts of CiSL that an ablation leaves out.
	Without []string `json:"without_cisl,omitempty"`
	// Allowed lists the entity types seen in training for each slot, such as
	// "Attack.target", "Leads.head" and "Leads.tail". A slot not listed takes any.
	Allowed    map[string][]string `json:"allowed,omitzero"`
	Confidence Confidence          `json:"confidence,omitzero"`

	// Data names what the model was trained on.
	Data []string `json:"training_data"`
	// Scores holds percentages by development set and measure.
	Scores map[string]map[string]float64 `json:"scores,omitempty"`
}

// Base names the pretrained encoder, which supplies whatever training left frozen.
type Base struct {
	// Name is a Hugging Face model or a folder.
	Name string `json:"name"`
	// Files maps each file that is needed to its SHA-256.
	Files map[string]string `json:"files,omitempty"`
}

// Or returns the same files in a folder, unless that is empty.
func (b Base) Or(dir string) Base { return Base{cmp.Or(dir, b.Name), b.Files} }

// Syntax is the parser's part of the manifest.
type Syntax struct {
	// Layers counts the lower encoder layers that the parser reads.
	Layers int      `json:"layers"`
	Deps   []string `json:"deps"`
	POS    []string `json:"pos"`
	Tags   []string `json:"tags"`
}
