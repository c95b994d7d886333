package incident

import (
	"slices"
	"strings"

	"factmill/models/scorer"
)

func kinship(a, b *mention) string {
	return string(familyOf(a.Type)) + string(familyOf(b.Type)) + yes(a.Type == b.Type)
}

// clauseFeatures tell whether a mention is one with an earlier group of its sentence.
func (m *mention) clauseFeatures(g *group, rank int) scorer.Features {
	s, f := m.in, make(scorer.Features, 0, 48)
	var closest *mention
	way, steps := "", 0
	for _, other := range g.sample(3) {
		if w, n := s.path(m.at, other.at); closest == nil || n <= steps {
			closest, way, steps = other, w, n
		}
	}
	kin := kinship(m, g.lead)
	f.Add("kinship", kin)
	f.Add("types", m.label, closest.label)
	f.Add("rank", bucket(rank))
	f.Add("path", way)
	f.Add("path", way, kin)
	f.Add("steps", bucket(steps), kin)
	f.Add("words away", bucket(m.at-closest.at))
	f.Add("joined by", s.word(s.child(m.at, "case", "mark", "cc")), kin)
	f.Add("pair", closest.word, m.word)
	f.Add("dates", agreement(m.Date, g.date))
	f.Add("part", s.part)
	for _, word := range s.words[max(closest.at+1, m.at-20):max(m.at, closest.at+1)] {
		if asides[word] || breaks[word] {
			f.Add("between", word)
		}
	}
	m.addWording(&f, kin)
	addLikeness(&f, []*mention{m}, g)
	return f
}

// linkFeatures tell whether a sentence's part is one with one of some earlier groups.
func (r *report) linkFeatures(part *group, groups []*group, rank int) scorer.Features {
	m, g := part.lead, groups[rank]
	s, last := m.in, g.last().in
	f := make(scorer.Features, 0, 72)
	kin, gap, opens := kinship(m, g.lead), bucket(s.index-last.index), g.mentions[0].in.part
	f.Add("kinship", kin)
	f.Add("types", m.label, g.lead.label)
	f.Add("rank", bucket(rank), bucket(len(groups)))
	f.Add("largest", yes(!slices.ContainsFunc(groups, func(rival *group) bool { return len(rival.mentions) > len(g.mentions) })))
	f.Add("gap", gap)
	f.Add("gap", gap, kin)
	f.Add("paragraphs", bucket(s.paragraph-last.paragraph))
	f.Add("sentence", bucket(s.index), opens)
	f.Add("size", bucket(len(g.mentions)), bucket(len(part.mentions)))
	f.Add("opens", opens, s.part)
	f.Add("opens", opens, kin)
	f.Add("dates", agreement(part.date, g.date))
	f.Add("dates", agreement(part.date, g.date), opens)
	f.Add("age", r.age(part.date), yes(g.date == ""), opens)
	f.Add("their age", r.age(g.date))
	if part.date == "" && s.isDated() {
		f.Add("sentence date", agreement(s.dates[0].text, g.date), r.age(s.dates[0].text))
	}
	f.AddIf(part.date == "" && m.Time.End > 0, "vague time", s.form(m.Time.End-1))
	f.Add("first word", s.form(0))
	f.Add("second word", s.form(1))
	f.Add("first of its sentence", yes(part.mentions[0] == s.mentions[0]))
	for _, word := range s.words[max(m.at-25, 0):min(m.at+25, len(s.words))] {
		if asides[word] {
			f.Add("aside", word)
			f.Add("aside in", opens)
		}
	}
	mentions := part.sample(2)
	for _, other := range mentions {
		f.AddIf(other != m, "with", other.word, s.word(s.child(other.at, "det")))
	}
	m.addWording(&f, opens)
	addLikeness(&f, mentions, g)

	others := g.sample(4)
	overlap, share, names := 0, 0.0, 0
	for _, other := range others {
		if n := shared(s.content, other.in.content); other.in != s {
			overlap, share = max(overlap, n), max(share, float64(n)/float64(max(min(len(s.content), len(other.in.content)), 1)))
			names = max(names, shared(s.names, other.in.names))
		}
	}
	f.Add("overlap", bucket(overlap))
	f.Add("share", fifth(share), yes(last.part == "title"))
	f.Add("names", bucket(names), bucket(len(s.names)))
	f.Add("places", placesAgree(s, others))
	return f
}

