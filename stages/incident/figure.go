package incident

import (
	"cmp"
	"slices"

	"factmill/document"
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
	// listed is set for the sum of a list.
	listed bool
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
		if len(figures) >= maxCandidates {
			break
		}
		var sure []figure
		for _, f := range joinLists(sc.stated(s, wanted)) {
			figures = append(figures, f)
			if f.chance > likely && f.kind != "implied" && f.Count > 0 && !f.isAttacker() && !f.restates(sure) {
				sure = append(sure, f)
			}
		}
		if len(sure) > 1 {
			figures = append(figures, added(sure, "sum"))
		}
	}
	figures = append(figures, totals(figures)...)
	if dead != nil && dead.Count > 0 {
		for _, f := range figures {
			if f.Count > dead.Count && (f.struck || f.people.chance[hit] > 0.15) {
				f.Count, f.how = f.Count-dead.Count, "rest"
				figures = append(figures, f)
			}
		}
		figures = slices.DeleteFunc(figures, func(f figure) bool {
			return f.people == dead.people && f.how == dead.how || f.struck && f.how == "stated" && f.Count == dead.Count && dead.Count > 1
		})
	}
	return figures
}

// restates is true of people who are among those counted just before: "five, including two children", "a man, who".
func (p *people) restates(counted []figure) bool {
	s := p.in
	if len(counted) == 0 {
		return false
	}
	if s.token(p.at).POS == "PRON" {
		return true
	}
	for _, at := range s.ancestors(p.at, nil) {
		if marker := s.word(s.child(at, "case", "mark")); marker == "including" || marker == "among" || s.word(at) == "including" {
			return true
		}
	}
	return slices.ContainsFunc(counted, func(f figure) bool { return p.name != "" && f.name == p.name })
}

// stated returns a sentence's counts that may have a fate.
func (sc scope) stated(s *sentence, wanted fate) (figures []figure) {
	for _, p := range s.people {
		chance := p.chance[wanted]
		if wanted == injured {
			chance += p.chance[hit]
		}
		if chance < unlikely || wanted == injured && chance < p.chance[killed]/2 {
			continue
		}
		if p.event != nil && areYearsApart(p.event.Date, sc.date) && p.event.Date < sc.date {
			continue
		}
		// In "no one doubts that they killed the farmers", people did die.
		if m := s.nearest[p.at]; p.Count == 0 && p.event == nil && m != nil && m.at != p.at && m.counts() && familyOf(m.Type) == consequence {
			continue
		}
		if owner := cmp.Or(p.event, s.nearest[p.at]); owner != nil && sc.group.draft.isApart(owner.group.draft) {
			continue
		}
		f := figure{Toll: p.Toll, people: p, how: "stated", chance: chance, struck: wanted == injured && p.chance[hit] > p.chance[injured], tie: sc.tieOf(s, p.at)}
		if p.event != nil && p.event.group == sc.group {
			f.tie = tie{p.event, "own"}
		}
		figures = append(figures, f)
	}
	return figures
}

// joinLists makes one figure of "a woman and her two sons", so that no part of a list can pass for the toll.
func joinLists(figures []figure) (joined []figure) {
	for len(figures) > 0 {
		n := 1
		for n < len(figures) && figures[0].chance > likely && figures[n].continues(figures[n-1].people) {
			n++
		}
		list := figures[0]
		// In "five people, three men and two women" the first is the whole.
		if n == 2 || n > 2 && added(figures[1:n], "").Count != list.Count {
			list = added(figures[:n], "stated")
			list.chance, list.listed = figures[0].chance, true
		}
		joined, figures = append(joined, list), figures[n:]
	}
	return joined
}

// continues reports whether these people are the next in a list.
func (p *people) continues(before *people) bool {
	const reach = 10
	s, start := p.in, max(before.at, before.End-1)+1
	if p.kind == "implied" || before.kind == "implied" || p.Count == 0 || p.First-start > reach || p.First < start ||
		p.name != "" && p.name == before.name || p.noun() == "who" || p.chance[killed] < before.chance[killed]/4 {
		return false
	}
	between := s.words[start:p.First]
	for i := start; i < p.First; i++ {
		if s.token(i).POS == "VERB" || s.token(i).POS == "AUX" || s.harm(i) != "" || s.words[i] == "among" || s.words[i] == "or" {
			return false
		}
	}
	return slices.Contains(between, "and") || slices.Contains(between, ",") &&
		(s.dep(p.at) == "conj" || p.noun() == "others" || p.kind == "number" && before.kind == "number" && slices.Contains(s.words[p.End:min(p.End+reach, len(s.words))], "and"))
}

func (p *people) noun() string { return p.in.word(p.at) }

func (p *people) isAttacker() bool {
	return p.kind == "one" && attackers[p.noun()] || p.kind == "implied" && p.noun() == "suicide"
}

func added(parts []figure, how string) figure {
	sum := parts[0]
	sum.how = how
	for _, part := range parts[1:] {
		sum.Count += part.Count
		sum.Bound = cmp.Or(sum.Bound, part.Bound)
		sum.chance, sum.struck = min(sum.chance, part.chance), sum.struck || part.struck
	}
	return sum
}

// totals adds up the victims whom the text names one by one, and those whom it brings in with "another" or "also".
func totals(figures []figure) (all []figure) {
	var named, further []figure
	for _, f := range figures {
		if f.how != "stated" || f.chance < likely || f.kind == "implied" || f.Count == 0 {
			continue
		}
		if f.name != "" && !f.listed && !slices.ContainsFunc(named, func(other figure) bool { return other.name == f.name }) {
			named = append(named, f)
		}
		if len(further) == 0 || f.isFurther() && f.in != further[len(further)-1].in && len(further) < 3 {
			if f.kind == "ordinal" && len(further) > 0 {
				f.Count = 1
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
		case f.isAttacker():
			attacker = f
		case largest == nil || f.Count > largest.Count:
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
