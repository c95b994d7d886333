package episodes

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"factmill/models/causalgf"
	"factmill/models/nn"
	"factmill/training/pairs"
)

// Task is a kind of episode: Ways types with Shots examples and one query each.
type Task struct{ Ways, Shots int }

// Tasks are the paper's four.
var Tasks = []Task{{5, 1}, {5, 5}, {10, 1}, {10, 5}}

// Pool is a corpus whose pairs were each encoded once. A vector does not depend on
// the episode that it is in, so episodes drawn from a pool need no further pass.
type Pool struct {
	model   *causalgf.Model
	corpus  pairs.Corpus
	vectors []causalgf.Vector
	// support holds each pair as an example of each of its types.
	support map[example]causalgf.Support
}

type example struct {
	name string
	pair int
}

// NewPool encodes a seeded sample of perType pairs of each type, or all pairs if that is zero.
func NewPool(ctx context.Context, model *causalgf.Model, whole pairs.Corpus, perType int, seed uint64) (*Pool, error) {
	p := &Pool{model: model, support: map[example]causalgf.Support{}}
	taken := map[string]int{}
	var marked []causalgf.Marked
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(whole.Pairs)) {
		pair := whole.Pairs[i]
		if !slices.ContainsFunc(pair.Types, func(name string) bool { return perType == 0 || taken[name] < perType }) {
			continue
		}
		for _, name := range pair.Types {
			taken[name]++
		}
		p.corpus.Pairs, marked = append(p.corpus.Pairs, pair), append(marked, pair.Marked)
	}
	for chunk := range slices.Chunk(marked, 256) {
		encoded, err := model.Encode(chunk)
		if err != nil {
			return nil, err
		}
		for _, pair := range encoded {
			p.vectors = append(p.vectors, pair[0])
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	members, _ := p.corpus.ByType(1)
	for name, indices := range members {
		if err := p.addSupport(name, whole.Label(name), indices); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Pool) addSupport(name, label string, indices []int) error {
	description, err := p.model.Describe(label)
	if err != nil {
		return err
	}
	vectors := make([]causalgf.Vector, len(indices))
	for i, at := range indices {
		vectors[i] = p.vectors[at]
	}
	support, err := p.model.Support(vectors, description)
	for i, s := range support {
		p.support[example{name, indices[i]}] = s
	}
	return err
}

// Size counts the pool's pairs.
func (p *Pool) Size() int { return len(p.vectors) }

// Accuracy returns the percentage of queries that get one of their gold types. A query's
// sentence is in no support set. It reports false if too few types have enough sentences.
func (p *Pool) Accuracy(task Task, episodes int, seed uint64) (float64, bool) {
	members, types := p.corpus.ByType(task.Shots + 1)
	if len(types) < task.Ways {
		return 0, false
	}
	random, right := rand.New(rand.NewPCG(seed, uint64(task.Ways<<16+task.Shots))), 0
	for range episodes {
		random.Shuffle(len(types), func(i, j int) { types[i], types[j] = types[j], types[i] })
		drawn, prototypes := make([][]int, task.Ways), make([]causalgf.Prototype, task.Ways)
		for k := range drawn {
			drawn[k] = distinct(&p.corpus, members[types[k]], task.Shots+1, random)
			prototypes[k] = p.prototype(types[k], drawn[k][1:])
		}
		for _, own := range drawn {
			query, effects := p.corpus.Pairs[own[0]], make([]float64, task.Ways)
			sameSentence := func(i int) bool { return p.corpus.Pairs[i].Sentence == query.Sentence }
			for k, prototype := range prototypes {
				// The type's own query stands in for an example from this query's sentence.
				if slices.ContainsFunc(drawn[k][1:], sameSentence) {
					prototype = p.prototype(types[k], slices.DeleteFunc(slices.Clone(drawn[k]), sameSentence))
				}
				effects[k] = p.model.Effect(p.vectors[own[0]], prototype)
			}
			if slices.Contains(query.Types, types[nn.ArgMax(effects)]) {
				right++
			}
		}
	}
	return 100 * float64(right) / float64(episodes*task.Ways), true
}

func (p *Pool) prototype(name string, support []int) causalgf.Prototype {
	examples := make([]causalgf.Support, len(support))
	for i, at := range support {
		examples[i] = p.support[example{name, at}]
	}
	return causalgf.NewPrototype(examples)
}

// Report prints the accuracy of each task, and their mean.
func (p *Pool) Report(out io.Writer, count int, seed uint64) {
	mean, complete := 0.0, true
	for _, task := range Tasks {
		accuracy, possible := p.Accuracy(task, count, seed)
		result := fmt.Sprintf("%.1f", accuracy)
		if !possible {
			result, complete = "too few types have enough sentences", false
		}
		fmt.Fprintf(out, "  %2d-way %d-shot  %s\n", task.Ways, task.Shots, result)
		mean += accuracy / float64(len(Tasks))
	}
	if complete {
		fmt.Fprintf(out, "  mean           %.1f\n", mean)
	}
}
