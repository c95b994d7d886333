package spot

import (
	"maps"
	"math/rand/v2"
	"slices"

	"factmill/config"
	"factmill/document"
	"factmill/models/scorer"
	"factmill/models/sense"
	"factmill/stages/byexample"
)

// Corpus is parsed text with the events of many types.
type Corpus struct {
	Sentences []*document.Sentence
	Types     []LabelledType
	// TriggerEpisodes and RoleEpisodes are how many sets of examples each type gives to either task.
	TriggerEpisodes, RoleEpisodes int
	// Senses marks a corpus whose types are senses of one word each, and so say nothing of other words.
	Senses bool
}

// LabelledType is a type with all its events in a corpus.
type LabelledType struct {
	config.EventType
	Events []Example
}

const (
	dampedDirections = 64
	// metricEvents bounds what one type gives to the metrics.
	metricEvents = 40
	// An episode gives at most so many words to the gate, uses to the judge, and events to the roles.
	gateCases, judgeCases, roleEvents = 400, 80, 12
)

// shots are the numbers of examples that episodes have, in turn.
var shots = []int{10, 5, 10, 7, 3, 10, 20, 5, 10, 2}

// trainer learns from episodes: a few events of a type stand for a user's examples, and the rest of the corpus for the stream.
type trainer struct {
	Finder
	random   *rand.Rand
	episodes int
}

// Train fits all the weights. The same corpora give the same weights.
func Train(reader Reader, corpora []Corpus) (*Weights, error) {
	t := &trainer{Finder: Finder{reader, &Weights{}}, random: rand.New(rand.NewPCG(1, 0))}
	if err := t.fitMetrics(corpora); err != nil {
		return nil, err
	}
	var episodes []episode
	var gate, judge, roles []scorer.Case
	for _, corpus := range corpora {
		words, err := t.vocabulary(corpus)
		if err != nil {
			return nil, err
		}
		for _, labelled := range corpus.Types {
			for i := range max(corpus.TriggerEpisodes, corpus.RoleEpisodes) {
				learned, rest, err := t.draw(labelled)
				if err == nil && i < corpus.RoleEpisodes {
					roles, err = t.addRoleCases(roles, learned, rest[:min(len(rest), roleEvents)])
				}
				if err != nil {
					return nil, err
				}
				if i < corpus.TriggerEpisodes {
					episodes = append(episodes, newEpisode(learned, rest, words, corpus.Senses))
				}
			}
		}
	}
	for _, e := range episodes {
		for _, c := range e.sample(t.random, gateCases, func(nearWord) bool { return true }) {
			gate = append(gate, scorer.Question(c.features, c.triggers))
		}
	}
	t.gate = scorer.Fit(gate, scorer.Settings{Passes: 3, Rate: 0.05, LeastCases: 20, Seed: 1})
	for _, e := range episodes {
		cases := e.sample(t.random, judgeCases, func(w nearWord) bool { return e.admits(w.word, w.features) })
		cases = slices.DeleteFunc(cases, func(c triggerCase) bool { return !e.takes(c.token()) })
		uses := make([]*use, len(cases))
		for i := range cases {
			uses[i] = &cases[i].use
		}
		if err := t.complete(uses); err != nil {
			return nil, err
		}
		for _, c := range cases {
			judge = append(judge, scorer.Question(slices.Concat(c.features, e.useFeatures(c.use)), c.triggers))
		}
	}
	t.judge = scorer.Fit(judge, scorer.Settings{Passes: 4, Rate: 0.02, LeastCases: 50, Dropout: 0.1, Seed: 1})
	t.roles = scorer.Fit(roles, scorer.Settings{Passes: 3, Rate: 0.04, LeastCases: 15, Dropout: 0.1, Seed: 1})
	return t.Weights, nil
}

func (t *trainer) shuffled(events []Example) []Example {
	events = slices.Clone(events)
	t.random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
	return events
}

