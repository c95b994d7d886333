package resolve

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"factmill/document"
	"factmill/models/scorer"
)

// maxNamesakes is how many names may share a word before it tells nothing.
const maxNamesakes = 16

// leastLongerName is the probability that a short name needs to be read as a longer one.
const leastLongerName = 0.8

var (
	generations = setOf("jr sr junior senior ii iii iv")
	kin         = setOf("wife husband widow widower spouse son daughter father mother brother sister uncle aunt nephew niece cousin grandson granddaughter grandfather grandmother")
)

// linkShortForms ties each short name or acronym to the longer name that it stands for.
// twin finds the same words as a person's name if they are not one, and the other way round.
func (r *Resolver) linkShortForms(forms []*form, twin func(*form) *form) {
	byWord, byInitials := map[string][]*form{}, map[string][]*form{}
	for _, f := range forms {
		if len(f.words) < 2 || f.words[0] == ladyMark || f.class.isValue() {
			continue
		}
		for _, word := range slices.Compact(slices.Sorted(slices.Values(f.words))) {
			byWord[word] = append(byWord[word], f)
		}
		for _, letters := range slices.Compact([]string{initials(f.words, nil), initials(f.words, particles)}) {
			byInitials[letters] = append(byInitials[letters], f)
		}
	}
	// Longest first, so that "Bush" sees "George Bush" and "George W. Bush" as one.
	// "Mrs Bush" comes last, when "Mr Bush" has shown who is a man.
	ordered := slices.Clone(forms)
	length := func(f *form) int { return 2*len(f.nameWords()) - (len(f.words) - len(f.nameWords())) }
	slices.SortStableFunc(ordered, func(a, b *form) int { return length(b) - length(a) })
	for _, short := range ordered {
		if short.longer != nil || len(short.words) == 0 || short.class.isValue() {
			continue
		}
		namesakes := byWord[last(short.words)]
		// A model now and then takes a surname such as "Amman" for the place.
		if other := twin(short); other != nil && short.class != person && other.uses > short.uses && short.spelled == "" &&
			len(namesakes) <= maxNamesakes && slices.ContainsFunc(namesakes, func(long *form) bool { return long.class == person }) {
			short.standFor(other)
		}
		if short.known || short.longer != nil {
			continue
		}
		if isAcronym(short) {
			namesakes = slices.Concat(namesakes, byInitials[short.words[0]])
		}
		if len(namesakes) <= maxNamesakes {
			r.linkShortForm(short, longerForms(short, namesakes))
		}
	}
}

func (r *Resolver) linkShortForm(short *form, longer []*form) {
	candidates := make([]scorer.Features, len(longer))
	for i, long := range longer {
		candidates[i] = shortFormFeatures(short, long, len(longer))
	}
	probabilities := r.decide(whichLongerName, candidates, func(i int) bool { return short.truth > 0 && longer[i].truth == short.truth })
	best := slices.IndexFunc(probabilities, func(p float64) bool { return p >= leastLongerName })
	if best < 0 {
		return
	}
	long := longer[best].root()
	if long.class == person && len(short.nameWords()) > 1 && short.order < long.order && !long.known {
		long.name, long.order = short.name, short.order // a text introduces people by their usual names
	}
	long.gender = cmp.Or(long.gender, short.gender)
	short.standFor(long)
}

// nameWords are a form's words without the ladyMark.
func (f *form) nameWords() []string {
	if len(f.words) > 1 && f.words[0] == ladyMark {
		return f.words[1:]
	}
	return f.words
}

func (f *form) surname() string {
	if n := len(f.words); n > 2 && generations[f.words[n-1]] {
		return f.words[n-2]
	}
	return last(f.words)
}

// longerForms returns one form of each entity that a short one may stand for. Whatever a scorer
// might guess, a name that two people bear stands for neither.
func longerForms(short *form, namesakes []*form) (longer []*form) {
	words := short.nameWords()
	for _, long := range namesakes {
		fits := len(long.words) > len(words) && (isSubsequence(words, long.words) || !slices.Contains(long.words, last(words)))
		// "Paul Varga" may be the father of "Paul Varga Jr.".
		isJunior := len(words) > 1 && generations[last(long.words)] && !generations[last(words)]
		if fits && !isJunior && short.gender.admits(long.root().gender) && !slices.ContainsFunc(longer, func(f *form) bool { return f.root() == long.root() }) {
			longer = append(longer, long)
		}
	}
	people := count(longer, func(long *form) bool { return long.class == person })
	return slices.DeleteFunc(longer, func(long *form) bool {
		// A text gives a full name first. One that follows is another's: "Harlow" and "Helen Harlow", "Norvik" and "Norvik Canada".
		if short.inBody < long.s.number && slices.Contains(long.words, last(words)) {
			return true
		}
		if long.class == person {
			return people > 1 || short.order < long.order && long.isRelative() || len(long.words) == 2 && generations[long.words[1]]
		}
		return people > 0 && short.class == person
	})
}

