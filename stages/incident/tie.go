package incident

import (
	"slices"

	"factmill/models/scorer"
)

// The main incident's facts may be anywhere in the first mainSentences. Any incident's
// are weighed among at most maxCandidates of a kind.
const (
	mainSentences = 50
	openSentences = 3
	maxCandidates = 48
)

// scope is where a group's date, place and tolls are looked for.
type scope struct {
	*report
	group     *group
	mentions  []*mention
	sentences []*sentence
	// date is the one that was chosen, once that is done.
	date string
}

func (r *report) scopeOf(g *group) scope {
	sc := scope{report: r, group: g, mentions: g.sample(12)}
	opening := openSentences
	if g.main {
		opening = mainSentences
	}
	sc.sentences = slices.Clone(r.sentences[:min(opening, len(r.sentences))])
	for _, m := range sc.mentions {
		for i := max(m.in.index-1, 0); i <= min(m.in.index+1, len(r.sentences)-1); i++ {
			if i > sc.sentences[len(sc.sentences)-1].index {
				sc.sentences = append(sc.sentences, r.sentences[i])
			}
		}
	}
	return sc
}

// tie is how a word stands to a group.
type tie struct {
	// closest is the group's nearest mention.
	closest *mention
	// kind is "own" if the event nearest to the word is the group's, "shared" if only its sentence has one of the
	// group's, "other" if that has only other events, and "free" if it has none.
	kind string
}

func (sc scope) tieOf(s *sentence, at int) tie {
	t, nearest := tie{kind: "free"}, s.nearest[at]
	if nearest != nil && nearest.group == sc.group {
		return tie{nearest, "own"}
	}
	best := 0
	for _, m := range sc.mentions {
		away := 1000 * distance(m.in.index, s.index)
		if m.in == s {
			away = min(distance(m.at, at), 999)
		}
		if t.closest == nil || away < best {
			t.closest, best = m, away
		}
	}
	switch {
	case t.closest.in == s:
		t.kind = "shared"
	case nearest != nil:
		t.kind = "other"
	}
	return t
}

// addTie adds the features that dates, places and counts have in common.
func (sc scope) addTie(f *scorer.Features, s *sentence, at int, t tie) {
	standing := sc.group.standing()
	f.Add("tie", t.kind, standing)
	f.Add("part", s.part, standing, t.kind)
	f.Add("sentence", bucket(s.index), standing)
	f.Add("setting", sc.setting, t.kind, standing)
	f.Add("setting", sc.setting, s.part)
	f.Add("type", sc.group.lead.label)
	if t.closest.in == s {
		way, steps := s.path(at, t.closest.at)
		f.Add("path", way)
		f.Add("steps", bucket(steps), t.kind)
		f.Add("words away", bucket(at-t.closest.at))
		f.Add("tied to", t.closest.label, yes(t.closest.Type == sc.group.lead.Type))
		f.Add("first of its group", yes(s == sc.group.mentions[0].in), standing)
	} else {
		f.Add("sentences away", bucket(s.index-t.closest.in.index), standing)
		f.Add("same paragraph", yes(s.paragraph == t.closest.in.paragraph), t.kind)
	}
	if nearest := s.nearest[at]; nearest != nil && t.kind != "own" {
		_, steps := s.path(at, nearest.at)
		f.Add("rival", nearest.label, string(familyOf(sc.group.lead.Type)))
		f.Add("rival is", yes(nearest.counts()), yes(nearest.group.main), bucket(steps))
		f.Add("rival date", agreement(nearest.group.date, sc.group.date))
	}
}

// choose returns the likeliest of the candidates that share the likeliest value, or none if the
// text more likely gives no value. Several mentions of one day or toll so count together.
func choose[V comparable](probabilities []float64, value func(i int) V, silence float64) int {
	sums, total, best := map[V]float64{}, 0.0, none
	for i, p := range probabilities {
		sums[value(i)] += p
		total += p
	}
	for i, p := range probabilities {
		if best == none || sums[value(i)] > sums[value(best)] || value(i) == value(best) && p > probabilities[best] {
			best = i
		}
	}
	if best == none || sums[value(best)] < silence*(1-total) {
		return none
	}
	return best
}
