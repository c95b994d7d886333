package causalgf

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"factmill/document"
	"factmill/models/tensor"
)

var loadShipped = sync.OnceValues(func() (*Model, error) { return Load("", "", tensor.CPU) })

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ends marks the first word as the head and the last as the tail.
func ends(sentences ...string) []Marked {
	var marked []Marked
	for _, sentence := range sentences {
		words := strings.Fields(sentence)
		marked = append(marked, Marked{Words: words, Head: document.Words{End: 1}, Tail: document.Words{First: len(words) - 1, End: len(words)}})
	}
	return marked
}

func distance(a, b Vector, view View) float64 { return math.Abs(1 - dot(a.views[view], b.views[view])) }

func TestSegmentsKeepTheirMarkersWithinABudget(t *testing.T) {
	p, random := must(loadShipped()).prompter, rand.New(rand.NewPCG(1, 1))
	for range 300 {
		words := make([]string, 2+random.IntN(400))
		for i := range words {
			words[i] = []string{"the", "Zxqvbnmlkjh", "[SEP]", "", "東京", ","}[random.IntN(6)]
		}
		span := func() document.Words {
			first := random.IntN(len(words))
			return document.Words{First: first, End: first + 1 + random.IntN(len(words)-first)}
		}
		m := Marked{Words: words, Head: span(), Tail: span()}
		context, structure, entities := p.segment(m, Context), p.segment(m, Structure), p.segment(m, Entities)
		for end := range 2 {
			if context.ids[context.markers[end][0]] != p.open[0] || structure.ids[structure.markers[end][0]] != p.Mask || len(entities.spans[end]) == 0 {
				t.Fatalf("a marker is lost for %v and %v of %d words", m.Head, m.Tail, len(words))
			}
		}
		if length := len(context.ids) + len(structure.ids) + len(entities.ids); length > 85 {
			t.Fatalf("a prompt of %d pieces", length)
		}
	}
}

func TestEachCounterfactualViewSeesOnlyItsOwnCause(t *testing.T) {
	e := must(must(loadShipped()).Encode(ends("Ana founded Orbis", "Zhukov founded Toyota", "Ana sued Orbis")))
	original, renamed, reworded := e[0][0], e[1][0], e[2][0]
	if distance(original, renamed, Structure) > 1e-5 || distance(original, reworded, Entities) > 1e-5 {
		t.Error("the names reach the structure, or the wording reaches the entities")
	}
	if distance(original, renamed, Entities) < 0.05 || distance(original, reworded, Structure) < 0.05 {
		t.Error("a view ignores its own cause")
	}
}

func TestAVectorDependsOnNeitherItsBatchNorItsStagesNorItsDirection(t *testing.T) {
	m, marked := must(loadShipped()), ends("Ana founded Orbis", "Kestrel , a small and struggling airline , was last year bought by Siemens")
	alone := must(m.Encode(marked[:1]))[0][0]
	marked[0].Head, marked[0].Tail = marked[0].Tail, marked[0].Head
	staged := must(m.Sketch(marked))
	if err := m.Complete(staged, marked); err != nil {
		t.Fatal(err)
	}
	for view := range views {
		if got := staged[0][0].Reversed(); distance(alone, got, view) > 1e-5 || math.Abs(alone.none-got.none) > 1e-3 {
			t.Errorf("view %d differs by %g", view, distance(alone, got, view))
		}
	}
}

