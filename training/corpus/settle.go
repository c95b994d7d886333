package corpus

import (
	"slices"

	"factmill/models/labelled"
)

// Precedence decides between two relations of one pair, the more telling first.
var Precedence = []string{"Alias", "Family", "Leads", "Opposes", "PartOf", "Citizenship", "Affiliation", "LocatedIn"}

// Settle leaves one label for each decision that a model makes.
func Settle(e *labelled.Example) {
	settleEntities(e)
	settleRelations(e)
	settleEvents(e)
}

// settleEntities merges mentions that overlap. A sure one stands before an unsure
// one, and then the longer, since a name is marked whole.
func settleEntities(e *labelled.Example) {
	order := make([]int, len(e.Entities))
	for i := range order {
		order[i] = i
	}
	weight := func(i int) int {
		entity := e.Entities[i]
		if entity.Unsure {
			return entity.End - entity.First
		}
		return entity.End - entity.First + len(e.Words)
	}
	slices.SortStableFunc(order, func(a, b int) int { return weight(b) - weight(a) })
	owners := slices.Repeat([]int{-1}, len(e.Words))
	replacements := make([]int, len(e.Entities))
	for _, i := range order {
		words := owners[e.Entities[i].First:e.Entities[i].End]
		replacements[i] = i
		for _, owner := range words {
			if owner >= 0 {
				replacements[i] = owner // the last, which is nearest to a phrase's head
			}
		}
		if replacements[i] == i {
			for word := range words {
				words[word] = i
			}
		}
	}
	ReplaceEntities(e, func(i int) int { return replacements[i] })
}

func settleRelations(e *labelled.Example) {
	slices.SortStableFunc(e.Relations, func(a, b labelled.Relation) int {
		return slices.Index(Precedence, a.Type) - slices.Index(Precedence, b.Type)
	})
	var kept []labelled.Relation
	for _, r := range e.Relations {
		if (r.Type == "Family" || r.Type == "Alias") && e.Entities[r.Head].First > e.Entities[r.Tail].First {
			r.Head, r.Tail = r.Tail, r.Head
		}
		if !slices.ContainsFunc(kept, func(other labelled.Relation) bool { return other.Head == r.Head && other.Tail == r.Tail }) {
			kept = append(kept, r)
		}
	}
	e.Relations = kept
}

func settleEvents(e *labelled.Example) {
	var kept []labelled.Event
	for _, unsure := range []bool{false, true} {
		for _, event := range e.Events {
			if event.Unsure != unsure {
				continue
			}
			at := slices.IndexFunc(kept, func(other labelled.Event) bool {
				return other.Trigger.Overlaps(event.Trigger) && (!other.Unsure || other.Type == event.Type)
			})
			if at < 0 {
				at = len(kept)
				kept = append(kept, labelled.Event{Trigger: event.Trigger, Type: event.Type, Unsure: unsure, Subtype: event.Subtype, Factuality: event.Factuality})
			}
			for _, argument := range event.Arguments {
				taken := slices.ContainsFunc(kept[at].Arguments, func(other labelled.Argument) bool { return other.Entity == argument.Entity })
				if !taken && kept[at].Type == event.Type {
					kept[at].Arguments = append(kept[at].Arguments, argument)
				}
			}
		}
	}
	e.Events = kept
}

// ReplaceEntities puts in each entity's place itself, another that stays, or none for -1.
func ReplaceEntities(e *labelled.Example, replacement func(index int) int) {
	moved, newIndex := make([]int, len(e.Entities)), make([]int, len(e.Entities))
	var kept []labelled.Entity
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
	var relations []labelled.Relation
	for _, relation := range e.Relations {
		relation.Head, relation.Tail = moved[relation.Head], moved[relation.Tail]
		if min(relation.Head, relation.Tail) >= 0 && relation.Head != relation.Tail {
			relations = append(relations, relation)
		}
	}
	for i, event := range e.Events {
		var arguments []labelled.Argument
		for _, argument := range event.Arguments {
			if argument.Entity = moved[argument.Entity]; argument.Entity >= 0 {
				arguments = append(arguments, argument)
			}
		}
		e.Events[i].Arguments = arguments
	}
	e.Entities, e.Relations = kept, relations
}
