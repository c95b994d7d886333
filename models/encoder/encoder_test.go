package encoder

import (
	"flag"
	"math"
	"slices"
	"strings"
	"testing"

	"factmill/models/nn"
	"factmill/models/tensor"
	"factmill/models/weights"
)

const miniLM = "sentence-transformers/all-MiniLM-L6-v2"

var allEncoders = flag.Bool("all-encoders", false, "compare bert-base-uncased and bert-large-cased too (a 1.8 GB download)")

func open(t testing.TB, name string) *Checkpoint {
	t.Helper()
	checkpoint, err := OpenCheckpoint(weights.Base{Name: name})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = checkpoint.Close() })
	return checkpoint
}

func TestAgreesWithTransformers(t *testing.T) {
	var texts []string
	var references map[string]struct {
		Stride int
		Cases  []struct {
			IDs    []int64
			Hidden []float64
		}
	}
	for path, into := range map[string]any{"testdata/texts.json": &texts, "testdata/reference.json": &references} {
		if err := readJSON(path, into); err != nil {
			t.Fatal(err)
		}
	}
	names := []string{miniLM, "google-bert/bert-base-cased"}
	if *allEncoders {
		names = append(names, "google-bert/bert-base-uncased", "google-bert/bert-large-cased")
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			checkpoint, reference := open(t, name), references[name]
			params := &nn.Params{Base: checkpoint.Weights, Fresh: true}
			defer params.Free()
			worst := 0.0
			err := tensor.Infer(tensor.CPU, func() {
				bert := NewBERT(params, checkpoint.Config)
				if err := params.Done(); err != nil {
					t.Fatal(err)
				}
				for i, text := range texts {
					w := checkpoint.Tokenizer
					ids := append(w.Append([]int64{w.CLS}, text), w.SEP)
					if !slices.Equal(ids, reference.Cases[i].IDs) {
						t.Fatalf("%q has ids\n%v, want\n%v", text, ids, reference.Cases[i].IDs)
					}
					batch := bert.Ragged([][]int64{ids})
					hidden := batch.Layers(batch.Embed(), 0, bert.Config.Layers).Top().Floats()
					for k, want := range reference.Cases[i].Hidden {
						worst = max(worst, math.Abs(float64(hidden[k*reference.Stride])-want))
					}
				}
			})
			if err != nil || !(worst <= 1e-4) {
				t.Fatalf("hidden states differ by %g, error %v", worst, err)
			}
			t.Logf("largest difference: %.1e", worst)
		})
	}
}

func TestSpecialTokensInTextStayText(t *testing.T) {
	w := open(t, miniLM).Tokenizer
	if ids := w.Append(nil, "a [SEP] b [MASK]"); slices.Contains(ids, w.SEP) || slices.Contains(ids, w.Mask) {
		t.Fatalf("got a special id in %v", ids)
	}
}

func TestShapes(t *testing.T) {
	for token, want := range map[string]shape{
		"porto": lowerCase, "Porto": capitalised, "Émile": capitalised, "U.S.": upperCase, "iPhone": mixedCase, "42": caseless, "東京": caseless,
	} {
		if got := shapeOf(token); got != want {
			t.Errorf("shape of %q is %d, want %d", token, got, want)
		}
	}
}

func FuzzWords(f *testing.F) {
	checkpoint := open(f, miniLM)
	for _, seed := range []string{"", "\u200b", "ȺȺȺȺȺȺ's", "\xff\xfe", strings.Repeat("a/", 500), "東京🚨"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, token string) {
		pieces := checkpoint.Tokenizer.Words([]string{token})[0].Pieces
		if len(pieces) == 0 || len(pieces) > MaxWordPieces || slices.Max(pieces) >= int64(checkpoint.Config.Vocabulary) {
			t.Fatalf("%q has pieces %v", token, pieces)
		}
	})
}

func TestModelsOnOneCheckpointShareItsEmbeddingsUntilTheLastIsFreed(t *testing.T) {
	checkpoint := open(t, miniLM)
	config := checkpoint.Config
	config.Layers = 0
	err := tensor.Infer(tensor.CPU, func() {
		load := func() (*nn.Params, tensor.Tensor) {
			params := &nn.Params{Base: checkpoint.Weights, Fresh: true}
			return params, NewBERT(params, config).Words
		}
		row := func(table tensor.Tensor) []float32 { return table.Narrow(0, 2000, 1).Floats() }
		first, table := load()
		second, same := load()
		want := row(table)
		if first.Free(); same != table || !slices.Equal(row(same), want) {
			t.Error("the second model does not go on with the first one's table")
		}
		second.Free()
		third, again := load()
		defer third.Free()
		if !slices.Equal(row(again), want) {
			t.Error("a table that was loaded again differs")
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
