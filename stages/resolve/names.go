package resolve

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/spelling"
)

// entity is what mentions refer to: something with a name, or only a phrase.
type entity struct {
	name, phrase string
	class        class
	gender       gender
	plural       bool
	place        *document.Place
	// spelled is the name as the text has it, where a user's alias has replaced it.
	spelled string
	// words are those of its name's key, and label is the model's type.
	words []string
	label string
	past
	// truth is its number in a lesson.
	truth int
}

// form is one spelling of a name in a document.
type form struct {
	entity
	// order is its rank by first mention, which is m in s.
	order, uses, m int
	s              *sentence
	// inBody is the first sentence after the headline to use it.
	inBody int
	// known is set when an alias file or the gazetteer says what it stands for.
	known bool
	// longer is the form that this one is short for, or another name of.
	longer *form
}

func (f *form) root() *form {
	for range maxDepth {
		if f.longer == nil {
			break
		}
		f = f.longer
	}
	return f
}

func (f *form) standFor(longer *form) {
	if f.longer == nil && longer != nil && longer.root() != f {
		f.longer = longer
	}
}

// formKey keeps people apart from the rest: "Jordan" may be both in one text.
type formKey struct {
	key    string
	person bool
}

// linkNames gives every name a referent, which its short forms and acronyms share.
func (r *Resolver) linkNames(sentences []*sentence) {
	var forms []*form
	byKey := map[formKey]*form{}
	byMention := make([][]*form, len(sentences))
	for i, s := range sentences {
		byMention[i] = make([]*form, len(s.Mentions))
		for m, mention := range s.Mentions {
			if mention.Kind != document.Name {
				continue
			}
			f := r.newForm(s, m)
			key := formKey{cmp.Or(strings.Join(f.words, " "), f.name), f.class == person}
			if byKey[key] == nil {
				f.order, byKey[key] = len(forms), f
				forms = append(forms, f)
			}
			byMention[i][m] = byKey[key].absorb(f)
		}
		s.linkStatedAliases(byMention[i])
	}
	for _, f := range forms {
		r.share(f)
	}
	r.linkShortForms(forms, func(f *form) *form { return byKey[formKey{strings.Join(f.words, " "), f.class != person}] })
	uniteNamesakes(forms)
	for i, s := range sentences {
		for m, f := range byMention[i] {
			if f != nil {
				root := f.root()
				root.gender = cmp.Or(root.gender, f.gender)
				s.referents[m] = &root.entity
			}
		}
	}
}

func (r *Resolver) newForm(s *sentence, m int) *form {
	w, class := r.withoutOwner(s, s.nameWords(m)), s.class(m)
	name := s.surface(w)
	// "Abu Sayyaf" looks like a person's name.
	if key := spelling.Key(name); s.Mentions[m].Type == "PER" && strings.Contains(key, " ") && r.organizations[key] != "" {
		s.Mentions[m].Type, class = "ORG", organization
	}
	if !class.isValue() {
		name = recase(name, class, s.isShouted(w))
	}
	f := &form{entity: entity{name: name, class: class, label: s.Mentions[m].Type, words: strings.Fields(spelling.Key(name)), truth: s.truth.Entity(w)}, s: s, m: m, inBody: math.MaxInt}
	if s.number > 0 || !s.isHeadline() {
		f.inBody = s.number
	}
	if class == person {
		f.gender = cmp.Or(genderOfNoun[s.bare(w.First-1)], genderOfName(f.words))
		if len(f.words) == 1 && f.gender == female && honorifics[s.bare(w.First-1)] {
			f.words = append([]string{ladyMark}, f.words...)
		}
	}
	return f
}

// withoutOwner drops the country from "Iran's Quds Force".
func (r *Resolver) withoutOwner(s *sentence, w document.Words) document.Words {
	const longestCountry = 4
	for i := w.First + 1; i < min(w.End-1, w.First+longestCountry); i++ {
		if s.tag(i) == "POS" && len(ofKinds(r.gazetteer.Find(s.surface(document.Words{First: w.First, End: i})), gazetteer.Country)) > 0 {
			return document.Words{First: i + 1, End: w.End}
		}
	}
	return w
}

// ladyMark keeps "Mrs Okafor" apart from a bare or a Mr "Okafor". No key has this word.
const ladyMark = "♀"

// absorb adds what a later mention of the same form tells.
func (f *form) absorb(later *form) *form {
	f.uses++
	f.inBody = min(f.inBody, later.inBody)
	f.truth = cmp.Or(f.truth, later.truth)
	f.gender = cmp.Or(f.gender, later.gender)
	if len(f.name) > len("NATO") && f.name == strings.ToUpper(f.name) {
		f.name = later.name
	}
	return f
}

// share gives a form the name that it has in every document.
func (r *Resolver) share(f *form) {
	key := spelling.Key(f.name)
	if name, ok := r.aliases[key]; ok {
		f.spelled, f.name, f.known, f.longer = f.name, name, true, nil
		return
	}
	if f.class == person || f.class.isValue() || f.longer != nil {
		return
	}
	if name, ok := r.organizations[key]; ok {
		f.name, f.known = name, true
		return
	}
	places := r.gazetteer.Find(f.name)
	f.known = len(places) > 0 && f.class.isPlace()
	if f.class.isPlace() || f.name == strings.ToUpper(f.name) {
		f.name = r.placeName(f.name, places)
	}
}

// placeName returns the usual name of a place, and of a country for its adjective.
func (r *Resolver) placeName(name string, places []gazetteer.Place) string {
	if usual, ok := r.gazetteer.Usual(name); ok {
		return usual
	}
	if len(places) > 0 && places[0].Kind == gazetteer.Country && dominant(places) {
		name, _ = r.gazetteer.Usual(places[0].Name)
	}
	return name
}

// uniteNamesakes makes one entity of the forms that came to have one name, such as "US" and "America".
func uniteNamesakes(forms []*form) {
	first := map[formKey]*form{}
	for _, f := range forms {
		if key := (formKey{f.name, f.class == person}); f.longer == nil && !slices.Contains(f.words, ladyMark) {
			f.standFor(first[key])
			first[key] = f.root()
		}
	}
}

// aliasConfidence is how sure the model must be that two names are one.
const aliasConfidence = 0.7

// linkStatedAliases follows "World Health Council (WHC)" and the model's Alias relations.
func (s *sentence) linkStatedAliases(forms []*form) {
	for m, long := range forms {
		end := s.Mentions[m].End
		if next := s.mentionAt(end + 1); long != nil && s.word(end) == "(" && next != none && forms[next] != nil && !s.isLabel(next) {
			switch inner := forms[next]; {
			case abbreviates(inner, long):
				inner.standFor(long)
			case abbreviates(long, inner):
				long.standFor(inner)
			}
		}
	}
	for _, relation := range s.Relations {
		first, second := forms[relation.Head], forms[relation.Tail]
		if relation.Type != "Alias" || relation.Confidence < aliasConfidence || first == nil || second == nil {
			continue
		}
		if first.class != second.class || first.class.isPlace() || s.dep(s.topOf(relation.Tail)) == "conj" || s.isLabel(relation.Head) || s.isLabel(relation.Tail) {
			continue
		}
		if isAcronym(first) && !isAcronym(second) {
			first, second = second, first
		}
		second.standFor(first)
	}
}

// isLabel is true of the exchange in "Norvik (NYSE: NVK)".
func (s *sentence) isLabel(m int) bool {
	w := s.Mentions[m].Words
	return s.word(w.First-1) == "(" && (s.word(w.End) == ":" || strings.Contains(s.surface(w), ":"))
}
