package eventtypes

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"text/tabwriter"

	"factmill/document"
	"factmill/stages/byexample"
	"factmill/stages/spot"
	"factmill/training/recipe"
	"factmill/training/score"
)

// Trial defines types by examples drawn from a corpus, and looks for them in all its other sentences.
type Trial struct {
	Types           []string
	Examples, Seeds int
	// Threshold replaces the default one, unless it is 0.
	Threshold float64
}

// Run writes the scores on MAVEN and on GENEVA, which alone has roles.
func (t Trial) Run(out io.Writer, dir string, parse Parse, finder spot.Finder) error {
	read, err := recipe.LoadUntranslated(dir)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CORPUS\tWHAT\tGOLD\tPRECISION\tRECALL\tF1")
	for i, corpus := range []spot.Corpus{newCorpus(read.MAVEN), newCorpus(read.GENEVA)} {
		if err := parse(corpus.Sentences); err != nil {
			return err
		}
		r := result{byType: map[string]*score.Counts{}}
		for seed := range t.Seeds {
			if err := t.round(&r, only(corpus, t.Types), finder, rand.New(rand.NewPCG(uint64(seed), 0))); err != nil {
				return err
			}
		}
		r.write(table, []string{"MAVEN", "GENEVA"}[i])
	}
	return table.Flush()
}

// round is one seed's.
func (t Trial) round(r *result, corpus spot.Corpus, finder spot.Finder, random *rand.Rand) error {
	type place struct {
		*spot.Type
		*document.Sentence
	}
	var types []*spot.Type
	gold, isExample := map[place][]spot.Example{}, map[place]bool{}
	r.bySeed = append(r.bySeed, score.Counts{})
	for _, labelled := range corpus.Types {
		var examples []spot.Example
		for _, i := range random.Perm(len(labelled.Events))[:min(t.Examples, len(labelled.Events))] {
			examples = append(examples, labelled.Events[i])
		}
		labelled.Threshold = t.Threshold
		learned, err := finder.NewType(labelled.EventType, examples)
		if err != nil {
			return err
		}
		types = append(types, learned)
		for _, e := range examples {
			isExample[place{learned, e.Sentence}] = true
		}
		for _, e := range labelled.Events {
			if at := (place{learned, e.Sentence}); !isExample[at] {
				gold[at] = append(gold[at], e)
				r.addTriggers(learned.Name, score.Counts{Gold: 1})
				r.roles.Gold += len(e.Arguments)
			}
		}
	}
	suspects, err := finder.NewGate(types).Suspects(corpus.Sentences)
	if err != nil {
		return err
	}
	verdicts, err := finder.Judge(suspects)
	for _, v := range verdicts {
		at := place{v.Type, v.Sentence}
		if !v.Holds() || isExample[at] {
			continue
		}
		r.addTriggers(v.Type.Name, score.Counts{Predicted: 1})
		if i := slices.IndexFunc(gold[at], func(e spot.Example) bool { return e.Trigger == v.Trigger }); i < 0 {
			r.roles.Predicted += len(v.Arguments)
		} else {
			found := compareRoles(v.Arguments, gold[at][i])
			r.addTriggers(v.Type.Name, score.Counts{Right: 1})
			add(&r.rolesOfFound, found)
			add(&r.roles, score.Counts{Predicted: found.Predicted, Right: found.Right})
			gold[at] = slices.Delete(gold[at], i, i+1)
		}
	}
	r.judged, r.tried = r.judged+len(verdicts), r.tried+len(types)*len(corpus.Sentences)
	return err
}

// compareRoles counts an argument as right if it has the head word of a gold phrase of its role.
// The gold has one phrase for a list, so further items inside a phrase that is found do not count.
func compareRoles(predicted []spot.Argument, gold spot.Example) score.Counts {
	counts := score.Counts{Gold: len(gold.Arguments)}
	for _, g := range gold.Arguments {
		head := byexample.Top(gold.Sentence.Tokens, g.Words)
		if slices.ContainsFunc(predicted, func(p spot.Argument) bool { return p.Role == g.Role && p.First <= head && head < p.End }) {
			predicted = slices.DeleteFunc(slices.Clone(predicted), func(p spot.Argument) bool { return p.Role == g.Role && p.Overlaps(g.Words) })
			counts.Right++
		}
	}
	counts.Predicted = counts.Right + len(predicted)
	return counts
}
