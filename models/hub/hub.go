// Package hub fetches pretrained encoders from Hugging Face into a local cache.
package hub

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"

	"factmill/models/weights"
)

// The files of a checkpoint.
const (
	ConfigFile    = "config.json"
	TokenizerFile = "tokenizer_config.json"
	VocabFile     = "vocab.txt"
	TensorFile    = "model.safetensors"
)

var (
	files     = []string{ConfigFile, TokenizerFile, VocabFile, TensorFile}
	modelName = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)?(@\w[\w.-]*)?$`)
)

// pinned has the commits of the encoders that the project's models were trained on.
// A model needs its encoder's very files, which the publisher's next edit would replace.
var pinned = map[string]string{
	"sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
	"intfloat/e5-small-v2":                   "ffb93f3bd4047442299a41ebb6fa998a38507c52",
}

// Locate returns the folder of an encoder, and the hashes of its files. A name
// that is not a folder is downloaded once, at the revision after its "@", else at
// the pinned one. Files must match the hashes that base gives.
func Locate(base weights.Base) (string, map[string]string, error) {
	dir, source := base.Name, ""
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		if !modelName.MatchString(base.Name) {
			return "", nil, fmt.Errorf("encoder %q is neither a folder nor a Hugging Face model name", base.Name)
		}
		cache, err := cacheDir()
		if err != nil {
			return "", nil, fmt.Errorf("no place to keep the encoder (set model.encoder to a folder that holds it): %w", err)
		}
		dir = filepath.Join(cache, "factmill", "encoders", base.Folder())
		name, revision, _ := strings.Cut(base.Name, "@")
		source = cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co") + "/" + name + "/resolve/" + cmp.Or(revision, pinned[name], "main") + "/"
	}
	hashes := map[string]string{}
	for _, name := range files {
		path, want := filepath.Join(dir, name), base.Files[name]
		got, err := hashFile(path)
		if source != "" && (errors.Is(err, fs.ErrNotExist) || err == nil && want != "" && got != want) {
			got, err = download(source+name, path, want)
		}
		if err != nil {
			return "", nil, fmt.Errorf("encoder %s: %w (to work offline, set model.encoder to a folder with %s)", base.Name, err, strings.Join(files, ", "))
		}
		if want != "" && got != want {
			return "", nil, fmt.Errorf("%s is not the file that the model was trained with: its SHA-256 is %s, not %s", path, got, want)
		}
		hashes[name] = got
	}
	return dir, hashes, nil
}

// cacheDir also works where no variable is set, as under many service managers.
func cacheDir() (string, error) {
	if dir, err := os.UserCacheDir(); err == nil {
		return dir, nil
	}
	account, err := user.Current()
	if err != nil {
		return "", err
	}
	return filepath.Join(account.HomeDir, ".cache"), nil
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return copyHashed(io.Discard, file)
}

func copyHashed(to io.Writer, from io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(io.MultiWriter(to, hash), from)
	return hex.EncodeToString(hash.Sum(nil)), err
}
