// Package episodes trains and scores CausalGF on few-shot tasks drawn from labelled pairs.
package episodes

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"factmill/models/causalgf"
	"factmill/training/pairs"
)

// Shape is the size of a training episode: so many types, pairs of each, and pairs without a relation.
type Shape struct{ Ways, Pairs, Unrelated int }

const (
	labelDropout = 0.15
	// A type is drawn by the root of its size, up to this one: more types teach more than more pairs do.
	fullType = 150
)

type sampler struct {
	*pairs.Corpus
	Shape
	members map[string][]int
	types   []string
	// unrelated lists the pairs without a relation: all, by sentence, and by the one type that they lack.
	unrelated           []int
	bySentence, lacking map[string][]int
}

func newSampler(c *pairs.Corpus, shape Shape) (*sampler, error) {
	s := &sampler{Corpus: c, Shape: shape, bySentence: map[string][]int{}, lacking: map[string][]int{}}
	if s.members, s.types = c.ByType(2 * shape.Pairs); len(s.types) < 2 {
		return nil, fmt.Errorf("%s is too small to train on: it needs two types with %d sentences each", c.Name, 2*shape.Pairs)
	}
	for i, pair := range c.Pairs {
		if pair.Lacks != "" {
			s.lacking[pair.Lacks] = append(s.lacking[pair.Lacks], i)
		} else if len(pair.Types) == 0 {
			s.unrelated, s.bySentence[pair.Sentence] = append(s.unrelated, i), append(s.bySentence[pair.Sentence], i)
		}
	}
	return s, nil
}

// draw prefers unrelated pairs that are near misses of the drawn types, since those fool a model on a stream.
func (s *sampler) draw(random *rand.Rand) causalgf.Episode {
	episode := causalgf.Episode{Undescribed: random.Float64() < labelDropout}
	var nearMisses [][]int
	for len(episode.Classes) < min(s.Ways, len(s.types)) {
		name := pick(s.types, random)
		if random.Float64() > math.Sqrt(float64(len(s.members[name]))/fullType) ||
			slices.ContainsFunc(episode.Classes, func(c causalgf.Class) bool { return c.Name == name }) {
			continue
		}
		class := causalgf.Class{Name: name, Label: s.Label(name), Symmetric: slices.Contains(s.Symmetric, name)}
		for _, i := range distinct(s.Corpus, s.members[name], s.Shape.Pairs, random) {
			class.Pairs = append(class.Pairs, s.Corpus.Pairs[i])
			nearMisses = append(nearMisses, s.bySentence[s.Corpus.Pairs[i].Sentence], s.lacking[name])
		}
		episode.Classes = append(episode.Classes, class)
	}
	nearMisses = slices.DeleteFunc(nearMisses, func(group []int) bool { return len(group) == 0 })
	for i := 0; i < s.Unrelated && len(s.unrelated) > 0; i++ {
		group := s.unrelated
		if i%3 != 0 && len(nearMisses) > 0 {
			at := random.IntN(len(nearMisses))
			group = nearMisses[at]
			nearMisses = slices.Delete(nearMisses, at, at+1)
		}
		episode.Unrelated = append(episode.Unrelated, s.Corpus.Pairs[pick(group, random)])
	}
	return episode
}

// distinct draws pairs of different sentences, of which the members must have enough.
func distinct(c *pairs.Corpus, members []int, count int, random *rand.Rand) []int {
	var drawn []int
	for len(drawn) < count {
		next := pick(members, random)
		if !slices.ContainsFunc(drawn, func(i int) bool { return c.Pairs[i].Sentence == c.Pairs[next].Sentence }) {
			drawn = append(drawn, next)
		}
	}
	return drawn
}

func pick[T any](items []T, random *rand.Rand) T { return items[random.IntN(len(items))] }
