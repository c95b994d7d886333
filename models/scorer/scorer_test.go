package scorer

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// A candidate is right if its two features agree, which no sum of single weights can tell.
func agreementCase(random *rand.Rand) (c Case) {
	for i := range 1 + random.IntN(3) {
		colour, shape := random.IntN(2), random.IntN(2)
		var features Features
		features.Add("colour", fmt.Sprint(colour))
		features.Add("shape", fmt.Sprint(shape))
		features.Add("noise", fmt.Sprint(random.IntN(50)))
		if c.Candidates = append(c.Candidates, features); colour == shape {
			c.Right = append(c.Right, i)
		}
	}
	return c
}

func TestAStoredModelCombinesFeaturesAndAbstains(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cases := make([]Case, 2000)
	for i := range cases {
		cases[i] = agreementCase(random)
	}
	stored := Fit(cases, DefaultSettings()).Encode()
	if !bytes.Equal(stored, Fit(cases, DefaultSettings()).Encode()) {
		t.Error("the same cases gave another model")
	}
	model, err := Decode(stored)
	if err != nil {
		t.Fatal(err)
	}
	for range 200 {
		c := agreementCase(random)
		best, probability := model.Choose(c.Candidates)
		if len(c.Right) == 0 && probability > 0.2 || len(c.Right) > 0 && !slices.Contains(c.Right, best) {
			t.Fatalf("chose %d at %.2f, where %v are right", best, probability, c.Right)
		}
	}
	if _, err := Decode(stored[:len(stored)-1]); err == nil {
		t.Error("weights that were cut short were read")
	}
}
