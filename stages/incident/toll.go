package incident

import (
	"cmp"
	"slices"

	"factmill/document"
	"factmill/models/scorer"
)

// figure is a toll that the text states, or that follows from what it states.
type figure struct {
	document.Toll
	// people are those counted, or the first of them.
	*people
	// how is "stated", "sum" of a sentence's counts, "total" over sentences, "names" of victims,
	// "with attacker", or "rest" after taking away the dead.
	how    string
	chance float64
	// struck is set if it rests on people who were hit, and so may have lived or died.
	struck bool
	tie    tie
}

// A count with a smaller chance of a fate is not weighed for it, and one with more than likely goes into sums.
const (
	unlikely = 0.1
	likely   = 0.4
)

// figures returns what the group's toll of one fate may be. dead is the toll of the dead, once that is known.
func (sc scope) figures(wanted fate, dead *figure) (figures []figure) {
	for _, s := range sc.sentences {
		var sure []figure
		for _, p := range s.people {
			chance := p.chance[wanted]
			if wanted == injured {
				chance += p.chance[hit]
			}
			if chance < unlikely || len(figures) >= maxCandidates {
				continue
			}
			next := figure{p.Toll, p, "stated", chance, wanted == injured && p.chance[hit] > p.chance[injured], sc.tieOf(s, p.at)}
			if p.event != nil && p.event.group == sc.group {
				next.tie = tie{p.event, "own"}
			}
			figures = append(figures, next)
			if chance > likely && p.kind != "implied" && p.Count > 0 && !p.restates(sure) {
				sure = append(sure, next)
			}
		}
		figures = append(figures, sums(sure)...)
	}
	figures = append(figures, totals(figures)...)
	if dead != nil && dead.Toll.Count > 0 {
		for _, f := range figures {
			if f.Toll.Count > dead.Toll.Count && (f.struck || f.people.chance[hit] > 0.15) {
				f.Toll.Count, f.how = f.Toll.Count-dead.Toll.Count, "rest"
				figures = append(figures, f)
			}
		}
		figures = slices.DeleteFunc(figures, func(f figure) bool { return f.people == dead.people && f.how == dead.how })
	}
	return figures
}

// restates is true of people who are among those counted just before: "five, including two children", "a man, who".
func (p *people) restates(counted []figure) bool {
	s := p.in
	if len(counted) == 0 {
		return false
	}
	if s.token(p.at).POS == "PRON" && s.words[p.at] != "himself" && s.words[p.at] != "herself" {
		return true
	}
	for _, at := range s.ancestors(p.at, nil) {
		if marker := s.word(s.child(at, "case", "mark")); marker == "including" || marker == "among" || s.word(at) == "including" {
			return true
		}
	}
	return slices.ContainsFunc(counted, func(f figure) bool { return p.name != "" && f.name == p.name })
}

// sums adds up "a woman and her two sons": all of a sentence's counts, and those after the first, which may be their total.
func sums(sure []figure) (all []figure) {
	for first := 0; first < min(len(sure)-1, 2); first++ {
		all = append(all, added(sure[first:], "sum"))
	}
	return all
}

func added(parts []figure, how string) figure {
	sum := parts[0]
	sum.how = how
	for _, part := range parts[1:] {
		sum.Toll.Count += part.Toll.Count
		sum.Toll.Bound = cmp.Or(sum.Toll.Bound, part.Toll.Bound)
		sum.chance, sum.struck = min(sum.chance, part.chance), sum.struck || part.struck
	}
	return sum
}

// totals adds up the victims whom the text names one by one, and those whom it brings in with "another" or "also".
func totals(figures []figure) (all []figure) {
	var named, further []figure
	for _, f := range figures {
		if f.how != "stated" || f.chance < likely || f.kind == "implied" || f.Toll.Count == 0 {
			continue
		}
		if f.name != "" && !slices.ContainsFunc(named, func(other figure) bool { return other.name == f.name }) {
			named = append(named, f)
		}
		if len(further) == 0 || f.isFurther() && f.in != further[len(further)-1].in && len(further) < 3 {
			if f.kind == "ordinal" && len(further) > 0 {
				f.Toll.Count = 1
			}
			further = append(further, f)
		}
	}
	if len(named) > 1 {
		all = append(all, added(named, "names"))
	}
	if len(further) > 1 {
		all = append(all, added(further, "total"))
	}
	return append(all, withAttacker(figures)...)
}

var attackers = setOf("himself herself gunman shooter suspect attacker assailant bomber")