// addWording tells "the attack" from "another attack" and "attacks like these".
func (m *mention) addWording(f *scorer.Features, context string) {
	s := m.in
	determiner := s.form(s.child(m.at, "det", "nmod:poss"))
	f.Add("trigger", m.word)
	f.Add("tag", s.token(m.at).Tag, determiner)
	f.Add("tag", s.token(m.at).Tag, determiner, context)
	f.Add("determiner", determiner, bucket(len(m.fillers)))
	f.Add("dep", s.dep(m.at))
	f.Add("confidence", fifth(m.Confidence))
	for _, child := range s.children[m.at] {
		switch s.dep(child) {
		case "amod", "advmod", "aux", "aux:pass", "mark", "case", "nummod":
			f.Add("modifier", s.form(child))
		case "nsubj", "nsubj:pass", "obj":
			f.Add("participant", s.word(s.child(child, "det")), s.token(child).Tag)
		}
	}
}

// asides and breaks are the words that get a feature even far from a trigger.
var (
	asides = setOf(`another separate separately second other also earlier previous previously last ago since similar meanwhile
		elsewhere recent past year years month week worst deadliest latest toll follows comes`)
	breaks = setOf("after before following while and but when as that which who , ; response retaliation")
)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// addLikeness compares the words, participants and counts of some mentions with those of a group's.
func addLikeness(f *scorer.Features, mentions []*mention, g *group) {
	var sameWord, sameType bool
	subtypes, counts := "unknown", "unknown"
	var seen []filler
	others := g.sample(4)
	for _, m := range mentions {
		for _, other := range others {
			sameWord, sameType = sameWord || stem(other.word) == stem(m.word), sameType || other.Type == m.Type
			if m.Subtype != "" && other.Subtype != "" && subtypes != "true" {
				subtypes = yes(m.Subtype == other.Subtype)
			}
			if m.counted != nil && other.counted != nil && m.Type == other.Type && counts != "same" {
				counts = compareCounts(m.counted.Count, other.counted.Count)
			}
		}
		for _, mine := range m.fillers {
			if !slices.Contains(seen, mine) {
				match := mine.matchIn(others)
				seen = append(seen, mine)
				f.Add("filler", match, yes(mine.named))
				f.Add("filler", match, yes(mine.named), mine.role)
			}
		}
	}
	f.Add("same word", yes(sameWord), yes(sameType), string(familyOf(g.lead.Type)))
	f.Add("same word", yes(sameWord), g.lead.label)
	f.Add("subtypes", subtypes)
	f.Add("counts", counts)
	f.Add("fillers", bucket(len(seen)))
}

func compareCounts(later, earlier int) string {
	switch {
	case later == earlier:
		return "same"
	case later > 2*earlier:
		return "far more"
	case later > earlier:
		return "more"
	case later == 1:
		return "one"
	}
	return "fewer"
}

// matchIn says how well a participant is known among some mentions.
func (f filler) matchIn(mentions []*mention) string {
	match := "new role"
	for _, m := range mentions {
		for _, other := range m.fillers {
			switch {
			case other.text == f.text && other.role == f.role:
				return "same"
			case other.text == f.text:
				match = "other role"
			case other.role == f.role && other.named && match != "other role":
				match = "other name"
			case other.role == f.role && match == "new role":
				match = "other noun"
			}
		}
	}
	return match
}

// placesAgree compares the places of a sentence with those of the other sentences of some mentions.
func placesAgree(s *sentence, mentions []*mention) string {
	verdict := "unknown"
	for _, m := range mentions {
		for _, theirs := range m.in.places {
			for _, mine := range s.places {
				switch {
				case m.in == s:
				case mine.key == theirs.key:
					return "same"
				case mine.country() == theirs.country() || mine.country() == "" || theirs.country() == "":
					verdict = "other place"
				case verdict == "unknown":
					verdict = "other country"
				}
			}
		}
	}
	return verdict
}
