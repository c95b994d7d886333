package spot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"factmill/document"
	"factmill/models/scorer"
	"factmill/models/sense"
	"factmill/stages/byexample"
)

const (
	// An argument is at most maxArcs from its trigger in the tree, and maxWords in the text.
	maxArcs, maxWords = 4, 30
	// leastRole is the confidence that an argument needs.
	leastRole = 0.4
)

// filler is a word that has a role in an event, or might have.
type filler struct {
	role string
	at   int
	// path leads to it from the trigger, and slot is that path with the voice evened out.
	path []string
	slot string
	// class is its entity type, or else its part of speech.
	class, pos string
	before     bool
	vector     sense.Vector
}

// mainWord returns the word that stands for a marked phrase.
func (t *tree) mainWord(words document.Words) int {
	at := byexample.Top(t.Tokens, words)
	if m := t.mentions[at]; m != none {
		return byexample.Top(t.Tokens, t.Mentions[m].Words)
	}
	return at
}

func (u use) filler(at int, role string) filler {
	f := filler{role: role, at: at, before: at < u.at, pos: u.in.Tokens[at].POS, class: u.in.Tokens[at].POS}
	f.path, _ = u.in.path(u.at, at)
	f.slot = u.in.slot(u.at, at, f.path)
	if m := u.in.mentions[at]; m != none {
		f.class = u.in.Mentions[m].Type
	}
	return f
}

func (f Finder) embed(in *tree, fillers []filler) error {
	forms := make([]string, len(fillers))
	for i, filler := range fillers {
		forms[i] = formOf(in.Tokens[filler.at])
	}
	words, err := f.words(forms)
	for i, w := range words {
		fillers[i].vector = w.vector
	}
	return err
}

func isNominal(pos string) bool {
	return pos == "NOUN" || pos == "PROPN" || pos == "PRON" || pos == "NUM"
}

// candidates are the mentions and nouns near a trigger, and such other words as the examples give a role.
func (t *Type) candidates(u use, trigger document.Words) (found []filler, err error) {
	for at := max(0, u.at-maxWords); at < min(len(u.in.Tokens), u.at+maxWords+1); at++ {
		words, pos := oneWord(at), u.in.Tokens[at].POS
		shown := func(l *lesson) bool {
			return slices.ContainsFunc(l.fillers, func(f filler) bool { return f.pos == pos })
		}
		if words.Overlaps(trigger) || u.in.mainWord(words) != at || u.in.mentions[at] == none && !isNominal(pos) && !slices.ContainsFunc(t.lessons, shown) {
			continue
		}
		if f := u.filler(at, ""); len(f.path) > 0 && (len(f.path) <= maxArcs || !strings.Contains(f.slot, " ")) {
			found = append(found, f)
		}
	}
	return found, t.finder.embed(u.in, found)
}

// roleFeatures compare each candidate with those who have a role in the examples, and with those who have another.
func (t *Type) roleFeatures(u use, role string, candidates []filler) (all []scorer.Features) {
	var own, others []filler
	for _, l := range t.lessons {
		for _, f := range l.fillers {
			if f.role == role {
				own = append(own, f)
			} else {
				others = append(others, f)
			}
		}
	}
	slotShare := func(slot string) float64 { return share(own, func(f filler) bool { return f.slot == slot }) }
	usual := slices.MaxFunc(own, func(a, b filler) int { return cmp.Compare(slotShare(a.slot), slotShare(b.slot)) }).slot
	for _, c := range candidates {
		var f scorer.Features
		f.Add("bias")
		f.Add("path", strings.Join(c.path, " "))
		f.Add("slot", c.slot, u.token().POS)
		f.Add("slots", usual, c.slot)
		f.Add("arcs", strconv.Itoa(len(c.path)))
		f.Add("dep", u.in.Tokens[c.at].Dep)
		f.Add("tag", u.in.Tokens[c.at].Tag)
		f.AddValue(float64(min(max(c.at-u.at, u.at-c.at), 20))/10, "distance")
		f.AddValue(2*min(float64(len(own))/float64(len(t.lessons)), 1)-1, "filled")
		f.Add("seen", strconv.Itoa(min(len(own), 4)))
		agreement := func(name string, same func(filler) bool) {
			f.AddValue(2*share(own, same), name)
			f.AddIf(slices.ContainsFunc(own, same), name, "seen")
			f.AddValue(2*share(others, same), name, "others")
			f.AddIf(slices.ContainsFunc(others, same), name, "seen in others")
		}
		agreement("same slot", func(o filler) bool { return o.slot == c.slot })
		agreement("same path", func(o filler) bool { return slices.Equal(o.path, c.path) })
		agreement("same arc", func(o filler) bool { return len(o.path) > 0 && o.path[len(o.path)-1] == c.path[len(c.path)-1] })
		agreement("same side", func(o filler) bool { return o.before == c.before })
		agreement("same class", func(o filler) bool { return o.class == c.class })
		agreement("as nominal", func(o filler) bool { return isNominal(o.pos) == isNominal(c.pos) })
		cosine := func(o filler) float64 { return o.vector.Dot(c.vector) }
		addCosines(&f, "own", likeness(own, cosine))
		addCosines(&f, "others", likeness(others, cosine))
		all = append(all, f)
	}
	return all
}

