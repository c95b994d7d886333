package resolve

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"factmill/document"
	"factmill/models/scorer"
	"factmill/stages/resolve/calendar"
)

// unasserted are the candidates of whichFactuality. To choose none is to say asserted.
var unasserted = document.Factualities[1:]

// headOdds is how many times likelier than a model's answer the scorer must find another to overrule it.
const headOdds = 100

// judgeEvents settles each event's factuality and attribution, and its time expression unless the model has.
func (r *Resolver) judgeEvents(s *sentence) {
	credited := s.endsInCredit()
	for i := range s.Events {
		event := &s.Events[i]
		trigger := s.top(event.Trigger)
		if event.Factuality == "" {
			event.Time = r.timeOf(s, trigger)
		}
		odds := r.factualities(s, trigger, event.Type)
		if answer := slices.Index(document.Factualities, event.Factuality); answer >= 0 {
			odds[answer] *= headOdds
		}
		event.Factuality = document.Factualities[floats.MaxIdx(odds)]
		event.Attributed = credited || s.isAttributed(trigger)
	}
}

// factualities returns the probability of each of document.Factualities, for the event or state that a token names.
func (r *Resolver) factualities(s *sentence, i int, eventType string) []float64 {
	probabilities := r.weights.models[whichFactuality].Probabilities(s.factualityCandidates(i, eventType))
	return append([]float64{1 - floats.Sum(probabilities)}, probabilities...)
}

// factualityCandidates gives each factuality its own copy of a token's features.
func (s *sentence) factualityCandidates(i int, eventType string) []scorer.Features {
	features := s.factualityFeatures(i, eventType)
	candidates := make([]scorer.Features, len(unasserted))
	for c := range candidates {
		candidates[c] = slices.Clone(features)
		for k := range features {
			candidates[c][k].ID += uint32(c)
		}
	}
	return candidates
}

func (s *sentence) factualityFeatures(i int, eventType string) scorer.Features {
	f := make(scorer.Features, 0, 80)
	pos, headline := s.token(i).POS, yes(s.isHeadline())
	f.Add("type", eventType, pos)
	f.Add("word", s.word(i))
	f.Add("tag", s.tag(i), s.token(i).Dep, headline)
	f.Add("determiner", s.determiner(i), s.tag(i))
	f.Add("marker", s.marker(i), s.tag(i))
	f.Add("before", s.shape(i-1), pos)
	f.Add("two before", s.shape(i-2), s.shape(i-1))
	f.Add("after", s.shape(i+1), pos)
	f.Add("last", s.shape(len(s.words)-1), yes(s.isVerb(0)))
	subject, auxiliary := s.child(i, "nsubj"), s.child(i, "aux")
	f.Add("bare", s.tag(i), yes(subject != none), yes(auxiliary != none), yes(s.marker(i) != ""))
	f.AddIf(auxiliary != none && auxiliary < subject, "inverted", s.tag(auxiliary-1))
	f.AddIf(s.word(len(s.words)-1) == "?", "question", s.tag(0), pos)
	f.Add("next", s.stem(i+1))
	for at := max(i-5, 0); at < i; at++ {
		f.Add("near", s.stem(at))
		f.AddIf(negations[s.words[at]], "near negation", bucket(i-at), pos)
		f.AddIf(s.tag(at) == "MD", "near modal", s.words[at], pos)
	}
	f.AddIf(slices.Contains(s.words[max(i-15, 0):i], "if"), "after if", s.tense(i))
	for _, child := range s.children[i] {
		switch dep := s.dep(child); dep {
		case "advmod", "amod", "cc", "compound":
			f.Add("modifier", s.shape(child))
		case "nsubj", "obj", "obl", "nmod":
			f.Add("argument", dep, s.determiner(child), s.tag(child))
			f.AddIf(dep == "nsubj", "subject", s.shape(child))
			f.AddIf(dep == "nsubj", "subject and tense", s.determiner(child), s.tag(child), s.tense(i), headline)
		case "advcl":
			f.Add("clause below", s.marker(child), s.tense(i))
		}
	}
	s.addClause(&f, i, "own "+pos)
	s.addGovernors(&f, i)
	s.addTimes(&f, i)
	return f
}

