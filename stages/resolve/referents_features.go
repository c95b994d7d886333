package resolve

import (
	"slices"
	"strings"

	"factmill/models/scorer"
)

// referentFeatures describe how well candidates[i] suits a mention. own is what the mention itself tells.
func (r *reference) referentFeatures(own *entity, candidates []candidate, i int) scorer.Features {
	f, c := make(scorer.Features, 0, 56), candidates[i]
	r.addSelf(&f, own, c)
	r.addPast(&f, own, c)
	r.addRivals(&f, candidates, i)
	var nearest *reference
	var way route
	for _, other := range append(slices.Clip(c.before), c.after) {
		if other != nil && other.s == r.s {
			if w := r.s.route(r.top, other.top); nearest == nil || w.steps() < way.steps() {
				nearest, way = other, w
			}
		}
	}
	if nearest != nil {
		r.addSyntax(&f, nearest, way)
	}
	for k, other := range c.before {
		away := bucket(r.s.number - other.s.number)
		f.Add("earlier", r.sort, away, other.role)
		if k == 0 {
			f.Add("last", r.sort, away, other.sort)
			f.Add("named", r.sort, bucket(slices.IndexFunc(c.before, func(other *reference) bool { return other.sort == "name" })))
			f.Add("last role", r.role, other.role, yes(other.s == r.s))
			f.Add("last governor", other.s.stem(other.governor), other.role)
			f.Add("last marker", other.s.marker(other.top), yes(r.isPronoun()))
			f.Add("speech", r.sort, away, yes(r.isSpeaker()), yes(other.isSpeaker()), quotations(r, other))
			f.AddIf(r.s.stem(r.governor) == other.s.stem(other.governor) && other.s != r.s, "same governor", yes(r.role == other.role))
			f.AddIf(other.s.Quoted != r.s.Quoted, "other post")
		}
	}
	if next := c.after; next != nil {
		away, isNew := bucket(next.s.number-r.s.number), yes(len(c.before) == 0)
		f.Add("next", r.sort, away, isNew)
		f.Add("next role", away, isNew, next.role, yes(r.isSubject()))
		f.AddIf(len(c.before) == 0, "before the name", next.s.shape(next.mention().First-1), yes(next.s == r.s))
		f.AddIf(len(c.before) == 0, "after the name", next.s.shape(next.mention().End), next.s.shape(next.mention().End+1))
		f.AddIf(next.isSpeaker(), "speaks next", r.sort, away, quotations(r, next))
		f.AddIf(len(c.before) == 0, "next sides", strings.Join(r.sides, " "), strings.Join(next.sides, " "))
	}
	return f
}

// quotations says how two mentions stand to quotation marks.
func quotations(r, other *reference) string {
	switch {
	case r.quotation() == other.quotation():
		return "together " + yes(r.quotation() != 0)
	case r.quotation() == 0:
		return "outside"
	case other.quotation() != 0:
		return "apart"
	case slices.Contains(other.s.quotation[max(other.top-15, 0):min(other.top+15, len(other.s.quotation))], r.quotation()):
		return "beside"
	}
	return "inside"
}

// addSelf tells whether the mention refers to such an entity at all.
func (r *reference) addSelf(f *scorer.Features, own *entity, c candidate) {
	s, named := r.s, yes(c.name != "")
	f.Add("types", r.sort, own.label, c.label, named, yes(own.plural), yes(c.plural))
	f.Add("word", r.word(), c.label, named)
	f.Add("role", r.sort, r.role, named)
	f.Add("quoted", r.sort, yes(r.quotation() != 0), named)
	f.Add("governor", s.stem(r.governor), yes(r.isPronoun()), named)
	f.Add("gender", yes(own.gender != unknown), yes(own.gender == female), yes(c.gender != unknown), r.sort)
	if r.isPronoun() {
		return
	}
	f.Add("noun", r.word(), r.sort)
	f.Add("place", bucket(s.number), r.sort, yes(s.isHeadline()))
	for _, child := range s.children[r.top] {
		f.AddIf(s.dep(child) == "amod", "adjective", s.shape(child))
		f.Add("child", s.token(child).Dep, r.sort)
		if m := s.mentionAt(child); m != none && s.referents[m] != c.entity && s.dep(child) == "appos" {
			f.Add("apposed to another")
		}
	}
	next := s.mentionAt(r.mention().End)
	f.AddIf(next != none && s.referents[next] != nil && s.referents[next] != c.entity, "before another name", s.shape(r.mention().End), own.label)
}

