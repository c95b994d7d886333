package labelled

import (
	"slices"

	"factmill/document"
)

// Split cuts a text without a tree into sentences that begin at the given
// words, in rising order from 0. A cut inside a mention or trigger is not made.
// Relations and arguments that would cross a cut are dropped.
func (e *Example) Split(starts []int) []Example {
	inside := make([]bool, len(e.Words))
	protect := func(w document.Words) {
		for i := w.First + 1; i < w.End; i++ {
			inside[i] = true
		}
	}
	for _, entity := range e.Entities {
		protect(entity.Words)
	}
	for _, event := range e.Events {
		protect(event.Trigger)
	}
	starts = slices.DeleteFunc(slices.Compact(append([]int{0}, starts...)), func(i int) bool { return i >= len(e.Words) || inside[i] })

	sentences := make([]Example, len(starts))
	for i, end := range append(starts, len(e.Words))[1:] {
		sentences[i] = Example{Document: e.Document, Words: e.Words[starts[i]:end:end], Marked: e.Marked}
	}
	locate := func(w document.Words) (*Example, document.Words) {
		i, _ := slices.BinarySearch(starts, w.First+1)
		return &sentences[i-1], document.Words{First: w.First - starts[i-1], End: w.End - starts[i-1]}
	}
	home, index := make([]*Example, len(e.Entities)), make([]int, len(e.Entities))
	for i, entity := range e.Entities {
		home[i], entity.Words = locate(entity.Words)
		index[i] = len(home[i].Entities)
		home[i].Entities = append(home[i].Entities, entity)
	}
	for _, relation := range e.Relations {
		if sentence := home[relation.Head]; sentence == home[relation.Tail] {
			sentence.Relations = append(sentence.Relations, Relation{relation.Type, index[relation.Head], index[relation.Tail], relation.Status})
		}
	}
	for _, event := range e.Events {
		sentence, trigger := locate(event.Trigger)
		moved := Event{Trigger: trigger, Type: event.Type, Unsure: event.Unsure}
		for _, argument := range event.Arguments {
			if home[argument.Entity] == sentence {
				moved.Arguments = append(moved.Arguments, Argument{argument.Role, index[argument.Entity]})
			}
		}
		sentence.Events = append(sentence.Events, moved)
	}
	return sentences
}

// Mention returns the index of the first entity on exactly the given one's words,
// after adding it if there is none.
func (e *Example) Mention(entity Entity) int {
	index := slices.IndexFunc(e.Entities, func(other Entity) bool { return other.Words == entity.Words })
	if index < 0 {
		index = len(e.Entities)
		e.Entities = append(e.Entities, entity)
	}
	return index
}
