package episodes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/causalgf"
	"factmill/models/tensor"
	"factmill/training/pairs"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// toy has five types of six sentences, and unrelated pairs.
func toy() pairs.Corpus {
	c, names := pairs.Corpus{Name: "toy"}, strings.Fields("Ana Orbis Bo Nimbus Cy Skyline Dana")
	for _, verb := range strings.Fields("founded sued visited bought praised and") {
		for i := range 6 {
			words := []string{names[i], verb, names[i+1]}
			pair := causalgf.Pair{Marked: causalgf.Marked{Words: words, Head: document.Words{End: 1}, Tail: document.Words{First: 2, End: 3}}, Sentence: fmt.Sprint(words)}
			if verb != "and" {
				pair.Types = []string{verb}
			}
			c.Pairs = append(c.Pairs, pair)
		}
	}
	return c
}

func TestAQuerysGoldLabelCannotChangeItsInput(t *testing.T) {
	model := must(causalgf.Load("", "", tensor.CPU))
	defer model.Close()
	// The same pairs get types at random, so that a label is all that could tell them apart.
	honest, shuffled, random := toy(), toy(), rand.New(rand.NewPCG(1, 1))
	random.Shuffle(30, func(i, j int) {
		shuffled.Pairs[i].Types, shuffled.Pairs[j].Types = shuffled.Pairs[j].Types, shuffled.Pairs[i].Types
	})
	a, b := must(NewPool(t.Context(), model, honest, 0, 1)), must(NewPool(t.Context(), model, shuffled, 0, 1))
	if a.Size() != 30 || !reflect.DeepEqual(a.vectors, b.vectors) {
		t.Error("the queries' vectors changed with their labels")
	}
	right, _ := a.Accuracy(Task{5, 1}, 200, 1)
	chance, _ := b.Accuracy(Task{5, 1}, 200, 1)
	if right < 90 || chance > 40 {
		t.Errorf("accuracy is %.0f with true labels and %.0f with random ones", right, chance)
	}
	if _, possible := a.Accuracy(Task{10, 1}, 1, 1); possible {
		t.Error("five types gave a 10-way task")
	}
}

func TestAClassNeverHoldsASentenceTwice(t *testing.T) {
	c := toy()
	c.Pairs = append(c.Pairs, c.Pairs...)
	s := must(newSampler(&c, Shape{Ways: 4, Pairs: 3, Unrelated: 2}))
	for seed := range uint64(200) {
		episode, seen := s.draw(rand.New(rand.NewPCG(seed, 0))), map[string]bool{}
		for _, class := range episode.Classes {
			for _, pair := range class.Pairs {
				seen[pair.Sentence] = pair.Types[0] == class.Name
			}
		}
		if len(seen) != 12 || len(episode.Unrelated) != 2 {
			t.Fatalf("seed %d gave %v", seed, episode)
		}
	}
}

// stopAt ends a context at its first line of progress, which follows the first step.
type stopAt struct{ stop context.CancelFunc }

func (s stopAt) Write(line []byte) (int, error) { s.stop(); return len(line), nil }

func TestAStoppedRunResumesToTheSameWeights(t *testing.T) {
	c := toy()
	run := Training{
		Phases:  []Phase{{Sources: []Source{{&c, Shape{Ways: 2, Pairs: 2, Unrelated: 1}}}, Steps: 3, Rate: [2]float64{1, 1}}},
		Variant: causalgf.Full, Rate: 1e-3, Seed: 1, Out: t.TempDir(), Progress: io.Discard,
	}
	hashOf := func(dir string) string {
		manifest, _, err := causalgf.Read(dir)
		return must(manifest, err).SHA256
	}
	if err := run.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	unbroken := hashOf(run.Out)
	ctx, stop := context.WithCancel(t.Context())
	run.Out, run.Progress = t.TempDir(), stopAt{stop}
	if err := run.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("the run did not stop: %v", err)
	}
	if err := run.Run(t.Context()); err != nil || hashOf(run.Out) != unbroken || unbroken == hashOf("") {
		t.Errorf("the resumed run differs, or neither learned: %v", err)
	}
}

func TestAnAblationKeepsItsFixedWeightsAndScoresWithoutTheOtherViews(t *testing.T) {
	c := toy()
	run := Training{
		Phases:  []Phase{{Sources: []Source{{&c, Shape{Ways: 2, Pairs: 2}}}, Steps: 1, Rate: [2]float64{100, 100}}},
		Encoder: DefaultEncoder, Variant: "prototypical", Rate: 1e-5, Out: t.TempDir(), Progress: io.Discard,
	}
	if err := run.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	model := must(causalgf.Load(run.Out, "", tensor.CPU))
	defer model.Close()
	if got := model.Weights(); !reflect.DeepEqual(got, []float32{2, 0, 0, 0}) {
		t.Errorf("the weights are %v", got)
	}
	pool := must(NewPool(t.Context(), model, c, 1, 1))
	own := pool.prototype(pool.corpus.Pairs[0].Types[0], []int{0})
	if same, other := model.Effect(pool.vectors[0], own), model.Effect(pool.vectors[1], own); math.Abs(same-16) > 1e-3 || other >= same {
		t.Errorf("a pair scores %g against itself, and another %g", same, other)
	}
}
