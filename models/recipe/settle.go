package recipe

import (
	"slices"

	"factmill/models/corpus"
)

// precedence decides between two relations of one pair, the more telling first.
var precedence = []string{"Alias", "Family", "Leads", "Opposes", "PartOf", "Citizenship", "Affiliation", "LocatedIn"}

// settle leaves one label for each decision that a model makes.
func settle(e *corpus.Example) {
	settleEntities(e)
	settleRelations(e)
	settleEvents(e)
}

// settleEntities merges mentions that overlap. A sure one stands before an unsure
// one, and then the longer, since a name is marked whole.
func settleEntities(e *corpus.Example) {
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
	replaceEntities(e, func(i int) int { return replacements[i] })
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
