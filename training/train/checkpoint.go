package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"factmill/models/nn"
	"factmill/models/weights"
)

const (
	checkpointFile   = "checkpoint.safetensors"
	checkpointFormat = 1
)

// Checkpoint is how far the run in a folder has come.
type Checkpoint struct {
	// Sources serves the saved weights. It is empty for a new run.
	Sources []nn.Source

	path     string
	position position
	file     *os.File
}

type position struct {
	Format int `json:"format"`
	// Step counts the steps done in Phase, and Total those of all phases.
	Phase int `json:"phase"`
	Step  int `json:"step"`
	Total int `json:"total"`
	// Plan identifies the batches of the phase under way.
	Plan string `json:"plan"`
}

// OpenCheckpoint reads the checkpoint in dir, or starts a new one.
func OpenCheckpoint(dir string) (*Checkpoint, error) {
	c := &Checkpoint{path: filepath.Join(dir, checkpointFile), position: position{Format: checkpointFormat}}
	tensors, file, err := weights.OpenPath(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return nil, err
	}
	c.file, c.Sources = file, []nn.Source{nn.FileSource(tensors, strings.Clone)}
	if json.Unmarshal([]byte(tensors.Metadata["position"]), &c.position) != nil || c.position.Format != checkpointFormat {
		c.Close()
		return nil, fmt.Errorf("%s is not a checkpoint of format %d: delete it to start again", c.path, checkpointFormat)
	}
	return c, nil
}

// Close releases the file that Sources reads.
func (c *Checkpoint) Close() {
	if c.file != nil {
		_ = c.file.Close()
	}
}

// save runs inside a session.
func (c *Checkpoint) save(params, moments *nn.Params) error {
	arrays := params.Export("F32", nil)
	maps.Copy(arrays, moments.Export("F32", nil))
	position, err := json.Marshal(c.position)
	if err != nil {
		return err
	}
	data, err := weights.Encode(arrays, map[string]string{"position": string(position)})
	if err != nil {
		return err
	}
	return renameio.WriteFile(c.path, data, 0o644)
}
