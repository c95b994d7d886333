package train

import (
	"slices"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
)

// isBare reports whether a span has no type, and is there only to fill a role or a relation.
func isBare(entity labelled.Entity) bool { return len(entity.Types) == 0 }

func hasBareSpans(example labelled.Example) bool {
	return slices.ContainsFunc(example.Entities, isBare)
}

// narrowBareSpans moves each bare span to the parent's mention on its head word, if there is one, and teaches none as a
// mention. Corpora give whole phrases as arguments, and learning those as mentions would break the names inside them.
func narrowBareSpans(example labelled.Example, tree []document.Arc, mentions []document.Mention) labelled.Example {
	if !hasBareSpans(example) {
		return example
	}
	example = example.Clone()
	for i, entity := range example.Entities {
		if !isBare(entity) {
			continue
		}
		example.Entities[i].Unsure = true
		head := headOf(entity.Words, tree)
		if at := slices.IndexFunc(mentions, func(m document.Mention) bool { return m.Overlaps(head) }); at >= 0 {
			example.Entities[i].Words = mentions[at].Words
		}
	}
	corpus.ReplaceEntities(&example, func(i int) int {
		same := func(e labelled.Entity) bool { return e.Words == example.Entities[i].Words }
		if !isBare(example.Entities[i]) {
			return i
		}
		if typed := slices.IndexFunc(example.Entities, func(e labelled.Entity) bool { return same(e) && !isBare(e) }); typed >= 0 {
			return typed
		}
		return slices.IndexFunc(example.Entities, same)
	})
	return example
}

// headOf returns the word that governs most of a span, since the parser may hang a part of it elsewhere.
func headOf(span document.Words, tree []document.Arc) document.Words {
	governed := make([]int, span.End-span.First)
	for word := span.First; word < span.End; word++ {
		for above := word; above >= span.First && above < span.End; above = tree[above].Head {
			governed[above-span.First]++
		}
	}
	head := span.First + slices.Index(governed, slices.Max(governed))
	return document.Words{First: head, End: head + 1}
}
