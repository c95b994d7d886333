package review

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
)

// sheet is a sentence with its labels so far, and a cursor on some of its words.
// Mentions never overlap each other, nor do triggers.
type sheet struct {
	labelled.Example
	cursor document.Words
}

func newSheet(example labelled.Example) sheet {
	s := sheet{Example: example.Clone()}
	s.moveTo(0)
	return s
}

func (s *sheet) mentionAt(words document.Words) int {
	return slices.IndexFunc(s.Entities, func(e labelled.Entity) bool { return e.Overlaps(words) })
}

func (s *sheet) eventAt(words document.Words) int {
	return slices.IndexFunc(s.Events, func(e labelled.Event) bool { return e.Trigger.Overlaps(words) })
}

func (s *sheet) isMarked(words document.Words) bool {
	return max(s.mentionAt(words), s.eventAt(words)) >= 0
}

func (s *sheet) text(words document.Words) string {
	return strings.Join(s.Words[words.First:words.End], " ")
}

// unitAt is the mention or the trigger that a word is in, or else the word.
func (s *sheet) unitAt(word int) document.Words {
	unit := document.Words{First: word, End: word + 1}
	if i := s.mentionAt(unit); i >= 0 {
		return s.Entities[i].Words
	}
	if i := s.eventAt(unit); i >= 0 {
		return s.Events[i].Trigger
	}
	return unit
}

// moveTo goes round at the ends of the sentence.
func (s *sheet) moveTo(word int) { s.cursor = s.unitAt((word + len(s.Words)) % len(s.Words)) }

func (s *sheet) step(forward bool) {
	if forward {
		s.moveTo(s.cursor.End)
	} else {
		s.moveTo(s.cursor.First - 1)
	}
}

// jump steps to the next mention or trigger, if there is one.
func (s *sheet) jump(forward bool) {
	for len(s.Entities)+len(s.Events) > 0 {
		if s.step(forward); s.isMarked(s.cursor) {
			return
		}
	}
}

// resize moves the cursor's bounds, and with them those of the mark that it is on. A mark takes in those that it grows into.
func (s *sheet) resize(first, end int) {
	old, resized := s.cursor, document.Words{First: s.cursor.First + first, End: s.cursor.End + end}
	if resized.First < 0 || resized.End > len(s.Words) || resized.First >= resized.End {
		return
	}
	s.cursor = resized
	if i := s.mentionAt(old); i >= 0 && s.Entities[i].Words == old {
		s.spanMention(i)
	} else if i := s.eventAt(old); i >= 0 && s.Events[i].Trigger == old {
		s.spanEvent(i)
	}
}

// spanMention puts a mention on the cursor's words, and gives it the links of the others there.
func (s *sheet) spanMention(mention int) {
	s.Entities[mention].Words = s.cursor
	corpus.ReplaceEntities(&s.Example, func(i int) int {
		if s.Entities[i].Overlaps(s.cursor) {
			return mention
		}
		return i
	})
	s.Relations = firstOfEach(s.Relations, func(r labelled.Relation) [2]int { return [2]int{min(r.Head, r.Tail), max(r.Head, r.Tail)} })
	for i, event := range s.Events {
		s.Events[i].Arguments = firstOfEach(event.Arguments, func(a labelled.Argument) int { return a.Entity })
	}
}

func firstOfEach[T any, K comparable](items []T, key func(T) K) (kept []T) {
	for _, item := range items {
		if !slices.ContainsFunc(kept, func(other T) bool { return key(other) == key(item) }) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (s *sheet) spanEvent(index int) {
	event := s.Events[index]
	event.Trigger = s.cursor
	s.Events = slices.Delete(s.Events, index, index+1)
	s.Events = append(slices.DeleteFunc(s.Events, func(e labelled.Event) bool { return e.Trigger.Overlaps(s.cursor) }), event)
}

// setMention takes a new mention for a name if it starts with a capital.
func (s *sheet) setMention(entityType string) {
	i, words := s.mentionAt(s.cursor), s.Words[s.cursor.First:s.cursor.End]
	initial, _ := utf8.DecodeRuneInString(words[0])
	name := unicode.IsUpper(initial) && !corpus.IsPronoun(words)
	if i < 0 {
		i, s.Entities = len(s.Entities), append(s.Entities, labelled.Entity{})
	} else if s.Entities[i].Words == s.cursor {
		name = s.Entities[i].Kind == document.Name
	}
	s.Entities[i].Types, s.Entities[i].Kind = []string{entityType}, kindOf(entityType, words, name)
	s.spanMention(i)
}

func (s *sheet) setName(mention int, name bool) {
	entity := &s.Entities[mention]
	entity.Kind = kindOf(entity.Types[0], s.Words[entity.First:entity.End], name)
}

func kindOf(entityType string, words []string, name bool) document.Kind {
	if name {
		return corpus.KindOf(strings.ToUpper(entityType), words)
	}
	return corpus.KindOf(strings.ToLower(entityType), words)
}

// setEvent keeps the arguments that the new type has roles for.
func (s *sheet) setEvent(eventType document.EventType) {
	i := s.eventAt(s.cursor)
	if i < 0 {
		i, s.Events = len(s.Events), append(s.Events, labelled.Event{})
	}
	s.Events[i].Type = eventType.Name
	s.Events[i].Arguments = slices.DeleteFunc(s.Events[i].Arguments, func(a labelled.Argument) bool { return !slices.Contains(eventType.Roles, a.Role) })
	s.spanEvent(i)
}

// remove deletes the event under the cursor, or else the mention, with its links.
func (s *sheet) remove() {
	if i := s.eventAt(s.cursor); i >= 0 {
		s.Events = slices.Delete(s.Events, i, i+1)
		return
	}
	gone := s.mentionAt(s.cursor)
	corpus.ReplaceEntities(&s.Example, func(i int) int {
		if i == gone {
			return -1
		}
		return i
	})
}

// noLink is the label that removes a role or a relation.
const noLink = "(none)"

func (s *sheet) setRole(event, mention int, role string) {
	arguments := slices.DeleteFunc(s.Events[event].Arguments, func(a labelled.Argument) bool { return a.Entity == mention })
	if role != noLink {
		arguments = append(arguments, labelled.Argument{Role: role, Entity: mention})
	}
	s.Events[event].Arguments = arguments
}

// setRelation replaces what links two mentions, in either direction.
func (s *sheet) setRelation(head, tail int, relationType string) {
	s.Relations = slices.DeleteFunc(s.Relations, func(r labelled.Relation) bool {
		return r.Head == head && r.Tail == tail || r.Head == tail && r.Tail == head
	})
	if relationType != noLink {
		s.Relations = append(s.Relations, labelled.Relation{Type: relationType, Head: head, Tail: tail})
	}
}