// addGovernors describes the words above a token. reach says what lies between: a word such as
// "refused" or "will" bears on the infinitives and indefinite nouns below it, and seldom on the rest.
func (s *sentence) addGovernors(f *scorer.Features, i int) {
	const most = 4
	reach := "open"
	for steps := 0; steps < most && s.head(i) != none; i, steps = s.head(i), steps+1 {
		governor, dep := s.head(i), s.token(i).Dep
		switch {
		case reach == "clause":
		case s.hasOwnTense(i):
			reach = "clause"
		case s.isDefinite(i):
			reach = "definite"
		}
		link := dep + " " + s.marker(i)
		f.Add("above", reach, s.stem(governor))
		f.Add("link", reach, bucket(steps), link)
		if steps == 0 {
			f.Add("governor", s.stem(governor), link)
			f.Add("governor's tag", s.tag(governor), link, s.tag(i))
			s.addClause(f, governor, reach+" "+dep)
		}
		if reach != "clause" && s.isPredicate(governor) {
			s.addClause(f, governor, reach)
		}
		if reach == "open" || steps == 0 {
			for _, child := range s.children[governor] {
				f.AddIf(s.dep(child) == "advmod" || s.dep(child) == "amod", "modifier above", reach, s.shape(child))
			}
		}
	}
}

// addClause describes the tense, mood and negation of a word.
func (s *sentence) addClause(f *scorer.Features, i int, where string) {
	var auxiliaries string
	for _, child := range s.children[i] {
		if dep := s.dep(child); dep == "aux" || dep == "cop" {
			auxiliaries += s.words[child] + " "
			f.AddIf(s.tag(child) == "MD", "modal", where, s.words[child])
		}
	}
	f.Add("auxiliaries", where, auxiliaries, s.tag(i))
	f.Add("tense", where, s.tense(i), yes(s.isHeadline()))
	f.AddIf(s.marker(i) == "if", "condition", where)
	if negation := s.negation(i); negation != none {
		f.Add("negated", where)
		f.Add("negation", where, s.words[negation], s.shape(negation+1))
	}
}

// addTimes tells whether the time expressions near a token lie ahead.
func (s *sentence) addTimes(f *scorer.Features, i int) {
	for _, w := range s.timesNear(i) {
		if steps := s.route(i, s.top(w)).steps(); steps <= 3 {
			// With no present to count from, only words such as "next" and "tomorrow" lie ahead.
			f.Add("time", bucket(steps), yes(calendar.LiesAhead(s.words[w.First:w.End])), s.tense(i))
		}
	}
}

var negations = setOf(`not n't nt never neither nor no nobody none nothing noone without cannot
	didnt wasnt werent hasnt havent hadnt isnt arent dont doesnt wont cant`)

// negation returns the word that negates a token, or its subject or object, or none.
func (s *sentence) negation(i int) int {
	isNegation := func(child int) bool { return negations[s.words[child]] }
	if own := s.find(i, isNegation); own != none || i == none {
		return own
	}
	return s.find(s.find(i, func(child int) bool {
		return slices.Contains([]string{"nsubj", "obj", "advmod"}, s.dep(child)) && s.find(child, isNegation) != none
	}), isNegation)
}

func (s *sentence) hasOwnTense(i int) bool {
	if s.dep(i) == "conj" && s.child(i, "nsubj", "aux") == none && s.tag(i) != "VBD" {
		return false
	}
	tense := s.tense(i)
	return tense == "MD" || strings.HasPrefix(tense, "VB") && strings.ContainsAny(tense[len("VB"):], "DZP")
}

var definites = setOf("the this that these those 's")

func (s *sentence) isDefinite(i int) bool { return definites[s.determiner(i)] }
