package relate

import (
	"slices"

	"factmill/config"
)

// maxFolds bounds the fits of a check. A type with more sentences leaves out several at a time.
const maxFolds = 20

// Check is the confidence that a type gives one of its own sentences while that one is left out.
type Check struct {
	Example config.Example
	Counter bool
	// Reversed is the confidence with head and tail swapped. It is set for the examples of a type that has a direction.
	Confidence, Reversed float64
}

// LeaveOneOut checks each example and counterexample. A single example cannot be checked.
func (t *Type) LeaveOneOut() ([]Check, error) {
	all, err := t.whole.get()
	if err != nil {
		return nil, err
	}
	n := len(all.lessons)
	checks := make([]Check, n+len(all.counterexamples))
	skipped := 0
	if n == 1 {
		skipped = 1
	}
	for fold := skipped; fold < min(len(checks), skipped+maxFolds); fold++ {
		inFold := func(i int) bool { return i >= fold && (i-fold)%maxFolds == 0 }
		rest := all
		rest.lessons = without(all.lessons, inFold)
		rest.counterexamples = without(all.counterexamples, func(i int) bool { return inFold(n + i) })
		if err := rest.fit(); err != nil {
			return nil, err
		}
		for i := fold; i < len(checks); i += maxFolds {
			if i >= n {
				checks[i] = Check{Example: t.Counterexamples[i-n], Counter: true}
				checks[i].Confidence, _ = rest.judge(t.model, all.counterexamples[i-n])
				continue
			}
			checks[i].Example = t.Examples[i]
			checks[i].Confidence, _ = rest.judge(t.model, all.lessons[i].example)
			if !t.Symmetric {
				checks[i].Reversed, _ = rest.judge(t.model, all.lessons[i].example.Reversed())
			}
		}
	}
	return slices.Clip(checks[skipped:]), nil
}

func without[T any](items []T, leftOut func(index int) bool) (kept []T) {
	for i, item := range items {
		if !leftOut(i) {
			kept = append(kept, item)
		}
	}
	return kept
}