// arguments gives each role its likeliest word and the others of that word's list. No word gets two roles.
func (t *Type) arguments(u use, trigger document.Words) (arguments []Argument, sureness []float64, err error) {
	candidates, err := t.candidates(u, trigger)
	if err != nil {
		return nil, nil, err
	}
	type choice struct {
		role       string
		at         int
		confidence float64
	}
	var choices []choice
	for _, role := range t.roles {
		if best, confidence := t.finder.roles.Choose(t.roleFeatures(u, role, candidates)); confidence >= leastRole {
			choices = append(choices, choice{role, candidates[best].at, confidence})
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.confidence, a.confidence) })
	for _, c := range choices {
		for _, at := range u.in.list(c.at) {
			words := u.in.wordsAt(at)
			if !words.Overlaps(trigger) && !slices.ContainsFunc(arguments, func(a Argument) bool { return a.Overlaps(words) }) {
				arguments, sureness = append(arguments, Argument{c.role, words}), append(sureness, c.confidence)
			}
		}
	}
	return arguments, sureness, nil
}

// list returns a word and the nouns that "and" joins to it.
func (t *tree) list(first int) []int {
	items := []int{first}
	for _, child := range t.children[first] {
		if t.dep(child) == "conj" && isNominal(t.Tokens[child].POS) && t.child(child, "nsubj", "cop") == none {
			items = append(items, child)
		}
	}
	return items
}

// wordsAt returns the mention that a word is part of, or else the word.
func (t *tree) wordsAt(at int) document.Words {
	if m := t.mentions[at]; m != none {
		return t.Mentions[m].Words
	}
	return oneWord(at)
}

// placeRole is the role that every event has, whether or not an example marks it.
const placeRole = "place"

var (
	placeTypes = []string{"GPE", "LOC", "FAC"}
	locatives  = []string{"in", "at", "near", "across", "throughout", "outside", "inside"}
)

// places returns the places with "in" or its like that hang from a trigger, or from a noun or verb next to it in the tree.
func (t *tree) places(trigger int) (places []document.Words) {
	owners := slices.DeleteFunc(slices.Clone(t.children[trigger]), func(child int) bool { return !isNominal(t.Tokens[child].POS) })
	if dep := t.dep(trigger); (dep == "obj" || dep == "nsubj") && t.Tokens[trigger].Head != document.Root {
		owners = append(owners, t.Tokens[trigger].Head)
	}
	for _, owner := range append([]int{trigger}, owners...) {
		for _, child := range t.children[owner] {
			if places != nil || !slices.Contains(locatives, t.arc(child)) {
				continue
			}
			for _, at := range t.list(child) {
				if m := t.mentions[at]; m != none && slices.Contains(placeTypes, t.Mentions[m].Type) {
					places = append(places, t.Mentions[m].Words)
				}
			}
		}
	}
	return places
}
