// Command cut writes the text of the GPU check's bundle, and an encoder that is cut to it.
// It runs in the repository's root: cut BUNDLE WORK. WORK gets manifests that accept the
// cut encoder, and an overlay that builds them in.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"factmill/models/causalgf"
	"factmill/models/encoder"
	"factmill/models/hub"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/models/weights"
	"factmill/training/sentences"
)

const (
	documents, sentencesEach = 30, 10
	wordTable                = "embeddings.word_embeddings.weight"
)

var (
	shipped = []string{"models/weights/base", "models/causalgf/base"}
	// read lists the other text that the check reads.
	read = []string{"stages/relate/starter.yaml", "deploy/gpucheck/labelled.txt", "training/sentences/news-01.txt"}
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	bundle, work := os.Args[1], os.Args[2]
	base := must(weights.ReadManifest("")).Encoder
	whole, _, err := hub.Locate(base)
	check(err)
	cut := filepath.Join(bundle, "encoder")
	check(os.MkdirAll(cut, 0o755))
	for _, name := range []string{hub.ConfigFile, hub.TokenizerFile, hub.VocabFile} {
		check(os.WriteFile(filepath.Join(cut, name), must(os.ReadFile(filepath.Join(whole, name))), 0o644))
	}
	text := writeText(filepath.Join(bundle, "text.jsonl"))
	for _, path := range read {
		text += string(must(os.ReadFile(path)))
	}
	check(os.WriteFile(filepath.Join(cut, hub.TensorFile), must(weights.Encode(cutTensors(base, text), nil)), 0o644))
	writeOverlay(work, cut)
}

// writeText makes documents of some bundled sentences, and returns their words.
func writeText(path string) string {
	_, dev, err := sentences.Read()
	check(err)
	var sentences []string
	for _, words := range labelled.WordsOf(dev[:documents*sentencesEach]) {
		sentences = append(sentences, strings.Join(words, " "))
	}
	var lines bytes.Buffer
	for part := range slices.Chunk(sentences, sentencesEach) {
		check(json.NewEncoder(&lines).Encode(map[string]string{"text": strings.Join(part, "\n\n")}))
	}
	check(os.WriteFile(path, lines.Bytes(), 0o644))
	return strings.Join(sentences, " ")
}

// cutTensors keeps, in half precision, the embeddings and the layers that CausalGF leaves as they are.
// The pieces that the text lacks keep their ids and become zeros, which take no room in the archive.
func cutTensors(base weights.Base, text string) map[string]weights.Array {
	checkpoint := must(encoder.OpenCheckpoint(base))
	defer checkpoint.Close()
	w := checkpoint.Tokenizer
	used := w.Append([]int64{w.CLS, w.SEP, w.Mask, w.Unknown}, text+" … _")

	dir, _, err := hub.Locate(base)
	file, handle, unopened := weights.OpenPath(filepath.Join(dir, hub.TensorFile))
	check(cmp.Or(err, unopened))
	defer handle.Close()
	arrays := map[string]weights.Array{}
	check(tensor.Infer(tensor.CPU, func() {
		for _, name := range file.Names() {
			array := must(file.Read(name))
			if array.DType != "F32" || !causalgf.StaysPretrained(name, checkpoint.Config) {
				continue
			}
			values := tensor.FromBytes(array.Data, tensor.Float32, array.Shape...)
			if name == wordTable {
				kept := make([]float32, array.Shape[0])
				for _, id := range used {
					kept[id] = 1
				}
				values = values.Mul(tensor.FromFloats(kept, len(kept), 1)).Shift(0) // no negative zeros
			}
			arrays[name] = weights.Array{DType: "F16", Shape: array.Shape, Data: values.Bytes(tensor.Float16)}
		}
	}))
	return arrays
}

func writeOverlay(work, cut string) {
	_, hashes, err := hub.Locate(weights.Base{Name: cut})
	check(err)
	replace := map[string]string{}
	for _, dir := range shipped {
		manifest := must(weights.ReadManifest(dir))
		manifest.Encoder.Files = hashes
		changed := must(os.MkdirTemp(work, "manifest"))
		check(weights.WriteManifest(changed, manifest))
		replace[filepath.Join(dir, "manifest.json")] = filepath.Join(changed, "manifest.json")
	}
	check(os.WriteFile(filepath.Join(work, "overlay.json"), must(json.Marshal(map[string]any{"Replace": replace})), 0o644))
}
