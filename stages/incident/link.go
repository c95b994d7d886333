package incident

import (
	"slices"
	"strings"

	"factmill/models/scorer"
)

// A mention may join one of the groups of the latest linkReach mentions, or one of the
// document's first openingGroups, where its news is. Of those, maxLinks are weighed.
const (
	linkReach     = 60
	openingGroups = 8
	maxLinks      = 8
)

// link puts each mention, in order, into the group that choose returns, or into a new one if that is none.
func (r *report) link(choose func(m *mention, groups []*group, candidates []scorer.Features) int) {
	r.groups = nil
	for i, m := range r.mentions {
		var groups []*group
		offer := func(g *group) {
			if m.mayJoin(g) && !slices.Contains(groups, g) {
				groups = append(groups, g)
			}
		}
		for j := i - 1; j >= max(i-linkReach, 0) && len(groups) < maxLinks-2; j-- {
			offer(r.mentions[j].group)
		}
		for j := 0; j < min(len(r.groups), openingGroups) && len(groups) < maxLinks; j++ {
			offer(r.groups[j])
		}
		candidates := make([]scorer.Features, len(groups))
		for rank, g := range groups {
			candidates[rank] = r.linkFeatures(m, g, rank)
		}
		if best := choose(m, groups, candidates); best != none {
			groups[best].add(m)
		} else {
			r.start(m)
		}
	}
}

func (m *mention) mayJoin(g *group) bool {
	switch mine, theirs := familyOf(m.Type), familyOf(g.lead.Type); {
	case m.Factuality != g.lead.Factuality || m.in.Quoted != g.lead.in.Quoted:
		return false
	case m.Type == g.lead.Type, mine != ordinary && theirs != ordinary:
		return true
	default: // a user's own type may cause deaths too
		return mine == consequence && g.lead.label == unseenType || theirs == consequence && m.label == unseenType
	}
}

// linkBy takes the likeliest group, if joining any is likelier than not.
func linkBy(model *scorer.Model) func(*mention, []*group, []scorer.Features) int {
	return func(_ *mention, _ []*group, candidates []scorer.Features) int {
		best, total := none, 0.0
		probabilities := model.Probabilities(candidates)
		for i, p := range probabilities {
			if total += p; best == none || p > probabilities[best] {
				best = i
			}
		}
		if total < 0.5 {
			return none
		}
		return best
	}
}

func (r *report) linkFeatures(m *mention, g *group, rank int) scorer.Features {
	s, last := m.in, g.last()
	f := make(scorer.Features, 0, 64)
	kinship := string(familyOf(m.Type)) + string(familyOf(g.lead.Type)) + yes(m.Type == g.lead.Type)
	gap, opens := bucket(s.index-last.in.index), g.mentions[0].in.part
	f.Add("kinship", kinship)
	f.Add("types", m.label, g.lead.label)
	f.Add("rank", bucket(rank))
	f.Add("gap", gap)
	f.Add("gap", gap, kinship)
	f.Add("paragraphs", bucket(s.paragraph-last.in.paragraph))
	f.Add("size", bucket(len(g.mentions)))
	f.Add("opens", opens, s.part)
	f.Add("opens", opens, yes(m.Type == g.lead.Type), yes(last.in == s))
	f.Add("dates", agreement(m.Date, g.date))
	f.Add("dates", agreement(m.Date, g.date), opens)
	if m.Date == "" && len(s.dates) > 0 {
		f.Add("sentence date", agreement(s.dates[0].text, g.date), r.age(s.dates[0].text), opens)
	}
	f.Add("ages", r.age(m.Date), r.age(g.date), opens)
	m.addWording(&f, opens)
	m.addLikeness(&f, g)
	if last.in == s {
		way, steps := s.path(m.at, last.at)
		f.Add("path", way)
		f.Add("path", way, kinship)
		f.Add("steps", bucket(steps), kinship)
		f.Add("joined by", s.word(s.child(m.at, "case", "mark", "cc")), kinship)
		f.Add("pair", last.word, m.word)
	} else if before := slices.Index(s.mentions[:min(len(s.mentions), maxPerSentence)], m); before > 0 {
		neighbour := s.mentions[before-1]
		f.Add("neighbour is elsewhere", string(familyOf(neighbour.Type)), string(familyOf(m.Type)), yes(neighbour.group.mentions[0] == neighbour))
	}
	return f
}

// addWording tells "the attack" from "another attack" and "attacks like these".
func (m *mention) addWording(f *scorer.Features, opens string) {
	s := m.in
	determiner := s.word(s.child(m.at, "det", "nmod:poss"))
	f.Add("trigger", m.word)
	f.Add("tag", s.token(m.at).Tag, determiner)
	f.Add("tag", s.token(m.at).Tag, determiner, opens)
	f.Add("dep", s.dep(m.at))
	f.Add("confidence", fifth(m.Confidence))
	f.Add("first word", s.form(0))
	f.Add("second word", s.form(1))
	for _, child := range s.children[m.at] {
		switch s.dep(child) {
		case "amod", "advmod", "aux", "aux:pass", "mark", "case", "nummod":
			f.Add("modifier", s.form(child))
		case "nsubj", "nsubj:pass", "obj":
			f.Add("participant", s.word(s.child(child, "det")), s.token(child).Tag)
		}
	}
	for _, word := range s.words[max(m.at-25, 0):min(m.at+25, len(s.words))] {
		if asides[word] {
			f.Add("aside", word)
			f.Add("aside in", opens)
		}
	}
}

// asides are the words that get a feature wherever they stand in the sentence.
var asides = setOf(`another separate separately second other also earlier previous previously last ago since similar meanwhile
	elsewhere recent past year years month week worst deadliest latest toll follows comes`)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// addLikeness compares a mention's words, participants and count with those of a group's.
func (m *mention) addLikeness(f *scorer.Features, g *group) {
	var sameWord, sameType bool
	overlap, subtypes, counts := 0, "unknown", "unknown"
	others := g.sample(4)
	for _, other := range others {
		sameWord, sameType = sameWord || stem(other.word) == stem(m.word), sameType || other.Type == m.Type
		if other.in != m.in {
			overlap = max(overlap, shared(m.in.content, other.in.content))
		}
		if m.Subtype != "" && other.Subtype != "" && subtypes != "true" {
			subtypes = yes(m.Subtype == other.Subtype)
		}
		if m.counted != nil && other.counted != nil && m.Type == other.Type && counts != "true" {
			counts = yes(m.counted.Count == other.counted.Count)
		}
	}
	f.Add("same word", yes(sameWord), yes(sameType), yes(g.last().in == m.in))
	f.Add("same word", yes(sameWord), m.label)
	f.Add("overlap", bucket(overlap))
	f.Add("subtypes", subtypes)
	f.Add("counts", counts, yes(m.counted != nil && m.counted.Count > 1))
	f.Add("fillers", bucket(len(m.fillers)))
	for _, mine := range m.fillers {
		match := mine.matchIn(others)
		f.Add("filler", match, yes(mine.named))
		f.Add("filler", match, yes(mine.named), mine.role)
	}
	f.Add("places", placesAgree(m.in, others))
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