// addPast compares the mention with what has been said of the candidate.
func (r *reference) addPast(f *scorer.Features, own *entity, c candidate) {
	f.Add("mentions", r.sort, bucket(c.mentions), yes(c.name != ""))
	f.AddIf(len(c.leanings) > 0 && c.leanings[0].probability > 0.4, "leans", r.sort)
	for _, side := range r.sides {
		f.Add("sides", side, strings.Join(slices.Sorted(slices.Values(c.sides)), " "))
	}
	for _, side := range c.sides {
		f.Add("word and side", r.word(), side)
	}
	for _, noun := range c.nouns {
		f.Add("was called", noun, strings.Join(r.sides, " "), yes(r.isPronoun()))
		f.AddIf(!r.isPronoun(), "nouns", r.word(), noun)
	}
	if r.isPronoun() {
		return
	}
	f.Add("same noun", yes(slices.Contains(c.nouns, r.word())), bucket(len(c.nouns)), r.sort, own.label)
	if c.class != person {
		f.Add("noun in name", yes(slices.Contains(c.words, r.word())), r.sort)
		if len(c.words) > 1 {
			f.Add("noun and name", r.word(), last(c.words))
		}
		if c.place != nil {
			f.Add("noun and place", r.word(), c.place.Precision())
		}
	}
}

// addRivals tells how the candidate stands among the others.
func (r *reference) addRivals(f *scorer.Features, candidates []candidate, i int) {
	c := candidates[i]
	isClose := func(c candidate) bool { return len(c.before) > 0 && r.s.number-c.before[0].s.number <= 1 }
	wasSubject := func(c candidate) bool {
		return slices.ContainsFunc(c.before, func(other *reference) bool { return other.isSubject() && r.s.number-other.s.number <= 1 })
	}
	// "Cooper said he" means Cooper, even if the model took him for a firm.
	subject := r.s.mentionAt(r.s.child(r.s.head(r.governor), "nsubj"))
	if subject == none {
		subject = r.s.mentionAt(r.s.child(r.governor, "nsubj"))
	}
	if subject != none && subject != r.m && r.s.referents[subject] != c.entity {
		f.Add("another subject", r.sort, r.role, r.s.Mentions[subject].Type, string(r.s.Mentions[subject].Kind))
	}
	f.Add("rank", r.sort, bucket(i), yes(len(c.before) > 0))
	f.Add("candidates", r.sort, bucket(len(candidates)))
	f.Add("close", r.sort, yes(isClose(c)), bucket(count(candidates, isClose)))
	f.Add("subjects", r.sort, yes(wasSubject(c)), bucket(count(candidates[:i], wasSubject)), bucket(count(candidates[i+1:], wasSubject)))
	f.Add("more mentioned", r.sort, bucket(count(candidates, func(other candidate) bool { return other.mentions > c.mentions })))
	for _, side := range r.sides {
		f.Add("on its side", side, yes(slices.Contains(c.sides, side)), bucket(count(candidates, func(other candidate) bool { return slices.Contains(other.sides, side) })))
	}
	if !r.isPronoun() {
		fits := func(other candidate) bool { return slices.Contains(other.nouns, r.word()) }
		f.Add("in a rival's name", bucket(count(candidates, func(other candidate) bool { return other.entity != c.entity && slices.Contains(other.words, r.word()) })))
		f.Add("called so", yes(fits(c)), bucket(count(candidates[:i], fits)), bucket(count(candidates[i+1:], fits)))
	}
}

// addSyntax describes the way to the candidate's closest mention in the same sentence.
func (r *reference) addSyntax(f *scorer.Features, other *reference, way route) {
	s, path, kind := r.s, r.s.path(way), r.sort
	first, second := r.mention().Words, other.mention().Words
	distance := second.First - first.End + 1
	if second.First < first.First {
		first, second = second, first
		distance = first.End - second.First - 1
	}
	if !r.isPronoun() {
		kind = r.mention().Type
	}
	f.Add("path", kind, path)
	f.Add("path and sort", r.sort, path, other.sort)
	f.Add("distance", kind, bucket(distance))
	f.Add("between", kind, yes(distance > 0), s.between(first, second))
	f.Add("steps", kind, bucket(len(way.up)), bucket(len(way.down)))
	if way.steps() > 3 {
		return
	}
	f.Add("word and path", r.word(), path, s.marker(other.top))
	f.AddIf(way.top != r.top && way.top != other.top, "joined by", s.stem(way.top), path)
	f.Add("markers", kind, s.marker(r.top), s.marker(other.top), yes(s.child(way.top, "cop") != none))
	f.AddIf(s.negation(way.top) != none || s.tense(way.top) == "MD", "not stated", kind)
	f.AddIf(s.child(other.top, "conj") != none || s.dep(other.top) == "conj", "one of several", kind, yes(s.isPlural(r.m)))
}
