package labelled

import "factmill/document"

// Part returns a stretch of an example with the labels inside it. A span that the
// edge cuts becomes unsure, and an arc that leaves the stretch loses its Dep.
func (e Example) Part(stretch document.Words) Example {
	part := Example{Document: e.Document, Words: e.Words[stretch.First:stretch.End], Marked: e.Marked}
	clip := func(w document.Words) (clipped document.Words, cut bool) {
		clipped = document.Words{First: max(w.First, stretch.First) - stretch.First, End: min(w.End, stretch.End) - stretch.First}
		return clipped, clipped.End-clipped.First != w.End-w.First
	}
	for word := stretch.First; word < min(stretch.End, len(e.Tree)); word++ {
		arc := e.Tree[word]
		if arc.Head >= stretch.First && arc.Head < stretch.End {
			arc.Head -= stretch.First
		} else if arc.Head != document.Root {
			arc.Head, arc.Dep = document.Root, ""
		}
		part.Tree = append(part.Tree, arc)
	}
	kept := map[int]int{}
	for i, entity := range e.Entities {
		if span, cut := clip(entity.Words); entity.Overlaps(stretch) {
			kept[i] = len(part.Entities)
			part.Entities = append(part.Entities, Entity{span, entity.Types, entity.Kind, entity.Unsure || cut})
		}
	}
	for _, relation := range e.Relations {
		head, hasHead := kept[relation.Head]
		if tail, hasTail := kept[relation.Tail]; hasHead && hasTail {
			part.Relations = append(part.Relations, Relation{relation.Type, head, tail, relation.Status})
		}
	}
	for _, event := range e.Events {
		var arguments []Argument
		for _, argument := range event.Arguments {
			if entity, ok := kept[argument.Entity]; ok {
				arguments = append(arguments, Argument{argument.Role, entity})
			}
		}
		if span, cut := clip(event.Trigger); event.Trigger.Overlaps(stretch) {
			part.Events = append(part.Events, Event{span, event.Type, event.Unsure || cut, arguments, event.Subtype, event.Factuality})
		}
	}
	return part
}
