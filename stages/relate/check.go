package relate

import (
	"cmp"
	"slices"

	"factmill/config"
	"factmill/models/causalgf"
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
		screen, err := t.screenOf(without(t.wordings[:n], inFold))
		if err = cmp.Or(err, rest.fit()); err != nil {
			return nil, err
		}
		judge := func(query causalgf.Vector, w wording) float64 {
			words := slices.Concat(w.words[:]...)
			rows, failed := t.model.Cosines(words, screen.cues)
			if err = cmp.Or(err, failed); err != nil {
				return 0
			}
			chance := t.screener.Probability(screen.features(w, func(word string) []float32 { return rows[slices.Index(words, word)] }))
			confidence, _ := rest.judge(t.model, query, chance)
			return confidence * indicator(chance >= LeastChance)
		}
		for i := fold; i < len(checks); i += maxFolds {
			if i >= n {
				checks[i] = Check{Example: t.Counterexamples[i-n], Counter: true, Confidence: judge(all.counterexamples[i-n], t.wordings[i][0])}
				continue
			}
			checks[i].Example = t.Examples[i]
			checks[i].Confidence = judge(all.lessons[i].example, t.wordings[i][0])
			if !t.Symmetric {
				checks[i].Reversed = judge(all.lessons[i].example.Reversed(), t.wordings[i][1])
			}
		}
		if err != nil {
			return nil, err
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
