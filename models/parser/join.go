package parser

import (
	"slices"

	"factmill/document"
)

// Join makes one tree of arcs that were parsed in separate windows. Further
// roots, and one word of each cycle, hang from the first root.
func Join(arcs []document.Arc) {
	root := max(0, slices.IndexFunc(arcs, func(arc document.Arc) bool { return arc.Head == document.Root }))
	arcs[root].Head, arcs[root].Dep = document.Root, rootDep
	// reachedFrom holds, plus one, the word whose climb first came by.
	reachedFrom := make([]int, len(arcs))
	for start := range arcs {
		for word := start; word != root && reachedFrom[word] == 0; word = arcs[word].Head {
			reachedFrom[word] = start + 1
			if head := arcs[word].Head; head == document.Root || reachedFrom[head] == start+1 {
				arcs[word].Head, arcs[word].Dep = root, "parataxis"
			}
		}
	}
}
