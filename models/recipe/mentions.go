package recipe

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/corpus"
)

// Sets of entity types.
var (
	people     = []string{"PER"}
	bodies     = []string{"ORG"}
	places     = []string{"GPE", "LOC", "FAC"}
	products   = []string{"OTHER", "VEH", "WEA"}
	basicNames = corpus.Labels{"PER", "ORG", "GPE", "LOC", "FAC"}
	aceTypes   = corpus.Labels{"PER", "ORG", "GPE", "LOC", "FAC", "VEH", "WEA"}
)

var (
	articles    = wordSet("the a an")
	possessives = wordSet("'s ’s ' ’")
)

func wordsOf(e *corpus.Example, w document.Words) []string { return e.Words[w.First:w.End] }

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
func keepEntities(e *corpus.Example, keep func(index int) bool) {
	replaceEntities(e, func(i int) int {
		if keep(i) {
			return i
		}
		return -1
	})
}

// replaceEntities puts in each entity's place itself, another that stays, or none for -1.
func replaceEntities(e *corpus.Example, replacement func(index int) int) {
	moved, newIndex := make([]int, len(e.Entities)), make([]int, len(e.Entities))
	var kept []corpus.Entity
	for i, entity := range e.Entities {
		if moved[i] = replacement(i); moved[i] == i {
			newIndex[i] = len(kept)
			kept = append(kept, entity)
		}
	}
	for i, to := range moved {
		if to >= 0 {
			moved[i] = newIndex[to]
		}
	}
	var relations []corpus.Relation
	for _, relation := range e.Relations {
		relation.Head, relation.Tail = moved[relation.Head], moved[relation.Tail]
		if min(relation.Head, relation.Tail) >= 0 && relation.Head != relation.Tail {
			relations = append(relations, relation)
		}
	}
	for i, event := range e.Events {
		var arguments []corpus.Argument
		for _, argument := range event.Arguments {
			if argument.Entity = moved[argument.Entity]; argument.Entity >= 0 {
				arguments = append(arguments, argument)
			}
		}
		e.Events[i].Arguments = arguments
	}
	e.Entities, e.Relations = kept, relations
}

// serves reports whether an entity has a role in some event.
func serves(e *corpus.Example, entity int) bool {
	return slices.ContainsFunc(e.Events, func(event corpus.Event) bool {
		return slices.ContainsFunc(event.Arguments, func(a corpus.Argument) bool { return a.Entity == entity })
	})
}

// without returns a copy of labels that lacks some.
func without(labels []string, unwanted ...string) corpus.Labels {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return slices.Contains(unwanted, label) })
}
