package incident

import (
	"slices"

	"factmill/models/scorer"
)

// judgePeople says how likely each fate is.
func (r *report) judgePeople(model *scorer.Model) {
	for _, s := range r.sentences {
		for _, p := range s.people {
			copy(p.chance[:], model.Probabilities(p.fates()))
		}
	}
}

// fates returns the features of each fate. They are the same cues, under the fate's name.
func (p *people) fates() []scorer.Features {
	cues := p.cues()
	candidates := make([]scorer.Features, fates)
	for i := range candidates {
		candidates[i] = slices.Clone(cues)
		for j := range cues {
			candidates[i][j].ID += uint32(i) * 0x9e3779b9
		}
	}
	return candidates
}

func (p *people) cues() scorer.Features {
	s := p.in
	f := make(scorer.Features, 0, 40)
	f.Add("kind", p.kind, s.entityType(p.at), yes(p.Count == 0))
	f.Add("bound", string(p.Bound))
	f.AddIf(p.tally != "", "tally", p.tally)
	f.AddIf(p.tally != "", "tally", yes(p.event != nil))
	f.Add("noun", s.form(p.at), yes(p.kind == "implied"))
	f.Add("before", s.form(min(p.First, p.at)-1))
	last := max(p.at, p.End-1)
	f.Add("after", s.form(last+1))
	f.Add("after", s.form(last+1), s.form(last+2))
	f.Add("second after", s.form(last+2))
	if m := p.event; m != nil {
		f.Add("victim of", m.label, p.kind)
		f.Add("victim of", m.word, yes(p.kind == "implied"))
		f.Add("victim of", m.label, string(m.Factuality), yes(p.Count == 0))
		f.Add("confidence", m.label, fifth(m.Confidence))
		f.AddIf(p.kind == "implied", "implied by", s.token(m.at).Tag, m.label, yes(slices.ContainsFunc(m.fillers, func(f filler) bool { return f.role == "victim" })))
	} else if m := s.nearest[p.at]; m != nil {
		way, _ := s.path(p.at, m.at)
		f.Add("near", m.label, way)
		f.Add("near", m.word, yes(p.kind == "number"))
		f.Add("near", m.label, string(m.Factuality), m.roleOf(s, s.entity[p.at]), yes(m.counted == nil), p.kind)
	} else {
		f.Add("no event", p.kind)
	}
	p.addHarms(&f)
	// The second in "a woman and her son" shares the first one's verb.
	at := p.at
	for steps := 0; steps < 4 && s.head(at) != none && (s.dep(at) == "conj" || s.dep(at) == "appos") && s.token(s.head(at)).POS != "VERB"; steps++ {
		f.AddIf(steps == 0, "follows", s.dep(at), p.kind)
		at = s.head(at)
	}
	verb := s.head(at)
	f.Add("dep", s.dep(at), s.word(s.child(at, "case")))
	f.Add("governor", s.dep(at), s.form(verb))
	f.Add("governor", s.form(verb))
	f.Add("governor's harm", s.dep(at), s.harm(verb), s.harm(verb+1), s.harm(verb+2))
	f.Add("verb", s.form(s.verbAbove(at)))
	for _, child := range s.children[p.at] {
		f.AddIf(s.dep(child) != "punct" && s.dep(child) != "nummod", "child", s.form(child))
	}
	if verb != none {
		for _, sibling := range s.children[verb] {
			f.AddIf(sibling != at, "sibling", s.dep(sibling), s.form(sibling))
			f.AddIf(sibling != at && s.harm(sibling) != "", "sibling's harm", s.dep(at), s.dep(sibling), s.harm(sibling))
		}
	}
	for i := max(p.First-5, 0); i < min(last+7, len(s.words)); i++ {
		if pos := s.token(i).POS; i != p.at && (pos == "VERB" || pos == "ADJ" || pos == "ADV" || pos == "NOUN") {
			f.AddValue(0.5, "window", s.words[i], yes(i < p.at))
		}
	}
	return f
}

// harmWords let the many rare words for one outcome share their weights, also where the extractor missed the event.
var harmWords = map[string]map[string]bool{
	"Die": setOf(`dead die dies died dying death deaths kill kills killed killing killings slain fatally fatalities fatality bodies body corpses
		lives perished drowned deceased murdered murders homicide executed massacred beheaded`),
	"Injure": setOf(`injure injures injured injuring injury injuries wound wounds wounded wounding hurt hurts hospitalized hospitalised
		treated critical grazed recovering`),
	"Attack": setOf("shot shoots stabbed struck"),
}

// harm returns Die, Injure or Attack for a word that tells of one.
func (s *sentence) harm(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	for _, label := range []string{"Die", "Injure", "Attack"} {
		if m := s.nearest[i]; harmWords[label][s.words[i]] || m != nil && m.at == i && m.Type == label && label != "Attack" {
			return label
		}
	}
	return ""
}

// addHarms describes the nearest words of harm on each side, which a wrong parse cannot hide.
func (p *people) addHarms(f *scorer.Features) {
	const reach = 12
	s, numbered := p.in, yes(p.kind == "number")
	f.Add("is harm", s.harm(p.at), p.kind)
	var sides [2]string
	for side, step := range []int{-1, 1} {
		start, between := min(p.First, p.at), "nothing"
		if step > 0 {
			start = max(p.at, p.End-1)
		}
		for i := start + step; distance(i, start) <= reach && sides[side] == ""; i += step {
			switch harm, token := s.harm(i), s.token(i); {
			case harm != "":
				way, _ := s.path(p.at, i)
				sides[side] = harm + between + yes(distance(i, start) <= 3)
				f.Add("harm", harm, bucket(i-start), numbered)
				f.Add("harm", harm, bucket(step), between, numbered)
				f.Add("harm", harm, bucket(step), token.Tag, yes(distance(i, start) <= 3))
				f.Add("harm path", harm, way)
			case token.Tag == "CD":
				between = "number"
			case token.POS == "VERB" && between != "number":
				between = "verb"
			case (token.POS == "CCONJ" || token.Text == "," || token.Text == ";") && between == "nothing":
				between = "and"
			}
		}
	}
	f.Add("harms", sides[0], sides[1])
}