// isRelative reports whether the text introduces a person as someone's kin.
func (f *form) isRelative() bool {
	w := f.s.Mentions[f.m].Words
	for _, reach := range []document.Words{{First: max(w.First-3, 0), End: w.First}, {First: w.End, End: min(w.End+5, len(f.s.words))}} {
		if slices.ContainsFunc(f.s.words[reach.First:reach.End], func(word string) bool { return kin[word] }) && (reach.End == w.First || f.s.word(w.End) == ",") {
			return true
		}
	}
	return false
}

func shortFormFeatures(short, long *form, candidates int) (f scorer.Features) {
	words, part := short.nameWords(), "middle"
	switch extra := len(long.words) - len(words); {
	case !isSubsequence(words, long.words):
		part = "initials"
	case slices.Equal(long.words[:len(words)], words):
		part = "start"
	case slices.Equal(long.words[extra:], words), long.surname() == last(words):
		part = "end"
	}
	first := yes(short.order < long.order)
	f.Add("part", part, short.label, long.label)
	f.Add("part and order", part, long.label, first, yes(short.s.isHeadline()))
	f.Add("lengths", part, long.label, bucket(len(words)), bucket(len(long.words)))
	f.Add("candidates", bucket(candidates), long.label)
	f.Add("uses", bucket(short.uses), bucket(long.uses), long.label)
	f.Add("sentences", bucket(short.s.number-long.s.number), yes(long.class == person))
	f.Add("capitals", part, yes(short.name == strings.ToUpper(short.name)), bucket(len(short.name)))
	// A name in the user's aliases is as likely to be shortened as it was without them.
	f.Add("known", yes(long.known && long.spelled == ""), long.label)
	at := short.s.Mentions[short.m].Words
	f.Add("before", short.s.shape(at.First-1), yes(long.class == person))
	f.Add("after", short.s.shape(at.End), yes(long.class == person))
	f.Add("role", short.s.dep(short.s.topOf(short.m)), short.label, long.label)
	if long.class == person {
		f.Add("relative", yes(long.isRelative()), part)
		f.Add("genders", yes(short.gender != unknown), yes(len(words) < len(short.words)), yes(long.root().gender != unknown))
		return f
	}
	for _, word := range long.words {
		f.AddIf(part != "initials", "word", word, yes(slices.Contains(words, word)))
	}
	return f
}

func isAcronym(f *form) bool {
	const longest = 8
	if len(f.words) != 1 || len(f.words[0]) < 2 || len(f.words[0]) > longest {
		return false
	}
	rest := f.name[1:]
	return rest != strings.ToLower(rest) || len(f.words[0]) <= len("NATO")
}

// abbreviates reports whether a name in brackets is short for the one beside it.
// An organization's acronym may come from another language.
func abbreviates(short, long *form) bool {
	if !isAcronym(short) || len(long.words) < 2 || (short.class == person) != (long.class == person) {
		return false
	}
	if short.class == organization && long.class == organization && short.name == strings.ToUpper(short.name) {
		return true
	}
	letters := []rune(short.words[0])
	whole := []rune(strings.Join(long.words, ""))
	if short.class.isPlace() != long.class.isPlace() {
		whole = []rune(initials(long.words, nil))
	}
	return letters[0] == whole[0] && isSubsequence(letters, whole)
}

func initials(words []string, skip set) string {
	var letters strings.Builder
	for _, word := range words {
		if first, _ := utf8.DecodeRuneInString(word); !skip[word] {
			letters.WriteRune(first)
		}
	}
	return letters.String()
}

func isSubsequence[T comparable](part, whole []T) bool {
	for _, item := range whole {
		if len(part) > 0 && part[0] == item {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func last(words []string) string { return words[len(words)-1] }
