package weights

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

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

// Folder is what the encoder's folder is called among others.
func (b Base) Folder() string { return strings.ReplaceAll(b.Name, "/", "--") }

// Or returns the same files in dir, unless that is empty. A dir for several encoders has a Folder for each.
func (b Base) Or(dir string) Base {
	if info, err := os.Stat(filepath.Join(dir, b.Folder())); dir != "" && err == nil && info.IsDir() {
		dir = filepath.Join(dir, b.Folder())
	}
	return Base{cmp.Or(dir, b.Name), b.Files}
}

// Syntax is the parser's part of the manifest.
type Syntax struct {
	// Layers counts the lower encoder layers that the parser reads.
	Layers int      `json:"layers"`
	Deps   []string `json:"deps"`
	POS    []string `json:"pos"`
	Tags   []string `json:"tags"`
}
