package tensor

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func int8Device(t *testing.T) Device {
	t.Helper()
	device, err := ChooseDevice("cpu", "int8")
	if err != nil {
		t.Skip(err)
	}
	return device
}

func normal(random *rand.Rand, count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func relativeError(got, want []float32) float64 {
	var wrong, size float64
	for i := range want {
		wrong, size = wrong+math.Pow(float64(got[i]-want[i]), 2), size+math.Pow(float64(want[i]), 2)
	}
	return math.Sqrt(wrong / size)
}

// input is a trainable tensor's values and shape.
type input struct {
	values []float32
	shape  []int
}

// outputAndGradients reads each gradient from the first moment of one Adam step, which is a tenth of it.
func outputAndGradients(t *testing.T, device Device, inputs []input, forward func([]Tensor) Tensor) (results [][]float32) {
	t.Helper()
	must(t, Train(device, 1, func() {
		tensors := make([]Tensor, len(inputs))
		for i, in := range inputs {
			tensors[i] = FromFloats(in.values, in.shape...).Persist(true)
			defer tensors[i].Free()
		}
		out := forward(tensors)
		results = append(results, out.Floats())
		out.Mul(FromFloats(normal(rand.New(rand.NewPCG(7, 7)), len(results[0])), out.Shape()...)).Total().Backward()
		for i, in := range inputs {
			mean := Zeros(in.shape...)
			tensors[i].AdamW(mean, Zeros(in.shape...), Update{Step: 1, Rate: 1, Divisor: 1})
			results = append(results, mean.Floats())
		}
	}))
	return results
}

func TestShortPrecisionsFollowFloat32ForwardsAndBackwards(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for device, tolerance := range map[Device]float64{int8Device(t): 0.035, {Precision: Half}: 0.01} {
		for range 8 {
			rows, in, out := 1+random.IntN(130), 16*(8+random.IntN(9)), 16*(8+random.IntN(9))
			inputs := []input{{normal(random, rows*in), []int{rows, in}}, {normal(random, out*in), []int{out, in}}, {normal(random, out), []int{out}}}
			layer := []func(x, weight, bias Tensor) Tensor{Tensor.Linear, Tensor.LinearGELU}[random.IntN(2)]
			forward := func(in []Tensor) Tensor { return layer(in[0].Scale(0.1), in[1], in[2]) }
			want, got := outputAndGradients(t, CPU, inputs, forward), outputAndGradients(t, device, inputs, forward)
			for i, name := range []string{"output", "input's gradient", "weight's gradient", "bias's gradient"} {
				if wrong := relativeError(got[i], want[i]); !(wrong <= tolerance) || i == 0 && wrong == 0 {
					t.Errorf("%s, %d×%d×%d: the %s is off by %g", device.Precision, rows, in, out, name, wrong)
				}
			}
		}
	}
}

func linear(t *testing.T, device Device, x, weight []float32, in int) (out []float32) {
	t.Helper()
	must(t, Infer(device, func() {
		out = FromFloats(x, len(x)/in, in).Linear(FromFloats(weight, len(weight)/in, in), Zeros(len(weight)/in)).Floats()
	}))
	return out
}

// Equal rows and columns give the largest sums that the 16-bit lanes can meet.
func TestInt8NeverOverflows(t *testing.T) {
	const size = 192
	device, random := int8Device(t), rand.New(rand.NewPCG(3, 4))
	for _, scale := range []float32{1e-12, 1, 1e12} {
		for filled := 1; filled <= size; filled += 1 + filled/4 {
			row := make([]float32, size)
			for i := range filled {
				row[i] = scale * float32(1-2*random.IntN(1+filled%2))
			}
			if filled%3 == 0 { // the rotation turns one value in 16 into 16 equal ones
				for i := range row {
					row[i] *= float32(1 - min(i%16, 1))
				}
			}
			want := 0.0
			for _, value := range row {
				want += float64(value) * float64(value)
			}
			if got := linear(t, device, row, slices.Repeat(row, size), size)[0]; !(math.Abs(float64(got)/want-1) < 0.04) {
				t.Fatalf("%d values of ±%g give %g, want %g", filled, scale, got, want)
			}
		}
	}
}

func TestInt8KeepsRowsApartAndShowsWhatIsNotFinite(t *testing.T) {
	const size = 128
	device, random := int8Device(t), rand.New(rand.NewPCG(5, 6))
	x, weight := normal(random, 100*size), normal(random, size*size)
	x[3], x[size+9], x[2*size] = float32(math.NaN()), float32(math.Inf(1)), 1e6
	SetThreads(2)
	together := linear(t, device, x, weight, size)
	SetThreads(1)
	if !math.IsNaN(float64(together[0])) || !math.IsNaN(float64(together[size])) {
		t.Errorf("rows that are not finite gave %g and %g", together[0], together[size])
	}
	for row := 2; row < 100; row++ {
		if !slices.Equal(linear(t, device, x[row*size:(row+1)*size], weight, size), together[row*size:(row+1)*size]) {
			t.Fatalf("row %d depends on its batch", row)
		}
	}
}

func TestAChangedWeightIsPackedAgain(t *testing.T) {
	const size = 128
	must(t, Infer(int8Device(t), func() {
		x, weight := Zeros(1, size).Shift(1), Zeros(size, size).Shift(1).Persist(false)
		defer weight.Free()
		before := x.Linear(weight, Zeros(size)).Floats()[0]
		weight.MoveToward(Zeros(size, size), 0.5)
		if after := x.Linear(weight, Zeros(size)).Floats()[0]; after != before/2 {
			t.Errorf("halving the weights took %g to %g", before, after)
		}
	}))
}

func TestFusedAttentionIsThePaddedOne(t *testing.T) {
	device, random := int8Device(t), rand.New(rand.NewPCG(7, 8))
	for _, width := range []int{16, 32, 80} {
		lengths, hidden := []int{43, 1, 8, 2 + random.IntN(30)}, 3*width
		rows := 52 + lengths[3]
		var inputs []input
		for range 3 {
			inputs = append(inputs, input{normal(random, rows*hidden), []int{rows, hidden}})
		}
		var probabilities [][]float32
		forward := func(in []Tensor) Tensor {
			context, totals := NewSequences(lengths, 3, hidden).Attend(in[0], in[1], in[2])
			probabilities = append(probabilities, totals.Narrow(0, 3, 1).Narrow(2, 0, lengths[3]).Floats())
			return context
		}
		want, got := outputAndGradients(t, CPU, inputs, forward), outputAndGradients(t, device, inputs, forward)
		want, got = append(want, probabilities[0]), append(got, probabilities[1])
		for i := range want {
			if wrong := relativeError(got[i], want[i]); !(wrong < 1e-4) {
				t.Errorf("width %d: result %d is off by %g", width, i, wrong)
			}
		}
	}
}

func TestReverseGradient(t *testing.T) {
	inputs := []input{{[]float32{1, -2}, []int{2}}}
	plain := outputAndGradients(t, CPU, inputs, func(in []Tensor) Tensor { return in[0].Scale(1) })
	reversed := outputAndGradients(t, CPU, inputs, func(in []Tensor) Tensor { return in[0].ReverseGradient(0.5) })
	if !slices.Equal(reversed[0], plain[0]) || !slices.Equal(reversed[1], []float32{-plain[1][0] / 2, -plain[1][1] / 2}) {
		t.Errorf("got %v, and without reversal %v", reversed, plain)
	}
}

// randomLayer returns a batch's rows, and then the weights in the order of Layer.
func randomLayer(random *rand.Rand, rows, hidden, inner int) []input {
	inputs := []input{{normal(random, rows*hidden), []int{rows, hidden}}}
	for _, shape := range [][]int{{hidden, hidden}, {hidden, hidden}, {hidden, hidden}, {hidden, hidden}, {inner, hidden}, {hidden, inner}, {hidden}, {hidden}} {
		weight := normal(random, Count(shape))
		for i := range weight {
			weight[i] /= float32(math.Sqrt(float64(Count(shape[1:]))))
		}
		inputs = append(inputs, input{weight, shape}, input{normal(random, shape[0]), shape[:1]})
	}
	return inputs
}

func layerOf(weights []Tensor) Layer {
	part := func(i int) Affine { return Affine{weights[2*i], weights[2*i+1]} }
	return Layer{part(0), part(1), part(2), part(3), part(4), part(5), part(6), part(7), 1e-12}
}

func tensorsOf(inputs []input) (tensors []Tensor) {
	for _, in := range inputs {
		tensors = append(tensors, FromFloats(in.values, in.shape...))
	}
	return tensors
}

func TestALayerIsTheSameInTrainingAndServingAndOnBothPaths(t *testing.T) {
	device, random := int8Device(t), rand.New(rand.NewPCG(3, 4))
	defer allowAVX512(true)
	for trial := range 6 {
		heads, inner := 4+random.IntN(2), 16*(8+random.IntN(9))
		hidden, lengths := heads*[]int{32, 48}[trial%2], []int{1 + random.IntN(150), 1, 1 + random.IntN(60), 1 + random.IntN(60)}
		inputs := randomLayer(random, lengths[0]+1+lengths[2]+lengths[3], hidden, inner)
		var attentions [][]float32
		forward := func(in []Tensor) Tensor {
			out, attention := layerOf(in[1:]).Forward(in[0], NewSequences(lengths, heads, hidden), 0)
			attentions = append(attentions, attention.Floats())
			return out
		}
		var trained [2][][]float32
		for i, allowed := range []bool{false, true} {
			allowAVX512(allowed)
			trained[i] = outputAndGradients(t, device, inputs, forward)
			SetThreads(1 + i)
			must(t, Infer(device, func() {
				in := tensorsOf(inputs)
				if _, _, done := layerOf(in[1:]).atOnce(in[0], NewSequences(lengths, heads, hidden)); !done {
					t.Error("the kernel of a whole layer did not apply")
				}
				if !slices.Equal(forward(in).Floats(), trained[0][0]) || !slices.Equal(attentions[0], attentions[len(attentions)-1]) {
					t.Errorf("lengths %v, width %d, AVX-512 %v: serving differs from training", lengths, hidden, allowed)
				}
			}))
			SetThreads(1)
		}
		if !reflect.DeepEqual(trained[0], trained[1]) {
			t.Errorf("lengths %v, width %d: the two paths differ in training", lengths, hidden)
		}
		// The keys' bias has no gradient but for rounding.
		const keysBias = 5
		for i, want := range outputAndGradients(t, CPU, inputs, forward) {
			if wrong := relativeError(trained[0][i], want); i != keysBias && !(wrong < 0.08) {
				t.Errorf("lengths %v, width %d: result %d is off by %g", lengths, hidden, i, wrong)
			}
		}
	}
}

func TestLayerNormIsLibtorchs(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	inputs := []input{{normal(random, 2*7*48), []int{2, 7, 48}}, {normal(random, 48), []int{48}}, {normal(random, 48), []int{48}}}
	forward := func(in []Tensor) Tensor { return in[0].Shift(3).LayerNorm(in[1], in[2], 0.01) }
	got := outputAndGradients(t, int8Device(t), inputs, forward)
	for i, want := range outputAndGradients(t, CPU, inputs, forward) {
		if wrong := relativeError(got[i], want); !(wrong < 1e-5) {
			t.Errorf("result %d is off by %g", i, wrong)
		}
	}
}

func TestBagMeansAreLibtorchsAndRefuseARowThatIsNotThere(t *testing.T) {
	values := normal(rand.New(rand.NewPCG(13, 14)), 5*19)
	var bags Bags
	for _, rows := range [][]int64{{}, {4}, {0, 2, 2}, {}, {3, 1}} {
		bags.Add(rows...)
	}
	means := func(device Device) (out []float32, err error) {
		err = Infer(device, func() { out = FromFloats(values, 19, 5).Transpose(0, 1).MeanOf(bags).Floats() })
		return out, err
	}
	want, _ := means(CPU)
	if got, err := means(int8Device(t)); err != nil || !(relativeError(got, want) < 1e-6) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
	bags.Add(5)
	if _, err := means(int8Device(t)); err == nil {
		t.Error("a row past the end was read")
	}
}

func TestSmallProductsAreLibtorchsAndTheSameOnBothPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	defer allowAVX512(true)
	for range 40 {
		rows, depth, columns := 1+random.IntN(20), 1+random.IntN(40), 1+random.IntN(100)
		inputs := []input{{normal(random, 6*rows*depth), []int{2, 3, rows, depth}}, {normal(random, 4*columns*depth), []int{2, 2, columns, depth}}, {normal(random, columns), []int{columns}}}
		results := func(device Device, wide bool) (all []float32) {
			allowAVX512(wide)
			must(t, Infer(device, func() {
				in := tensorsOf(inputs)
				a, b := in[0], in[1].Narrow(1, 1, 1)
				weight := b.Narrow(0, 0, 1).Reshape(columns, depth)
				for _, out := range []Tensor{
					a.MatMul(b.Transpose(2, 3)), a.MatMul(b.Reshape(2, 1, depth, columns)), weight.MatMul(a.Transpose(2, 3)),
					a.Transpose(2, 3).MatMul(a), a.Linear(weight, in[2]),
				} {
					all = append(all, out.Floats()...)
				}
			}))
			return all
		}
		got := results(int8Device(t), true)
		if wrong := relativeError(got, results(CPU, true)); !(wrong < 1e-5) || !slices.Equal(got, results(int8Device(t), false)) {
			t.Errorf("%d×%d×%d: off by %g, or the two paths differ", rows, depth, columns, wrong)
		}
	}
}