func TestServingScoresAsTrainingDoes(t *testing.T) {
	m, marked := must(loadShipped()), ends("Ana founded Orbis", "Bo set up Nimbus", "Cy started Skyline")
	e := must(m.Encode(marked))
	prototype := NewPrototype(must(m.Support([]Vector{e[1][0], e[2][0]}, nil)))
	// Without its fit, a detector is left with the learned odds.
	odds, shares := m.Detect(e[0][0], Detector{Prototype: prototype, fit: [views][]float32{make([]float32, 768), make([]float32, 768), make([]float32, 768), make([]float32, 384)}}, usualPrior)
	odds = (odds - oddsShift) / learnedWeight
	// Training knows no whitening.
	e[0][0].white, prototype.white = e[0][0].views, prototype.views
	var want []float32
	err := tensor.Infer(m.Device, func() {
		h := m.represent(marked, m.used())
		var prototypes representation
		for view := range views {
			prototypes[view] = unit(h[view].Narrow(0, 1, 2).Sum(0))
		}
		want = []float32{m.totalEffect(h, prototypes, m.choice).Floats()[0], m.totalEffect(h, prototypes, m.detection).Sub(m.noneScore(h)).Floats()[0]}
	})
	if err != nil || math.Abs(m.Effect(e[0][0], prototype)-float64(want[0])) > 1e-3 || math.Abs(odds-float64(want[1])) > 1e-3 {
		t.Errorf("serving gives %g and %g, training %v, %v", m.Effect(e[0][0], prototype), odds, want, err)
	}
	if sum := shares[0] + shares[1] + shares[2] + shares[3]; math.Abs(sum-1) > 1e-6 || slices.Min(shares[:]) < 0 {
		t.Errorf("the shares are %v", shares)
	}
}

func TestANearMissLowersItsLikeMoreThanTheExamples(t *testing.T) {
	m := must(loadShipped())
	e := must(m.Encode(ends("Ana founded Orbis", "Bo set up Nimbus", "Cy started Skyline", "Di closed Halden", "Ed closed Lumen")))
	examples := must(m.Support([]Vector{e[0][0], e[1][0]}, must(m.Describe("founded"))))
	lead := func(misses ...Vector) float64 {
		d := must(NewDetector(examples, misses))
		right, _ := m.Detect(e[2][0], d, 0)
		wrong, _ := m.Detect(e[4][0], d, 0)
		return right - wrong
	}
	if without, with := lead(), lead(e[3][0]); without <= 0 || with < without+0.2 {
		t.Errorf("the right pair leads by %g, and by %g with a near miss", without, with)
	}
}

func TestWhiteningEvensOutTheStrongDirections(t *testing.T) {
	random, rows := rand.New(rand.NewPCG(1, 1)), mat.NewDense(4000, 4, nil)
	for i := range 4000 {
		strong := 10 * random.NormFloat64()
		rows.SetRow(i, []float64{5 + strong, strong, random.NormFloat64(), random.NormFloat64()})
	}
	mean, directions, err := whitening(rows)
	// The variance is 200 along (1, 1, 0, 0), and 50.5 in the mean.
	kept := 1 - dot(directions[:4], directions[:4])
	if err != nil || math.Abs(float64(mean[0])-5) > 0.5 || math.Abs(float64(directions[0]-directions[1])) > 0.01 || math.Abs(kept-math.Sqrt(50.5/250.5)) > 0.01 {
		t.Errorf("mean %v, first direction %v, which keeps %g (%v)", mean, directions[:4], kept, err)
	}
}

func TestTheHingeLossIsEquationNine(t *testing.T) {
	m := must(loadShipped())
	b := batch{Episode: Episode{Classes: []Class{{Name: "a"}, {Name: "b"}}}, class: []int64{0, 0, 1, 1}}
	for _, name := range []string{"a", "a", "b", "b"} {
		b.pairs = append(b.pairs, Pair{Types: []string{name}})
	}
	// Only the first query comes within the margin of a wrong example, by 2.
	scores := []float32{0, 10, 12 - margin, 0, 10, 0, 0, 0, 0, 0, 0, 10, 0, 0, 10, 0}
	var loss float32
	if err := tensor.Infer(m.Device, func() { loss = m.choiceLoss(b, tensor.FromFloats(scores, 4, 4)).Floats()[0] }); err != nil || loss != 2.0/16 {
		t.Errorf("got %g, %v", loss, err)
	}
}
