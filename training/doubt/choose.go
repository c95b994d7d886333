package doubt

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"slices"

	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/weights"
	"factmill/training/corpus"
	"factmill/training/score"
)

// A shorter sentence has too little context to judge by. A longer one is mostly a list, and tires the reader.
const (
	MinWords = 4
	MaxWords = 60
)

const (
	// repeatShare is what a doubt still counts for, each time that a chosen sentence has it too.
	repeatShare = 0.2
	// chunk is how many sentences are sorted into batches together.
	chunk = 480
)

// Choice is a chosen sentence.
type Choice[T any] struct {
	// Item is whatever the caller gave with the Words.
	Item  T
	Words []string
	// Facts are what the model reports.
	Facts da4jie.Facts

	doubts doubts
	// worth is the sum of the doubts, less those that earlier choices share.
	worth float64
}

// Choose returns up to count sentences that the model is least sure of, the most doubtful first. It passes over
// copies, and prefers sentences that differ in what is doubtful. Its memory follows count, and not the input.
func Choose[T any](ctx context.Context, model *joint.Model, sentences iter.Seq2[T, []string], count int) ([]Choice[T], error) {
	kept := pool[T]{count: count, confidence: model.Manifest.Confidence}
	var items []T
	var waiting []labelled.Example
	analyse := func() error {
		analyses, err := score.Predict(ctx, model, waiting)
		for i, analysis := range analyses {
			kept.add(items[i], waiting[i].Words, analysis.Facts)
		}
		items, waiting = items[:0], waiting[:0]
		return err
	}
	for item, words := range sentences {
		if len(words) >= MinWords && len(words) <= MaxWords {
			items, waiting = append(items, item), append(waiting, labelled.Example{Words: words})
		}
		if len(waiting) == chunk {
			if err := analyse(); err != nil {
				return nil, err
			}
		}
	}
	if err := analyse(); err != nil {
		return nil, err
	}
	return kept.best(count), nil
}

// pool holds the best sentences so far, and some to spare, since a later one may make an earlier one a repeat.
type pool[T any] struct {
	count      int
	confidence weights.Confidence
	choices    []Choice[T]
}

func (p *pool[T]) add(item T, words []string, raw da4jie.Facts) {
	choice := Choice[T]{Item: item, Words: words, Facts: raw.Confident(p.confidence), doubts: doubtsOf(words, raw, p.confidence)}
	if p.choices = append(p.choices, choice); len(p.choices) > 4*p.count {
		p.choices = p.best(2 * p.count)
	}
}

// best takes the sentence of most worth again and again. Worth only falls, so only the leader's needs to be brought up to date.
func (p *pool[T]) best(count int) (chosen []Choice[T]) {
	repeats, texts := map[string]float64{}, map[string]bool{}
	weighed := func(c Choice[T]) Choice[T] {
		c.worth = 0
		for _, key := range slices.Sorted(maps.Keys(c.doubts)) {
			c.worth += c.doubts[key] * math.Pow(repeatShare, repeats[key])
		}
		return c
	}
	byWorth := func(a, b Choice[T]) int { return cmp.Compare(a.worth, b.worth) }
	var rising []Choice[T]
	for _, choice := range slices.Backward(p.choices) {
		rising = append(rising, weighed(choice))
	}
	slices.SortStableFunc(rising, byWorth)
	for len(chosen) < count && len(rising) > 0 {
		leader := weighed(rising[len(rising)-1])
		rising = rising[:len(rising)-1]
		if len(rising) > 0 && leader.worth < rising[len(rising)-1].worth {
			place, _ := slices.BinarySearchFunc(rising, leader, byWorth)
			rising = slices.Insert(rising, place, leader)
		} else if text := corpus.TextKey(leader.Words); !texts[text] {
			chosen, texts[text] = append(chosen, leader), true
			for key := range leader.doubts {
				repeats[key]++
			}
		}
	}
	return chosen
}
