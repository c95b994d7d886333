package spot

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"factmill/document"
	"factmill/models/scorer"
)

const (
	// A word that is less like each trigger and each word of the name than leastCosine is not even scored.
	leastCosine = 0.2
	// leastChance is the chance, from the word alone, that makes a pass of the encoder worth its cost.
	leastChance = 0.12
	// maxKnownForms bounds the gate's memory.
	maxKnownForms = 100_000
)

// wordFeatures compare a word with the type's triggers and label. They are nil for a word that is like none.
func (t *Type) wordFeatures(w word) (f scorer.Features) {
	triggers := likeness(t.lessons, func(l *lesson) float64 { return l.vector.Dot(w.vector) })
	named := likeness(t.named, func(n word) float64 { return n.vector.Dot(w.vector) })
	sameStem := func(other word) bool { return other.stem == w.stem }
	stems := share(t.lessons, func(l *lesson) bool { return sameStem(l.word) })
	if stems == 0 && max(triggers.best, named.best) < leastCosine {
		return nil
	}
	count := float64(len(t.lessons))
	forms := share(t.lessons, func(l *lesson) bool { return l.form == w.form })
	f.Add("bias")
	f.AddValue(math.Log(min(count, 30)/10), "examples")
	f.AddValue(2*t.novelty-1, "novelty")
	f.AddValue(2*stems, "stems")
	f.AddValue(2*forms, "forms")
	f.Add("same stem", strconv.Itoa(int(min(math.Round(stems*count), 3))))
	f.Add("same form", strconv.Itoa(int(min(math.Round(forms*count), 2))))
	f.AddIf(stems == 0 && slices.ContainsFunc(t.lessons, func(l *lesson) bool { return sameStart(l.form, w.form) }), "same start")
	f.AddIf(slices.ContainsFunc(t.named, sameStem), "in name")
	f.AddValue(3*named.best-0.5, "name")
	addCosines(&f, "word", triggers)
	if stems == 0 {
		f.Add("new stem", strconv.Itoa(int(triggers.best*10)))
	}
	others := slices.DeleteFunc(slices.Clone(t.lessons), func(l *lesson) bool { return sameStem(l.word) })
	addCosines(&f, "other stems", likeness(others, func(l *lesson) float64 { return l.vector.Dot(w.vector) }))
	f.AddValue(float64(min(len(w.form), 12)-7)/4, "length")
	for _, ending := range []string{"ed", "ing", "s", "ion", "er", "ers", "or", "ors", "ly"} {
		if strings.HasSuffix(w.form, ending) {
			f.Add("ending", ending)
			f.AddValue(share(t.lessons, func(l *lesson) bool { return strings.HasSuffix(l.form, ending) }), "same ending")
		}
	}
	return f
}

// sameStart ties "acquire" to "acquisition", which have different stems.
func sameStart(a, b string) bool {
	const letters = 5
	return len(a) >= letters && strings.HasPrefix(b, a[:letters])
}

func addCosines(f *scorer.Features, name string, c cosines) {
	f.AddValue(3*c.best-1, name, "best")
	f.AddValue(3*c.second-0.5, name, "second")
	f.AddValue(5*c.mean-0.5, name, "mean")
}

// admits says whether a word is worth judging in its sentence. One with the stem of a trigger always is.
func (t *Type) admits(w word, features scorer.Features) bool {
	return features != nil && (t.finder.gate.Probability(features) >= leastChance || slices.ContainsFunc(t.lessons, func(l *lesson) bool { return l.stem == w.stem }))
}

// Gate picks the few words that may trigger some types, before any sentence is parsed. It is safe for concurrent use.
type Gate struct {
	finder Finder
	types  []*Type

	mu sync.RWMutex
	// known has each form seen so far, with nil for one that triggers nothing.
	known map[string]*admitted
}

// admitted is a word with the types that it may trigger.
type admitted struct {
	word
	types []*Type
}

// NewGate returns one for some of the finder's types.
func (f Finder) NewGate(types []*Type) *Gate {
	return &Gate{finder: f, types: types, known: map[string]*admitted{}}
}

// Suspect is a word that has passed the gate of some types.
type Suspect struct {
	sentence *document.Sentence
	at       int
	*admitted
}

// Suspects are in the order of the text.
func (g *Gate) Suspects(sentences []*document.Sentence) (suspects []Suspect, err error) {
	fresh := map[string]*admitted{}
	g.mu.RLock()
	for _, s := range sentences {
		for at, token := range s.Tokens {
			form := formOf(token)
			entry, known := g.known[form]
			if known && entry == nil || !mayTrigger(form) {
				continue
			}
			if suspects = append(suspects, Suspect{s, at, entry}); !known {
				fresh[strings.Clone(form)] = nil // not to keep the whole document alive
			}
		}
	}
	g.mu.RUnlock()
	if err := g.learn(fresh); err != nil {
		return nil, err
	}
	for i, suspect := range suspects {
		if suspect.admitted == nil {
			suspects[i].admitted = fresh[formOf(suspect.sentence.Tokens[suspect.at])]
		}
	}
	return slices.DeleteFunc(suspects, func(s Suspect) bool { return s.admitted == nil }), nil
}

// learn fills in some forms, and remembers them.
func (g *Gate) learn(fresh map[string]*admitted) error {
	words, err := g.finder.words(slices.Collect(maps.Keys(fresh)))
	if err != nil {
		return err
	}
	var passed []string
	for _, w := range words {
		if types := slices.DeleteFunc(slices.Clone(g.types), func(t *Type) bool { return !t.admits(w, t.wordFeatures(w)) }); len(types) > 0 {
			fresh[w.form], passed = &admitted{types: types}, append(passed, w.form)
		}
	}
	if words, err = g.finder.readWords(passed); err != nil {
		return err
	}
	for _, w := range words {
		fresh[w.form].word = w
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.known) > maxKnownForms {
		clear(g.known)
	}
	maps.Copy(g.known, fresh)
	return nil
}
