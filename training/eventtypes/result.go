package eventtypes

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"factmill/training/score"
)

// result sums a corpus's counts over all seeds.
type result struct {
	triggers, roles, rolesOfFound score.Counts
	byType                        map[string]*score.Counts
	bySeed                        []score.Counts
	// judged counts the words that passed a type's gate, and tried the sentences, once for each type.
	judged, tried int
}

func add(sum *score.Counts, more score.Counts) {
	sum.Gold, sum.Predicted, sum.Right = sum.Gold+more.Gold, sum.Predicted+more.Predicted, sum.Right+more.Right
}

func (r *result) addTriggers(name string, more score.Counts) {
	if r.byType[name] == nil {
		r.byType[name] = &score.Counts{}
	}
	for _, sum := range []*score.Counts{&r.triggers, r.byType[name], &r.bySeed[len(r.bySeed)-1]} {
		add(sum, more)
	}
}

func (r *result) write(table io.Writer, corpus string) {
	row := func(what string, c score.Counts) {
		fmt.Fprintf(table, "%s\t%s\t%d\t%.1f\t%.1f\t%.1f\n", corpus, what, c.Gold, c.Precision(), c.Recall(), c.F1())
	}
	var precision, recall, f1 float64
	for _, name := range slices.Sorted(maps.Keys(r.byType)) {
		c, types := *r.byType[name], float64(len(r.byType))
		precision, recall, f1 = precision+c.Precision()/types, recall+c.Recall()/types, f1+c.F1()/types
		row(name, c)
	}
	for seed, c := range r.bySeed {
		row(fmt.Sprintf("triggers, seed %d", seed), c)
	}
	row("triggers", r.triggers)
	fmt.Fprintf(table, "%s\ttriggers, mean of %d types\t\t%.1f\t%.1f\t%.1f\n", corpus, len(r.byType), precision, recall, f1)
	if r.roles.Gold > 0 {
		row("roles", r.roles)
		row("roles of the triggers found", r.rolesOfFound)
	}
	each := 100 / float64(max(r.tried, 1))
	fmt.Fprintf(table, "%s\tin 100 sentences a type has %.1f events, and %.1f words are judged\n", corpus, each*float64(r.triggers.Gold), each*float64(r.judged))
}