// withAttacker adds an attacker who died to the largest figure, which often leaves him out.
func withAttacker(figures []figure) []figure {
	var largest, attacker *figure
	for i := range figures {
		switch f := &figures[i]; {
		case f.chance < likely || f.tie.kind == "other":
		case f.how == "stated" && f.kind == "one" && attackers[f.in.word(f.at)], f.kind == "implied" && f.in.word(f.at) == "suicide":
			attacker = f
		case largest == nil || f.Toll.Count > largest.Toll.Count:
			largest = f
		}
	}
	if largest == nil || attacker == nil {
		return nil
	}
	return []figure{added([]figure{*largest, *attacker}, "with attacker")}
}

var furthering = setOf("another other others also more further second third additional")

func (p *people) isFurther() bool {
	return slices.ContainsFunc(p.in.words[max(p.First-2, 0):min(max(p.at, p.End)+4, len(p.in.words))], func(word string) bool { return furthering[word] })
}

// tolls returns the figures with their features.
func (sc scope) tolls(wanted fate, dead *figure) ([]figure, []scorer.Features) {
	figures := sc.figures(wanted, dead)
	// support is how strongly the group's own sentences state each number outright.
	support, highest, surest := map[int]float64{}, 0, 0.0
	for _, f := range figures {
		if f.how != "stated" || f.struck || f.tie.kind == "other" {
			continue
		}
		support[f.Toll.Count] += f.chance
		if surest = max(surest, f.chance); f.chance > likely {
			highest = max(highest, f.Toll.Count)
		}
	}
	standing := sc.group.standing()
	candidates := make([]scorer.Features, len(figures))
	for i, figure := range figures {
		p, s, n := figure.people, figure.in, figure.Toll.Count
		kind := figure.how + p.kind + yes(figure.struck)
		f := make(scorer.Features, 0, 48)
		sc.addTie(&f, s, p.at, figure.tie)
		f.Add("kind", kind)
		f.Add("kind", figure.how, yes(figure.struck), figure.tie.kind, standing)
		f.Add("chance", fifth(figure.chance), yes(figure.struck), figure.how)
		for fate, chance := range p.chance {
			f.AddValue(2*chance, "chance", fateNames[fate])
		}
		f.Add("count", bucket(n), figure.how)
		f.Add("bound", string(figure.Toll.Bound), yes(s.word(p.First) == "dozens" || s.word(p.First) == "scores" || s.word(p.First) == "hundreds"))
		f.Add("support", bucket(int(2*support[n]+0.5)), figure.how, yes(figure.struck))
		f.Add("against highest", bucket(cmp.Compare(n, highest)), yes(highest == 0), figure.how, yes(figure.struck))
		f.Add("surest", fifth(surest), yes(figure.struck))
		f.Add("rank", bucket(i), yes(n > 1))
		f.Add("part", s.part, figure.how, yes(n > 1))
		f.Add("noun", s.form(p.at))
		f.Add("before", s.form(p.First-1))
		f.Add("governor", s.form(s.head(p.at)))
		f.AddIf(p.tally != "", "tally")
		f.Add("further", yes(p.isFurther()), figure.how)
		if s.isDated() {
			f.Add("sentence date", agreement(s.dates[0].text, sc.group.date), sc.age(s.dates[0].text))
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
			f.Add("dead", bucket(cmp.Compare(n, dead.Toll.Count)), figure.how, yes(figure.struck), yes(n > 1))
			f.Add("dead", yes(dead.in == s), yes(dead.people == p), yes(p.name != "" && p.name == dead.name), yes(figure.struck))
			f.Add("dead noun", yes(s.form(p.at) == dead.in.form(dead.at)), p.kind)
		} else {
			f.Add("no dead", figure.how, yes(figure.struck))
		}
		candidates[i] = f
	}
	return figures, candidates
}

// addRivals says whether a figure is part of a larger one, or matches one that was reached in another way.
func (f figure) addRivals(features *scorer.Features, figures []figure) {
	var inSum, larger, confirmed, otherFate bool
	for _, other := range figures {
		inSum = inSum || f.how == "stated" && other.how == "sum" && other.in == f.in
		larger = larger || other.chance > likely && other.tie.kind == "own" && other.Toll.Count > f.Toll.Count && other.how == "stated"
		confirmed = confirmed || other.Toll.Count == f.Toll.Count && other.in != f.in && other.chance > likely
	}
	for _, p := range f.in.people {
		otherFate = otherFate || p != f.people && p.chance[killed] > likely
	}
	features.Add("in a sum", yes(inSum), yes(confirmed), f.kind)
	features.Add("larger", yes(larger), yes(f.struck), f.how)
	features.Add("confirmed", yes(confirmed), f.how, yes(f.Toll.Count > 1))
	features.Add("beside the dead", yes(otherFate), f.how, yes(f.struck))
	if f.how == "sum" {
		joined := false
		for _, p := range f.in.people {
			joined = joined || f.in.head(p.at) == f.at && f.in.dep(p.at) == "conj"
		}
		features.Add("joined", yes(joined))
	}
}
