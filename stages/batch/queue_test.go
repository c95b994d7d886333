package batch

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func entries(costs ...int) []Entry[int] {
	all := make([]Entry[int], len(costs))
	for i, cost := range costs {
		all[i] = Entry[int]{Value: i, Cost: cost}
	}
	return all
}

// newsLength draws a length like those of news sentences: about 28, with a long tail.
func newsLength(random *rand.Rand) int { return 2 + int(math.Exp(3.1+0.6*random.NormFloat64())) }

func TestEveryBatchKeepsItsLimitsAndHoldsTheOldestSentence(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		var p pool[int]
		var waiting []int
		added := 0
		for step := 0; step < 40 || len(waiting) > 0; step++ {
			for range random.IntN(30) * min(1, max(0, 40-step)) {
				p.add(Entry[int]{Value: added, Cost: newsLength(random) * (1 + 20*(random.IntN(50)/49))})
				waiting = append(waiting, added)
				added++
			}
			if len(waiting) == 0 {
				continue
			}
			limits := Limits{Tokens: 16 + random.IntN(2000), Sentences: 1 + random.IntN(40)}
			b := p.take(limits)
			used, padded := b.Tokens()
			if len(b) > limits.Sentences || len(b) > 1 && padded > limits.Tokens || padded-used > limits.Tokens/paddingShare {
				t.Fatalf("seed %d: %d sentences of %d tokens padded to %d break %+v", seed, len(b), used, padded, limits)
			}
			if b[0].Value != waiting[0] {
				t.Fatalf("seed %d: the batch starts with sentence %d while %d is older", seed, b[0].Value, waiting[0])
			}
			for _, entry := range b {
				i, found := slices.BinarySearch(waiting, entry.Value)
				if !found {
					t.Fatalf("seed %d: sentence %d came out twice", seed, entry.Value)
				}
				waiting = slices.Delete(waiting, i, i+1)
			}
		}
		if p.sentences != 0 || p.tokens != 0 || len(p.buckets) != 0 {
			t.Fatalf("seed %d: an emptied pool holds %+v", seed, p)
		}
	}
}

func TestABusyQueueGivesFullBatchesWithLittlePadding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	limits := Limits{Tokens: 1024, Sentences: 64}
	var p pool[int]
	const batches = 500
	var allUsed, allPadded int
	for range batches {
		for p.sentences < 600 {
			p.add(Entry[int]{Cost: newsLength(random)})
		}
		used, padded := p.take(limits).Tokens()
		allUsed, allPadded = allUsed+used, allPadded+padded
	}
	padding, fill := 1-float64(allUsed)/float64(allPadded), float64(allPadded)/float64(batches*limits.Tokens)
	if padding > 0.08 || fill < 0.6 {
		t.Errorf("padding is %.3f and fill %.2f", padding, fill)
	}
}

func TestWhenABatchIsFormed(t *testing.T) {
	limits := Limits{Tokens: 100, Sentences: 4, MaxWait: time.Second}
	for name, c := range map[string]struct {
		waiting   []int
		meanwhile func(*Queue[int])
		after     time.Duration
		sentences int
	}{
		"at once on a full budget": {[]int{50, 50, 50}, nil, 0, 2},
		"at once on the cap":       {[]int{2, 2, 2, 2, 2}, nil, 0, 4},
		"after the wait":           {[]int{10, 10}, nil, time.Second, 2},
		"timed from the oldest":    {[]int{10}, func(q *Queue[int]) { q.Add(entries(10)...) }, time.Second, 2},
		"as soon as it fills":      {[]int{50}, func(q *Queue[int]) { q.Add(entries(50)...) }, time.Millisecond, 2},
		"on closing":               {[]int{10}, (*Queue[int]).Close, time.Millisecond, 1},
		"never when closed empty":  {nil, (*Queue[int]).Close, time.Millisecond, 0},
		"under changed limits":     {[]int{10, 10}, func(q *Queue[int]) { q.SetLimits(Limits{100, 1, time.Hour}) }, time.Millisecond, 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				q := NewQueue[int](limits)
				q.Add(entries(c.waiting...)...)
				if c.meanwhile != nil {
					time.AfterFunc(time.Millisecond, func() { c.meanwhile(q) })
				}
				start := time.Now()
				if b := q.Next(t.Context()); len(b) != c.sentences || time.Since(start) != c.after {
					t.Errorf("got %d sentences after %v, want %d after %v", len(b), time.Since(start), c.sentences, c.after)
				}
			})
		})
	}
}

func TestNextEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		q := NewQueue[int](Limits{Tokens: 100, Sentences: 4, MaxWait: time.Hour})
		q.Add(entries(10)...)
		if b := q.Next(ctx); b != nil {
			t.Errorf("got %v", b)
		}
	})
}
