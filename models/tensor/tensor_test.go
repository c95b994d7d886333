package tensor

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sugarme/gotch/libtch"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func TestAnErrorEndsOnlyItsOwnSession(t *testing.T) {
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for range 50 {
				err := Infer(CPU, func() {
					runtime.Gosched()
					Zeros(2, 3).MatMul(Zeros(3+worker%2, 2))
				})
				if (err != nil) != (worker%2 == 1) || err != nil && !strings.Contains(err.Error(), "cannot be multiplied") {
					t.Errorf("worker %d got error %v", worker, err)
				}
			}
		})
	}
	group.Wait()
}

func TestGradModeFollowsTheSession(t *testing.T) {
	var weight Tensor
	must(t, Infer(CPU, func() { weight = Zeros(2).Persist(true) }))
	defer weight.Free()
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			training := worker%2 == 0
			must(t, run(CPU, training, 0, func() {
				for range 100 {
					runtime.Gosched()
					if libtch.AtRequiresGrad(weight.Scale(2).handle) != training {
						t.Errorf("worker %d has the wrong grad mode", worker)
						return
					}
				}
			}))
		})
	}
	group.Wait()
}

func TestScopeKeepsOnlyWhatIsNamed(t *testing.T) {
	must(t, Infer(CPU, func() {
		scope := Open()
		kept := FromFloats([]float32{1, 2}, 2).Scale(3).Shift(1)
		scope.Close(kept)
		if live := Open().mark - scope.mark; live != 1 || !slices.Equal(kept.Floats(), []float32{4, 7}) {
			t.Errorf("%d tensors live, and the kept one is %v", live, kept.Floats())
		}
	}))
	must(t, Infer(CPU, func() {
		if Open().mark != 0 {
			t.Error("an earlier session left tensors behind")
		}
		if Infer(CPU, func() {}) == nil {
			t.Error("a nested session was accepted")
		}
	}))
}

func TestDropoutIsSeededAndOffInInference(t *testing.T) {
	ones := slices.Repeat([]float32{1}, 4000)
	draw := func(training bool, seed uint64) (values []float32) {
		must(t, run(CPU, training, seed, func() { values = FromFloats(ones, len(ones)).Dropout(0.25).Floats() }))
		return values
	}
	if !slices.Equal(draw(false, 1), ones) || !slices.Equal(draw(true, 1), draw(true, 1)) || slices.Equal(draw(true, 1), draw(true, 2)) {
		t.Error("dropout does not follow the session's mode and seed")
	}
	mean := 0.0
	for _, value := range draw(true, 1) {
		mean += float64(value) / float64(len(ones))
	}
	if math.Abs(mean-1) > 0.04 {
		t.Errorf("dropout moved the mean to %g", mean)
	}
}

func TestAdamWTakesAStepOfTheRate(t *testing.T) {
	must(t, Train(CPU, 0, func() {
		weight := FromFloats([]float32{3, -4}, 2).Persist(true)
		defer weight.Free()
		weight.Mul(weight).Total().Backward()
		if norm := GradientNorm([]Tensor{weight}); math.Abs(norm-10) > 1e-5 {
			t.Errorf("gradient norm is %g, want 10", norm)
		}
		weight.AdamW(Zeros(2), Zeros(2), Update{Step: 1, Rate: 0.5, Divisor: 10})
		got := weight.Floats()
		if math.Abs(float64(got[0])-2.5)+math.Abs(float64(got[1])+3.5) > 1e-5 || GradientNorm([]Tensor{weight}) != 0 {
			t.Errorf("weights are %v, want [2.5 -3.5] and no gradient left", got)
		}
	}))
}

func TestChooseDevice(t *testing.T) {
	for name, want := range map[string]string{"cuda:99": "is not there", "gpu": "not one of", "cuda:-1": "not one of"} {
		if _, err := ChooseDevice(name, "auto"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("device %q gave %v, want an error with %q", name, err, want)
		}
	}
	if device, err := ChooseDevice("CPU", "auto"); err != nil || device.String() != "cpu" {
		t.Errorf("got %v, %v", device, err)
	}
}