func (t *trainer) fitMetrics(corpora []Corpus) (err error) {
	var words, alone [][]sense.Vector
	var views [sense.Views][][]sense.Vector
	for _, corpus := range corpora {
		if corpus.TriggerEpisodes == 0 {
			continue
		}
		for _, labelled := range corpus.Types {
			var forms []string
			var passages []sense.Passage
			for _, e := range t.shuffled(labelled.Events)[:min(len(labelled.Events), metricEvents)] {
				at := byexample.Top(e.Sentence.Tokens, e.Trigger)
				forms, passages = append(forms, formOf(e.Sentence.Tokens[at])), append(passages, passageAt(e.Sentence, at))
			}
			forms = slices.Compact(slices.Sorted(slices.Values(forms)))
			vectors, err := t.Words(forms)
			if err != nil {
				return err
			}
			readings, err := t.Read(slices.Concat(passages, byThemselves(forms)))
			if err != nil {
				return err
			}
			words, alone = append(words, vectors), append(alone, column(readings[len(passages):], sense.Topic))
			for view := range sense.Views {
				views[view] = append(views[view], column(readings[:len(passages)], view))
			}
		}
	}
	if t.Word, err = sense.FitMetric(words, dampedDirections); err == nil {
		t.Alone, err = sense.FitMetric(alone, dampedDirections)
	}
	for view := sense.View(0); view < sense.Views && err == nil; view++ {
		t.Views[view], err = sense.FitMetric(views[view], dampedDirections)
	}
	return err
}

func column(readings []sense.Reading, view sense.View) (vectors []sense.Vector) {
	for _, reading := range readings {
		vectors = append(vectors, reading[view])
	}
	return vectors
}

// draw makes a type of some of the events, and returns the others.
func (t *trainer) draw(labelled LabelledType) (learned *Type, rest []Example, err error) {
	events := t.shuffled(labelled.Events)
	count := min(shots[t.episodes%len(shots)], len(events)/2)
	t.episodes++
	learned, err = t.NewType(labelled.EventType, events[:count])
	return learned, events[count:], err
}

func (t *trainer) addRoleCases(cases []scorer.Case, learned *Type, events []Example) ([]scorer.Case, error) {
	for _, e := range events {
		u := use{in: newTree(e.Sentence), at: byexample.Top(e.Sentence.Tokens, e.Trigger)}
		candidates, err := learned.candidates(u, e.Trigger)
		if err != nil {
			return nil, err
		}
		for _, role := range learned.roles {
			c := scorer.Case{Candidates: learned.roleFeatures(u, role, candidates)}
			for i, candidate := range candidates {
				if slices.ContainsFunc(e.Arguments, func(a Argument) bool { return a.Role == role && u.in.mainWord(a.Words) == candidate.at }) {
					c.Right = append(c.Right, i)
				}
			}
			cases = append(cases, c)
		}
	}
	return cases, nil
}

// usedWord is a word with every place where a corpus has it.
type usedWord struct {
	word
	places []place
}

type place struct {
	sentence *document.Sentence
	at       int
}

func (t *trainer) vocabulary(corpus Corpus) ([]usedWord, error) {
	places := map[string][]place{}
	for _, s := range corpus.Sentences {
		for at, token := range s.Tokens {
			if form := formOf(token); mayTrigger(form) && corpus.TriggerEpisodes > 0 {
				places[form] = append(places[form], place{s, at})
			}
		}
	}
	words, err := t.words(slices.Sorted(maps.Keys(places)))
	used := make([]usedWord, len(words))
	for i, w := range words {
		used[i] = usedWord{w, places[w.form]}
	}
	return used, err
}

// episode is a type with the words of a corpus that are at all like its triggers.
type episode struct {
	*Type
	near     []nearWord
	triggers map[place]bool
}

type nearWord struct {
	usedWord
	features scorer.Features
}

type triggerCase struct {
	use
	features scorer.Features
	triggers bool
}

func newEpisode(learned *Type, events []Example, words []usedWord, senses bool) episode {
	e := episode{Type: learned, triggers: map[place]bool{}}
	for _, event := range events {
		e.triggers[place{event.Sentence, byexample.Top(event.Sentence.Tokens, event.Trigger)}] = true
	}
	for _, w := range words {
		if senses && !slices.ContainsFunc(learned.lessons, func(l *lesson) bool { return l.stem == w.stem }) {
			continue
		}
		if features := learned.wordFeatures(w.word); features != nil {
			e.near = append(e.near, nearWord{w, features})
		}
	}
	return e
}

// sample draws evenly from the uses of the wanted words, outside the examples' sentences, so that chances come out right.
func (e episode) sample(random *rand.Rand, most int, wanted func(nearWord) bool) (cases []triggerCase) {
	words, total := slices.DeleteFunc(slices.Clone(e.near), func(w nearWord) bool { return !wanted(w) }), 0
	for _, w := range words {
		total += len(w.places)
	}
	for _, w := range words {
		for _, p := range w.places {
			if random.IntN(total) < most && !slices.ContainsFunc(e.lessons, func(l *lesson) bool { return l.in.Sentence == p.sentence }) {
				cases = append(cases, triggerCase{use{in: newTree(p.sentence), at: p.at}, w.features, e.triggers[p]})
			}
		}
	}
	return cases
}
