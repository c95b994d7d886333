package recipe

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
)

// Sets of entity types.
var (
	people     = []string{"PER"}
	bodies     = []string{"ORG"}
	places     = []string{"GPE", "LOC", "FAC"}
	products   = []string{"OTHER", "VEH", "WEA"}
	basicNames = labelled.Labels{"PER", "ORG", "GPE", "LOC", "FAC"}
	aceTypes   = labelled.Labels{"PER", "ORG", "GPE", "LOC", "FAC", "VEH", "WEA"}
)

var (
	articles    = wordSet("the a an")
	possessives = wordSet("'s ’s ' ’")
)

func wordsOf(e *labelled.Example, w document.Words) []string { return e.Words[w.First:w.End] }

// trim takes a leading article, and a trailing possessive or comma, off a mention.
// A capital article stays inside a sentence, as in "The Hague".
func trim(words []string, w document.Words) document.Words {
	if first := words[w.First]; w.End-w.First > 1 && articles.has(first) && (w.First == 0 || !isCapital(first)) {
		w.First++
	}
	for w.End-w.First > 1 && (possessives.has(words[w.End-1]) || words[w.End-1] == "," || words[w.End-1] == ".") {
		w.End--
	}
	return w
}

// kindOf tells a mention's kind from its spelling in cased text, or gives "" if that leaves doubt.
func kindOf(words []string, w document.Words) document.Kind {
	mention := words[w.First:w.End]
	last := mention[len(mention)-1]
	switch {
	case corpus.IsPronoun(mention) && (len(last) == 1 || last != strings.ToUpper(last)): // not US or WHO
		return document.Pronoun
	case isDemonym(mention) || isPeople(mention) || !slices.ContainsFunc(mention, hasCapital):
		return document.Nominal
	case titles.has(last) && len(mention) <= 2 || len(mention) == 1 && humans.has(last):
		return document.Nominal
	case !hasCapital(last) && !isNumber(last):
		return ""
	case len(mention) == 1 && !isWord(wordAt(words, w.First-1)) && wordAt(words, w.First-1) != "," && !hasCapital(last[1:]):
		return "" // any word has a capital at the start of a sentence or quotation
	}
	return document.Name
}

// keepEntities drops the entities that fail a test, with their relations and roles.
func keepEntities(e *labelled.Example, keep func(index int) bool) {
	corpus.ReplaceEntities(e, func(i int) int {
		if keep(i) {
			return i
		}
		return -1
	})
}

// serves reports whether an entity has a role in some event.
func serves(e *labelled.Example, entity int) bool {
	return slices.ContainsFunc(e.Events, func(event labelled.Event) bool {
		return slices.ContainsFunc(event.Arguments, func(a labelled.Argument) bool { return a.Entity == entity })
	})
}

// without returns a copy of labels that lacks some.
func without(labels []string, unwanted ...string) labelled.Labels {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return slices.Contains(unwanted, label) })
}
