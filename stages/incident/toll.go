package incident

import (
	"cmp"

	"factmill/models/scorer"
)

// tolls returns the figures with their features.
func (sc scope) tolls(wanted fate, dead *figure) ([]figure, []scorer.Features) {
	figures := sc.figures(wanted, dead)
	// support is how strongly the group's own sentences state each number outright.
	support, highest, surest := map[int]float64{}, 0, 0.0
	for _, f := range figures {
		if f.how != "stated" || f.struck || f.tie.kind == "other" {
			continue
		}
		support[f.Count] += f.chance
		if surest = max(surest, f.chance); f.chance > likely {
			highest = max(highest, f.Count)
		}
	}
	standing := sc.group.standing()
	candidates := make([]scorer.Features, len(figures))
	for i, figure := range figures {
		p, s, n := figure.people, figure.in, figure.Count
		kind := figure.how + p.kind + yes(figure.struck)
		f := make(scorer.Features, 0, 48)
		sc.addTie(&f, s, p.at, figure.tie)
		f.Add("kind", kind)
		f.AddIf(figure.listed, "listed")
		f.Add("kind", figure.how, yes(figure.struck), figure.tie.kind, standing)
		f.Add("chance", fifth(figure.chance), yes(figure.struck), figure.how)
		for fate, chance := range p.chance {
			f.AddValue(2*chance, "chance", fateNames[fate])
		}
		f.Add("count", bucket(n), figure.how)
		f.Add("bound", string(figure.Bound), yes(s.word(p.First) == "dozens" || s.word(p.First) == "scores" || s.word(p.First) == "hundreds"))
		f.Add("support", bucket(int(2*support[n]+0.5)), figure.how, yes(figure.struck))
		f.Add("against highest", bucket(cmp.Compare(n, highest)), yes(highest == 0), figure.how, yes(figure.struck))
		f.Add("surest", fifth(surest), yes(figure.struck))
		f.Add("rank", bucket(i), yes(n > 1))
		f.Add("of several", bucket(len(figures)), fifth(figure.chance), figure.tie.kind)
		f.Add("part", s.part, figure.how, yes(n > 1))
		f.Add("noun", s.form(p.at))
		f.Add("before", s.form(p.First-1))
		f.Add("governor", s.form(s.head(p.at)))
		f.AddIf(p.tally != "", "tally")
		f.Add("places", sc.placesAgree(s), standing)
		f.Add("further", yes(p.isFurther()), figure.how)
		if s.isDated() {
			f.Add("sentence date", agreement(s.dates[0].text, sc.date), figure.tie.kind)
			f.Add("sentence age", sc.age(s.dates[0].text), standing)
		}
		if p.event != nil {
			f.Add("event", p.event.word, yes(p.kind == "implied"))
			f.Add("event", string(p.event.Factuality), yes(n == 0))
		}
		for _, word := range s.words[max(p.at-25, 0):min(p.at+25, len(s.words))] {
			f.AddIf(asides[word], "aside", word)
		}
		figure.addRivals(&f, figures)
		if dead != nil {
			f.Add("dead", bucket(cmp.Compare(n, dead.Count)), figure.how, yes(figure.struck), yes(n > 1))
			f.Add("dead", yes(dead.in == s), yes(dead.people == p), yes(p.name != "" && p.name == dead.name), yes(figure.struck))
			f.Add("dead noun", yes(s.form(p.at) == dead.in.form(dead.at)), p.kind)
		} else {
			f.Add("no dead", figure.how, yes(figure.struck))
		}
		candidates[i] = f
	}
	return figures, candidates
}

// placesAgree compares a sentence's places with those where the group is first mentioned.
func (sc scope) placesAgree(s *sentence) string {
	return placesAgree(s, sc.mentions[:min(len(sc.mentions), 4)])
}

// addRivals says whether a figure is part of a larger one, or matches one that was reached in another way.
func (f figure) addRivals(features *scorer.Features, figures []figure) {
	var inSum, larger, confirmed, otherFate bool
	for _, other := range figures {
		inSum = inSum || f.how == "stated" && other.how == "sum" && other.in == f.in
		larger = larger || other.chance > likely && other.tie.kind == "own" && other.Count > f.Count && other.how == "stated"
		confirmed = confirmed || other.Count == f.Count && other.in != f.in && other.chance > likely
	}
	for _, p := range f.in.people {
		otherFate = otherFate || p != f.people && p.chance[killed] > likely
	}
	features.Add("in a sum", yes(inSum), yes(confirmed), f.kind)
	features.Add("larger", yes(larger), yes(f.struck), f.how)
	features.Add("confirmed", yes(confirmed), f.how, yes(f.Count > 1))
	features.Add("beside the dead", yes(otherFate), f.how, yes(f.struck))
}
