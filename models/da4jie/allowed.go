package da4jie

import (
	"slices"

	"factmill/document"
	"factmill/models/labelled"
)

// Allowed lists the entity types that fit each role and each end of a relation.
type Allowed map[string][]string

const (
	headSlot = "head"
	tailSlot = "tail"
	// A slot with fewer typed examples than enough takes any type.
	enough = 20
	// A type that fills a smaller share of a slot than rare is taken for a labelling error.
	rare = 0.01
)

func (a Allowed) fits(label, slot, entityType string) bool {
	types, listed := a[label+"."+slot]
	return !listed || slices.Contains(types, entityType)
}

// countFillers counts each slot with each type, and each slot.
func countFillers(examples []labelled.Example) (counts map[[2]string]int, totals map[string]int) {
	counts, totals = map[[2]string]int{}, map[string]int{}
	count := func(label, slot string, entity labelled.Entity) {
		if len(entity.Types) == 1 {
			counts[[2]string{label + "." + slot, entity.Types[0]}]++
			totals[label+"."+slot]++
		}
	}
	for _, example := range examples {
		for _, relation := range example.Relations {
			count(relation.Type, headSlot, example.Entities[relation.Head])
			count(relation.Type, tailSlot, example.Entities[relation.Tail])
		}
		for _, event := range example.Events {
			for _, argument := range event.Arguments {
				if argument.Role != labelled.TimeRole || !example.Marked.Judged {
					count(event.Type, argument.Role, example.Entities[argument.Entity])
				}
			}
		}
	}
	return counts, totals
}

// CountAllowed finds the types that fill each slot in training data.
func CountAllowed(examples []labelled.Example) Allowed {
	counts, totals := countFillers(examples)
	allowed := Allowed{}
	for key, n := range counts {
		if slot := key[0]; totals[slot] >= enough && float64(n) >= rare*float64(totals[slot]) {
			allowed[slot] = append(allowed[slot], key[1])
			slices.Sort(allowed[slot])
		}
	}
	return allowed
}

// Widen returns what a model allows once it has learned more examples, and a wider schema. Nothing
// that was allowed is ruled out. A new entity type fits every old slot, as it may take an old type's place.
func (a Allowed) Widen(from, to document.Schema, examples []labelled.Example) Allowed {
	wider := CountAllowed(examples)
	for _, relation := range from.Relations {
		delete(wider, relation+"."+headSlot)
		delete(wider, relation+"."+tailSlot)
	}
	for _, event := range from.Events {
		for _, role := range event.Roles {
			delete(wider, event.Name+"."+role)
		}
	}
	counts, _ := countFillers(examples)
	for slot := range a {
		wider[slot] = slices.DeleteFunc(slices.Sorted(slices.Values(to.Entities)), func(entityType string) bool {
			return !slices.Contains(a[slot], entityType) && slices.Contains(from.Entities, entityType) && counts[[2]string{slot, entityType}] == 0
		})
	}
	return wider
}
