package resolve

import (
	"sort"

	"factmill/document"
	"factmill/models/scorer"
	"factmill/stages/resolve/calendar"
)

// leastTime is the probability that a time expression needs. It is high, as a wrong date is worse than none.
const leastTime = 0.85

// findTimes returns the model's time mentions and those that it lacks, each grown to its full length.
func (s *sentence) findTimes() (found []document.Words) {
	free := func(i int) bool { m := s.mentionAt(i); return m == none || s.Mentions[m].IsTime() }
	for i, done := 0, 0; i < len(s.words); i++ {
		w := document.Words{First: i, End: i + 1}
		if m := s.mention[i]; m != none && s.Mentions[m].IsTime() {
			w.End = s.Mentions[m].End
		} else if m != none || !calendar.Starts(s.word(i-1), s.words[i], s.word(i+1)) || s.isVerb(i) {
			continue
		}
		first, end := calendar.Grow(s.words, w.First, w.End)
		for w.First > max(first, done) && free(w.First-1) {
			w.First--
		}
		for w.End < end && free(w.End) {
			w.End++
		}
		found, i, done = append(found, w), w.End-1, w.End
	}
	return found
}

// timesNear returns the few time expressions on each side of a token.
func (s *sentence) timesNear(i int) []document.Words {
	const each = 3
	at := sort.Search(len(s.times), func(k int) bool { return s.times[k].End > i })
	return s.times[max(at-each, 0):min(at+each, len(s.times))]
}

// timeOf chooses the expression that dates an event, for a model with no head for that.
func (r *Resolver) timeOf(s *sentence, trigger int) document.Words {
	times, candidates := s.timeCandidates(trigger)
	if best, p := r.weights.models[whichTime].Choose(candidates); p >= leastTime {
		return times[best]
	}
	return document.Words{}
}

func (s *sentence) timeCandidates(trigger int) (times []document.Words, candidates []scorer.Features) {
	times = s.timesNear(trigger)
	for _, w := range times {
		top := s.top(w)
		way, side := s.route(trigger, top), yes(top < trigger)
		f := make(scorer.Features, 0, 40)
		f.Add("path", s.path(way))
		f.Add("path and tag", s.path(way), s.tag(trigger), s.marker(trigger))
		f.Add("steps", bucket(len(way.up)), bucket(len(way.down)))
		f.Add("distance", bucket(top-trigger))
		f.Add("marker", s.marker(top))
		f.Add("before", s.shape(w.First-1))
		f.Add("after", s.shape(w.End), side)
		f.Add("first", s.shape(w.First))
		f.Add("last", s.shape(w.End-1))
		f.Add("trigger", s.stem(trigger))
		f.Add("trigger's form", s.tag(trigger), s.determiner(trigger), s.tense(trigger))
		f.Add("gives a date", yes(calendar.NamesDate(s.words[w.First:w.End])), bucket(len(times)))
		f.AddIf(way.top != trigger, "top", s.stem(way.top))
		f.Add("rivals", bucket(count(times, func(other document.Words) bool { return s.route(trigger, s.top(other)).steps() < way.steps() })))
		for _, i := range way.up {
			f.Add("up", s.token(i).Dep, s.marker(i))
			f.Add("up from", s.dep(i), s.tense(i), yes(s.child(i, "nsubj") != none))
			f.Add("adverb", s.word(s.child(i, "advmod")))
		}
		for _, i := range way.down {
			f.AddIf(i != top, "down", s.token(i).Dep, s.marker(i), yes(s.isPredicate(i)))
		}
		const reach = 20
		first := min(top, trigger) + 1
		verbs := 0
		for i := first; i < min(max(top, trigger), first+reach); i++ {
			if s.token(i).POS == "VERB" {
				verbs++
			}
			f.AddIf(s.token(i).POS == "SCONJ" || s.token(i).POS == "ADV" || speechVerbs[s.words[i]], "between", s.words[i], side)
		}
		f.Add("verbs between", bucket(verbs), side)
		candidates = append(candidates, f)
	}
	return times, candidates
}

func count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}
