package resolve

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"factmill/document"
)

var (
	// honorifics are no part of a name, even where a model includes them.
	honorifics = setOf(`mr mrs ms miss mx dr prof professor sir dame rev gen lt col maj capt sgt cpl adm
		sen rep gov president senator governor mayor minister prime chancellor judge officer`)
	legalForms = setOf("inc ltd llc plc corp gmbh ag")
	// particles stay in lower case inside a name, and may lack a letter in an acronym.
	particles = setOf("of the and for in on at to de la del der van von bin al da du &")
)

func (s *sentence) bare(i int) string { return strings.TrimSuffix(s.word(i), ".") }

// nameWords trims a name of its article, title, possessive, legal form and punctuation.
func (s *sentence) nameWords(m int) document.Words {
	w, class := s.Mentions[m].Words, s.class(m)
	for w.End-w.First > 1 {
		first, last := w.First, w.End-1
		switch {
		case s.Tokens[first].Text == "the", class == person && honorifics[s.bare(first)], isStray(s.words[first]):
			w.First++
		case s.tag(last) == "POS" && class != organization && class != unclassed, isStray(s.words[last]),
			class == organization && legalForms[s.bare(last)]:
			w.End--
		default:
			return w
		}
	}
	return w
}

func isStray(word string) bool { return strings.Trim(word, `.,;:-–—"“”`) == "" }

// recase gives a name that was typed in one case its usual capitals, so that it
// is the same name in every document. An acronym keeps or gains all of them.
func recase(name string, class class, shouted bool) string {
	lower, upper := name == strings.ToLower(name), name == strings.ToUpper(name)
	words := strings.Fields(name)
	switch {
	case lower == upper, strings.ContainsAny(name, "@#/_"):
		return name
	case upper && !shouted && class != person && !class.isPlace():
		return name
	case upper && len(words) == 1 && len(name) <= longestShoutedAcronym(class):
		return name
	}
	for i, word := range words {
		word = strings.ToLower(word)
		switch {
		case i > 0 && particles[word]:
			words[i] = word
		case !strings.ContainsAny(word, "aeiouy.") && isASCII(word) && class != person && !honorifics[word] && word != "st":
			words[i] = strings.ToUpper(word)
		default:
			words[i] = capitalize(word)
		}
	}
	return strings.Join(words, " ")
}

func longestShoutedAcronym(class class) int {
	if class == person || class.isPlace() {
		return len("JFK")
	}
	return len("NATO")
}

func isASCII(word string) bool { return utf8.RuneCountInString(word) == len(word) }

// capitalize also serves "o'neill", "jean-luc" and "j.k.".
func capitalize(word string) string {
	letters := []rune(word)
	for i, letter := range letters {
		if i == 0 || letters[i-1] == '-' || letters[i-1] == '.' && i == 2 || i == 2 && strings.ContainsRune("'’", letters[1]) {
			letters[i] = unicode.ToTitle(letter)
		}
	}
	return string(letters)
}

// isShouted reports whether the words around a mention are in capitals too.
func (s *sentence) isShouted(w document.Words) bool {
	const reach = 3
	around := s.surface(document.Words{First: max(w.First-reach, 0), End: min(w.End+reach, len(s.Tokens))})
	return around == strings.ToUpper(around)
}
