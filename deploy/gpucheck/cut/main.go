// Command cut writes the text of the GPU check's bundle, and encoders that are cut to it.
// It runs in the repository's root: cut BUNDLE WORK. WORK gets the shipped models with coarser
// weights and with manifests that accept the cut encoders, and an overlay that builds them in.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"factmill/models/causalgf"
	"factmill/models/encoder"
	"factmill/models/hub"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/models/weights"
	"factmill/training/sentences"
)

const (
	documents, sentencesEach = 30, 10
	causalGF                 = "models/causalgf/base"
	wordTable                = "embeddings.word_embeddings.weight"
)

var (
	shipped = []string{"models/weights/base", "models/weights/large", causalGF}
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
	text := writeText(filepath.Join(bundle, "text.jsonl"))
	for _, path := range read {
		text += string(must(os.ReadFile(path)))
	}
	withLayers := must(weights.ReadManifest(causalGF)).Encoder.Name
	hashes, replace := map[string]map[string]string{}, map[string]string{}
	for _, dir := range shipped {
		manifest, file, err := weights.Read(dir)
		check(err)
		base := manifest.Encoder
		if hashes[base.Name] == nil {
			hashes[base.Name] = cutEncoder(base, filepath.Join(bundle, "encoders", base.Folder()), text, base.Name == withLayers)
		}
		manifest.Encoder.Files = hashes[base.Name]
		arrays := map[string]weights.Array{}
		for _, name := range file.Names() {
			arrays[name] = coarse(must(file.Read(name)))
		}
		changed := must(os.MkdirTemp(work, "model"))
		check(weights.Write(changed, manifest, arrays))
		for _, entry := range must(os.ReadDir(changed)) {
			replace[filepath.Join(dir, entry.Name())] = filepath.Join(changed, entry.Name())
		}
	}
	check(os.WriteFile(filepath.Join(work, "overlay.json"), must(json.Marshal(map[string]any{"Replace": replace})), 0o644))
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

// cutEncoder keeps the embeddings and, if asked, the layers that CausalGF leaves as they are. It returns the files' hashes.
// The pieces that the text lacks keep their ids and become zeros, which take no room in the archive.
func cutEncoder(base weights.Base, cut, text string, withLayers bool) map[string]string {
	checkpoint := must(encoder.OpenCheckpoint(base))
	defer checkpoint.Close()
	w := checkpoint.Tokenizer
	used := w.Append([]int64{w.CLS, w.SEP, w.Mask, w.Unknown}, text+" … _")

	whole, _, err := hub.Locate(base)
	file, handle, unopened := weights.OpenPath(filepath.Join(whole, hub.TensorFile))
	check(cmp.Or(err, unopened))
	defer handle.Close()
	arrays := map[string]weights.Array{}
	for _, name := range file.Names() {
		array := must(file.Read(name))
		if needed := strings.HasPrefix(name, "embeddings.") || withLayers && causalgf.StaysPretrained(name, checkpoint.Config); !needed || array.DType != "F32" {
			continue
		}
		if array = coarse(array); name == wordTable {
			kept, row := make([]byte, len(array.Data)), int64(len(array.Data)/array.Shape[0])
			for _, id := range used {
				copy(kept[id*row:(id+1)*row], array.Data[id*row:])
			}
			array.Data = kept
		}
		arrays[name] = array
	}
	check(os.MkdirAll(cut, 0o755))
	for _, name := range []string{hub.ConfigFile, hub.TokenizerFile, hub.VocabFile} {
		check(os.WriteFile(filepath.Join(cut, name), must(os.ReadFile(filepath.Join(whole, name))), 0o644))
	}
	check(os.WriteFile(filepath.Join(cut, hub.TensorFile), must(weights.Encode(arrays, nil)), 0o644))
	_, hashes, err := hub.Locate(weights.Base{Name: cut})
	check(err)
	return hashes
}

// coarse rounds a large matrix to steps of about an eighth of its deviation, so that it packs into a third
// of the room. The models still work, and the check compares two devices on the same weights.
func coarse(array weights.Array) weights.Array {
	const least = 100_000
	if tensor.Count(array.Shape) < least {
		return array
	}
	check(tensor.Infer(tensor.CPU, func() {
		values, squares := nn.FromArray(array).Floats(), 0.0
		for _, value := range values {
			squares += float64(value * value)
		}
		step := math.Exp2(math.Round(math.Log2(max(math.Sqrt(squares/float64(len(values))), 1e-6) / 8)))
		for i, value := range values {
			values[i] = float32(step * float64(int(math.Round(float64(value)/step)))) // an int has no negative zero
		}
		array.DType, array.Data = "F16", tensor.FromFloats(values, len(values)).Bytes(tensor.Float16)
	}))
	return array
}
