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

// replaceEntities puts in each entity's place itself, an earlier one, or none for -1.
func replaceEntities(e *corpus.Example, replacement func(index int) int) {
	moved := make([]int, len(e.Entities))
	var kept []corpus.Entity
	for i, entity := range e.Entities {
		switch to := replacement(i); to {
		case -1:
			moved[i] = -1
		case i:
			moved[i] = len(kept)
			kept = append(kept, entity)
		default:
			moved[i] = moved[to]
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

// precedence decides between two relations of one pair, the more telling first.
var precedence = []string{"Alias", "Family", "Leads", "Opposes", "PartOf", "Citizenship", "Affiliation", "LocatedIn"}

// settle leaves one label for each decision that a model makes.
func settle(e *corpus.Example) {
	replaceEntities(e, func(i int) int {
		return slices.IndexFunc(e.Entities, func(other corpus.Entity) bool { return other.Words == e.Entities[i].Words })
	})
	for i, entity := range e.Entities {
		// Of two mentions that overlap the longer stands, since a name is marked whole.
		e.Entities[i].Unsure = entity.Unsure || slices.ContainsFunc(e.Entities, func(other corpus.Entity) bool {
			longer := other.End - other.First - (entity.End - entity.First)
			return !other.Unsure && other.Overlaps(entity.Words) && (longer > 0 || longer == 0 && other.First < entity.First)
		})
	}
	settleRelations(e)
	settleEvents(e)
}

func settleRelations(e *corpus.Example) {
	slices.SortStableFunc(e.Relations, func(a, b corpus.Relation) int {
		return slices.Index(precedence, a.Type) - slices.Index(precedence, b.Type)
	})
	var kept []corpus.Relation
	for _, r := range e.Relations {
		if (r.Type == "Family" || r.Type == "Alias") && e.Entities[r.Head].First > e.Entities[r.Tail].First {
			r.Head, r.Tail = r.Tail, r.Head
		}
		if !slices.ContainsFunc(kept, func(other corpus.Relation) bool { return other.Head == r.Head && other.Tail == r.Tail }) {
			kept = append(kept, r)
		}
	}
	e.Relations = kept
}

func settleEvents(e *corpus.Example) {
	var kept []corpus.Event
	for _, unsure := range []bool{false, true} {
		for _, event := range e.Events {
			if event.Unsure != unsure {
				continue
			}
			at := slices.IndexFunc(kept, func(other corpus.Event) bool {
				return other.Trigger.Overlaps(event.Trigger) && (!other.Unsure || other.Type == event.Type)
			})
			if at < 0 {
				at = len(kept)
				kept = append(kept, corpus.Event{Trigger: event.Trigger, Type: event.Type, Unsure: unsure})
			}
			for _, argument := range event.Arguments {
				taken := slices.ContainsFunc(kept[at].Arguments, func(other corpus.Argument) bool { return other.Entity == argument.Entity })
				if !taken && kept[at].Type == event.Type {
					kept[at].Arguments = append(kept[at].Arguments, argument)
				}
			}
		}
	}
	e.Events = kept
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
