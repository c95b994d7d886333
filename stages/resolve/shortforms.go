package resolve

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxNamesakes is how many names may share a word before it tells nothing.
const maxNamesakes = 16

// designators say what kind of thing a name is, so a short form may drop them or keep only them.
var designators = setOf(`agency airlines airport airways alliance army association authority bank board
	bureau center centre church club co college commission committee company congress corporation council
	court cyclone department electronics fc federation force forces foundation front fund group holdings
	hospital hotel hurricane industries institute international league limited ministry motors movement
	museum network organisation organization parliament party pharmaceuticals police prison school senate
	service society storm systems technologies tropical typhoon union university`)

var generations = setOf("jr sr junior senior ii iii iv")

// linkShortForms ties each short name or acronym to the one longer name that fits it.
func linkShortForms(forms []*form) {
	byWord, byInitials := map[string][]*form{}, map[string][]*form{}
	for _, f := range forms {
		if len(f.words) < 2 || f.words[0] == ladyMark {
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
	ordered := slices.Clone(forms)
	slices.SortStableFunc(ordered, func(a, b *form) int { return len(b.words) - len(a.words) })
	for _, short := range ordered {
		if short.known || short.longer != nil || len(short.words) == 0 || short.class.isValue() {
			continue
		}
		namesakes := byWord[short.words[len(short.words)-1]]
		switch {
		case short.class == person:
			linkPerson(short, namesakes)
		case isAcronym(short):
			short.standFor(only(byInitials[short.words[0]], func(long *form) bool { return long.class == short.class }))
		}
		if short.class != person {
			short.standFor(only(namesakes, func(long *form) bool { return shortens(short, long) }))
		}
	}
}

// only returns the entity of the forms that fit, unless they are several entities.
func only(forms []*form, fits func(*form) bool) *form {
	if len(forms) > maxNamesakes {
		return nil
	}
	var found *form
	for _, f := range forms {
		if !fits(f) {
			continue
		}
		if found != nil && found != f.root() {
			return nil
		}
		found = f.root()
	}
	return found
}

// linkPerson reads a short name as a surname if anyone has it, else as another part of a name.
func linkPerson(short *form, namesakes []*form) {
	if len(namesakes) > maxNamesakes {
		return
	}
	words, lady := short.words, short.words[0] == ladyMark
	if lady {
		words = words[1:]
	}
	fits := func(long *form) bool {
		if long.class != person || len(long.words) <= len(words) || !isSubsequence(words, long.words) {
			return false
		}
		return short.gender.admits(long.gender) && (len(words) == 1 || !generations[last(long.words)] || generations[last(words)])
	}
	bySurname := func(long *form) bool { return fits(long) && last(long.words) == last(words) }
	long := only(namesakes, fits)
	if slices.ContainsFunc(namesakes, bySurname) {
		long = only(namesakes, bySurname)
	}
	if long != nil && len(words) > 1 && short.order < long.order && !long.known {
		long.name, long.order = short.name, short.order // a text introduces people by their usual names
	}
	short.standFor(long)
}

// shortens is true of "Norvik" or "the Bank" after "Norvik Bank", and of a
// surname that the model took for something other than a person.
func shortens(short, long *form) bool {
	extra := len(long.words) - len(short.words)
	if extra <= 0 || long.order > short.order {
		return false
	}
	start, end := long.words[:len(short.words)], long.words[extra:]
	if long.class == person {
		return slices.Equal(end, short.words) && !designators[last(end)]
	}
	if long.class != short.class || short.class.isPlace() {
		return false
	}
	if slices.Equal(start, short.words) {
		return allIn(designators, long.words[len(start):])
	}
	return slices.Equal(end, short.words) && (designators[last(end)] || allIn(designators, long.words[:extra]))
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

func allIn(s set, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !s[word] })
}

func last(words []string) string { return words[len(words)-1] }
