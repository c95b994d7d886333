package weights

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

//go:embed base large
var shipped embed.FS

// The files of a model folder.
const (
	ManifestFile = "manifest.json"
	TensorFile   = "model.safetensors"
)

// Large names the larger shipped model wherever a folder is asked for. The empty name is the default one.
const Large = "large"

// IsShipped reports whether dir names weights inside the program. A user's own model in a folder "large" comes first.
func IsShipped(dir string) bool {
	if dir != Large {
		return dir == ""
	}
	_, err := os.Stat(filepath.Join(dir, ManifestFile))
	return err != nil
}

// read returns a file of a model folder, or of a shipped model.
func read(shipped fs.FS, dir, name string) ([]byte, error) {
	if IsShipped(dir) {
		return fs.ReadFile(shipped, cmp.Or(dir, "base")+"/"+name)
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return nil, fmt.Errorf("%s is not a model folder that `factmill train` wrote: %w", dir, err)
	}
	return data, nil
}

// ReadManifest reads a model folder's manifest, or the shipped one if dir is empty.
func ReadManifest(dir string) (Manifest, error) { return readManifest(shipped, dir) }

func readManifest(shipped fs.FS, dir string) (Manifest, error) {
	var manifest Manifest
	text, err := read(shipped, dir, ManifestFile)
	if err != nil {
		return manifest, err
	}
	if err := json.Unmarshal(text, &manifest); err != nil {
		return manifest, fmt.Errorf("%s: %w", filepath.Join(dir, ManifestFile), err)
	}
	if manifest.Format != Format {
		return manifest, fmt.Errorf("model %s has format %d, and this factmill reads format %d: upgrade factmill", dir, manifest.Format, Format)
	}
	return manifest, nil
}

// Read opens a model folder, or the shipped model if dir is empty.
func Read(dir string) (Manifest, *File, error) { return ReadOr(shipped, dir) }

// ReadOr is Read for a model whose shipped weights are the folder "base" of another package.
func ReadOr(shipped fs.FS, dir string) (Manifest, *File, error) {
	manifest, err := readManifest(shipped, dir)
	if err != nil {
		return manifest, nil, err
	}
	data, err := read(shipped, dir, TensorFile)
	if err != nil {
		return manifest, nil, err
	}
	if hash(data) != manifest.SHA256 {
		return manifest, nil, fmt.Errorf("%s is damaged: its hash is not the one in %s; copy the folder again", filepath.Join(dir, TensorFile), ManifestFile)
	}
	file, err := OpenFile(bytes.NewReader(data), int64(len(data)))
	return manifest, file, err
}

// Write stores a model. A manifest without a version gets one from the tensors' hash.
func Write(dir string, manifest Manifest, arrays map[string]Array) error {
	data, err := Encode(arrays, nil)
	if err != nil {
		return err
	}
	manifest.Format, manifest.SHA256 = Format, hash(data)
	if manifest.Version == "" {
		manifest.Version = "custom-" + manifest.SHA256[:8]
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := renameio.WriteFile(filepath.Join(dir, TensorFile), data, 0o644); err != nil {
		return err
	}
	return WriteManifest(dir, manifest)
}

// WriteManifest replaces the manifest of a model folder.
func WriteManifest(dir string, manifest Manifest) error {
	text, err := json.MarshalIndent(manifest, "", " ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, ManifestFile), append(text, '\n'), 0o644)
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
